#pragma once

#include <string>

// The units that the names of arrays state. A model has none: its lengths are in the unit of its
// coordinates.
namespace pm {

bool isKnownUnit(const std::string& unit);

/// What to multiply a quantity by that is stated in `unit`. `lengthUnit` is that of the
/// coordinates, or empty if they state none. Throws if the answer would be a guess.
double scaleOf(const std::string& quantity, const std::string& unit, const std::string& lengthUnit);

}  // namespace pm
