#pragma once

#include "Core/Math/Geometry.h"

namespace pm::fea {

/// The weighted Delaunay triangles or tetrahedra, a column each, in positive order. A weight is a
/// squared length, under a quarter of that to the nearest other point. Flat cells on the convex
/// hull may be missing.
///
/// The points are rounded to 20 bits, so that every test is exact: CAD shapes are full of points on
/// one plane or sphere, on which triangulators in floating point (VTK's is one) fail.
Eigen::MatrixXi delaunay(const Points& points, const std::vector<double>& weights, int dimension);

}  // namespace pm::fea
