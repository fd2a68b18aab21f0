#pragma once

#include "Core/FEA/Scene.h"
#include "Core/Implicit/Structure.h"

namespace pm::fea {

/// What of the model a structure takes into account.
struct Physics {
  bool isLinear = true;
  bool pressureFollows = false;
  bool yields = false;
  bool touches = false;
  bool isJudged = true;  ///< A mode has no size, and so no error or safety factor.
};

std::unique_ptr<statics::Structure> structureOf(std::shared_ptr<const Scene> scene,
                                                const Physics& physics, int threads);

/// Whether it has walls, or bodies that are not all bonded.
bool canTouch(const Scene& scene);

}  // namespace pm::fea
