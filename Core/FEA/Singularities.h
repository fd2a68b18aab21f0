#pragma once

#include "Core/FEA/Scene.h"

namespace pm::fea {

/// The nodes near which elastic stress has no limit, so that it only grows as the mesh is refined.
struct Singularities {
  Singularities(const Scene& scene, const NodalConstraints& constraints);

  /// At re-entrant corners, the borders of supports, and loads on points or lines.
  std::vector<bool> always;
  /// Each support on a point or line, and the nodes near it. It may bear nothing.
  std::vector<std::pair<int, std::vector<int>>> ifLoaded;
};

}  // namespace pm::fea
