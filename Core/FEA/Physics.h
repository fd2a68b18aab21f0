#pragma once

#include "Core/FEA/Elements/MixedElement.h"

namespace pm::fea {

/// The stress of bodies that already bear their weight.
struct Prestress {
  std::vector<PlasticState> states;  ///< By Gauss point.
  std::vector<Vector3> wallForces;
};

/// What of the model a structure takes into account.
struct Physics {
  bool isLinear = true;
  bool pressureFollows = false;
  bool yields = false;
  bool touches = false;
  bool isJudged = true;  ///< A mode has no size, and so no error or safety factor.
  bool reducesStrength = false;
  std::optional<Prestress> prestress;
};

}  // namespace pm::fea
