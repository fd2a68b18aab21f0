#pragma once

#include "Filters/Common/Declaration.h"

// Each reads values from a declaration, and throws an Error that names one that is out of range.
namespace pm {

/// With the defaults of the properties that it lacks.
Declaration completed(const Declaration& declaration);

double numberAt(const Declaration& object, const char* name, const Range& range = anyFinite);
Vector3 vectorAt(const Declaration& object, const char* name, int first = 0, int stride = 1);

/// As ParaView's box widget places it: scaled, turned about y, x and z, then moved.
std::pair<Box, Eigen::Isometry3d> readBox(const Declaration& box);

}  // namespace pm
