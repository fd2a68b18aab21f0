#pragma once

#include "Core/MPM/Contact/RigidContact.h"
#include "Core/MPM/Grid/Grid.h"
#include "Core/Parallel/Ranks.h"

namespace pm::mpm {

/// A contact, and what another rank needs to find its ends.
struct PlacedContact {
  RigidContact contact;
  std::array<int, 2> bodies;  ///< −1 for an end that is none.
  Site site;                  ///< The block of its node, or else the tile of its particle.
  int node;                   ///< Without one, its particle's id, or −1.
  bool isFromGrid;
  int rank = 0;
  Eigen::Vector4f motion = Eigen::Vector4f::Zero();
};

/// Every rank has every rigid body, and solves the contacts of all ranks in the same order.
void solveOnAllRanks(std::vector<PlacedContact> own, std::map<int, GridRigidBody>& bodies,
                     Grid& grid, const Ranks& ranks);

}  // namespace pm::mpm
