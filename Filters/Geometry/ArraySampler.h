#pragma once

#include <vtkDataSet.h>

#include "Core/Model/Model.h"

// A seed's arrays as functions of place, in the user's axes.
namespace pm {

/// From a column of values for each of its points, or for each of its cells.
///
/// Within cells the first are interpolated. Inside a closed surface, where there are none, the
/// value is that at the nearest point of the surface, continued by the linear trend of all: a
/// linear grading is then exact.
Field fieldInCells(vtkDataSet* seed, Eigen::MatrixXd values, bool areOnPoints);

/// For bare points, which each have their own value.
Field fieldAtPoints(vtkDataSet* seed, Eigen::MatrixXd values);

/// Where the array lies from `low` to `high`. An integer array is taken as labels, not
/// interpolated.
Region arrayRegion(vtkDataSet* seed, bool isBarePoints, const std::string& name, double low,
                   double high);

}  // namespace pm
