#pragma once

#include "Core/Math/Geometry.h"

namespace pm {

/// The closed boundary of what lies under one surface and over another. Up is the axis along which
/// the upper one mostly faces. Throws if nothing lies between them.
std::vector<Facet> stratumBetween(const std::vector<Facet>& top, const std::vector<Facet>& base);

}  // namespace pm
