#pragma once

#include "Core/FEA/Scene.h"

namespace pm::fea {

struct Refinement {
  SizeField sizes;
  bool isLast;  ///< Nothing was left for a further round, or it has used up the nodes.
};

/// The sizes that would bring the error of these small displacements down to its targets, as far as
/// `mostNodes` allow. Nothing if the mesh is good enough, or cannot grow.
///
/// One target is for the stress of a body as a whole. The other is for the peaks at holes and
/// fillets. Where stress has no limit, as at a sharp corner, the size has a floor.
/// `wanted` is empty, or has a size that each node asks for besides. `leastSize` raises that floor.
std::optional<Refinement> refinementFor(const Scene& scene, const NodalConstraints& constraints,
                                        const Points& displacements,
                                        const std::vector<double>& wanted, double mostNodes,
                                        double leastSize = 0);

}  // namespace pm::fea
