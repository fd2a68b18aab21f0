#pragma once

#include "Core/MPM/Contact/WallBins.h"
#include "Core/MPM/Grid/Grid.h"
#include "Core/MPM/Grid/HeldLine.h"
#include "Core/MPM/Grid/Tie.h"
#include "Core/MPM/Particles/Parts.h"

namespace pm::mpm {

/// From a node to the centre of the material that it sees, given its Shape.
inline Vector3 centreFrom(const Eigen::Vector4f& shape) {
  return -(shape.head<3>() / shape[3]).cast<double>();
}

/// Whether two blocks of one place both have material at a node, with no wall between.
bool meetAt(int node, std::array<int, 2> blocks, Grid& grid, const Space& space,
            const WallBins& walls);

/// In one place of the grid, the nodes at which fields of one piece hold connected material. Until
/// split(), the fullest of those fields has all of such a node, and the others have nothing there.
class JoinedNodes {
 public:
  /// The place's layers must have been added up.
  JoinedNodes(Grid& grid, Grid::Place place, const Space& space, const WallBins& walls,
              const PartLinks& links);

  /// Gives each field its own mass again, and the velocity of the whole. `ties` may be null.
  void split(std::vector<Tie>* ties) const;

  /// Those of the block, and of the blocks that it is joined to at the node.
  PartSet partsAt(int block, int node) const;

 private:
  struct Member {
    int node;
    int block;
    int leader;
    float mass;
  };

  void joinAt(int node, const std::vector<int>& blocks, const WallBins& walls,
              const PartLinks& links);
  void absorb(int node, int leader, int block);
  Eigen::Map<Eigen::Vector4f> at(int block, int layer, int node) const {
    return Eigen::Map<Eigen::Vector4f>(grid_.block(block, layer) + 4L * node);
  }

  Grid& grid_;
  const Space& space_;
  std::vector<Member> members_;  ///< Each leader, followed by those that it has absorbed.
};

}  // namespace pm::mpm
