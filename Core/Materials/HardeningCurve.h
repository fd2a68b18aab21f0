#pragma once

#include <vector>

namespace pm {

struct Material;

/// Gives the material this curve, and its first stress as YieldStress. Throws for a curve that is
/// not one of true stress over plastic strain.
void setHardeningCurve(Material& material, std::vector<double> curve);

namespace materials {

struct Knot {
  float plasticStrain;
  float stressRatio;  ///< To the yield stress.
};

/// Knots in rising order from a strain of 0; or none.
struct Curve {
  const Knot* knots = nullptr;
  int count = 0;
};

std::vector<Knot> knotsOf(const Material& material);

inline Curve curveOf(const std::vector<Knot>& knots) {
  return {knots.data(), static_cast<int>(knots.size())};
}

}  // namespace materials
}  // namespace pm
