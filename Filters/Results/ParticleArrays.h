#pragma once

#include <vtkDataSet.h>

#include "Core/Analysis/Periodicity.h"
#include "Core/Parallel/Ranks.h"
#include "Filters/Common/Orientation.h"

// What a solver's Particles carry, live or from a file. All ranks make each call that takes them.
namespace pm {

double fieldValue(vtkDataSet* data, const char* name, double otherwise, vtkIdType tuple = 0);

/// All components of all tuples; empty if there is no such array.
std::vector<double> fieldValues(vtkDataObject* data, const char* name);

/// What the field data say of the run, on the ranks that have them.
double agreedValue(vtkDataSet* data, const char* name, double otherwise, const Ranks& ranks);

/// A column for each point, and no rows if there is no such array. Throws unless all are finite.
Eigen::MatrixXd pointValues(vtkDataSet* data, const std::string& name, const Ranks& ranks);

/// That of the run, if the particles, which have these bounds, still lie in its plane.
Orientation recordedOrientationOf(vtkDataSet* particles, const Box& bounds, const Ranks& ranks);

/// Throws unless the particles have them.
Eigen::RowVectorXd massesOf(vtkDataSet* particles, const Ranks& ranks);

void requireFinite(const Vector3& place, vtkIdType point);

/// What turns each particle's area into its volume: its body's thickness, or the girth of its ring,
/// whose radius counts as `leastRadius` or more. In 3D it is 1.
Eigen::RowVectorXd depthsOf(vtkDataSet* particles, int dimension, double leastRadius,
                            const Ranks& ranks);

/// Whether there are separate grains among the particles, and not only points of a continuum.
bool holdsGrains(vtkDataSet* particles, const Ranks& ranks);

/// From the field arrays DomainBounds and Periodic, in the axes of `orientation`.
bulk::Periodicity periodicityOf(vtkDataSet* particles, const Orientation& orientation,
                                const Ranks& ranks);

}  // namespace pm
