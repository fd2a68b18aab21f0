#pragma once

#include "Filters/Geometry/Boundary.h"

namespace pm {

/// The slits of no width in a geometry. Facets overlap only where the two faces are divided
/// otherwise.
///
/// A crack has a front, where its two faces fold onto each other. Where blocks touch, or a ring
/// closes, faces coincide too, but only between other facets. Between the cells of a mesh a crack
/// must also have duplicate points, since hanging nodes give folds as well.
///
/// `pieces` are the cells of the geometry, `surfaces` their surfaces, and `welded` all those as
/// triangles and segments on merged points. Faces within `tolerance` coincide.
std::vector<Facet> cracksIn(const std::vector<vtkDataSet*>& pieces,
                            const std::vector<vtkSmartPointer<vtkPolyData>>& surfaces,
                            vtkPolyData* welded, const Orientation& orientation, double tolerance);

}  // namespace pm
