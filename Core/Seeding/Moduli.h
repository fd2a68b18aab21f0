#pragma once

#include "Core/Materials/Grading.h"

namespace pm {

/// At each place, from the body's YoungsModulus and PoissonsRatio.
inline std::vector<Lame> moduliAt(const Body& body, const Points& places, int dimension) {
  const Eigen::ArrayXd youngs = parameterAt(body, "YoungsModulus", places);
  const Eigen::ArrayXd poissons = parameterAt(body, "PoissonsRatio", places);
  std::vector<Lame> moduli(places.size());
  for (Eigen::Index i = 0; i < youngs.size(); ++i) {
    moduli[i] = lameOf(youngs[i], poissons[i], dimension, body.planeState);
  }
  return moduli;
}

}  // namespace pm
