#include "Core/MPM/Contact/SharedContacts.h"

namespace pm::mpm {

void solveOnAllRanks(std::vector<PlacedContact> own, std::map<int, GridRigidBody>& bodies,
                     Grid& grid, const Ranks& ranks) {
  for (PlacedContact& placed : own) {
    placed.rank = ranks.rank();
    for (const float* node : placed.contact.nodes) {
      placed.motion = node != nullptr ? Eigen::Vector4f(node) : placed.motion;
    }
  }
  std::vector<PlacedContact> all = ranks.gather(std::move(own));
  if (ranks.areSeveral()) {
    std::stable_sort(all.begin(), all.end(), [](const PlacedContact& a, const PlacedContact& b) {
      return std::tie(b.isFromGrid, a.site.key) < std::tie(a.isFromGrid, b.site.key);
    });
  }

  WallFacet othersFacet{};
  std::map<std::pair<Site, int>, Eigen::Vector4f> othersNodes;
  const auto nodeOf = [&](const PlacedContact& placed) {
    const int block = grid.numberOfBlock(placed.site);
    return block >= 0 && grid.dutyAt(block) >= Duty::Used
               ? grid.block(block, Motion) + 4L * placed.node
               : othersNodes.try_emplace({placed.site, placed.node}, placed.motion)
                     .first->second.data();
  };
  std::vector<RigidContact> contacts;
  contacts.reserve(all.size());
  for (const PlacedContact& placed : all) {
    RigidContact& contact = contacts.emplace_back(placed.contact);
    for (int end = 0; end < 2 && placed.rank != ranks.rank(); ++end) {
      contact.bodies[end] = placed.bodies[end] >= 0 ? &bodies.at(placed.bodies[end]) : nullptr;
      contact.nodes[end] = contact.nodes[end] != nullptr ? nodeOf(placed) : nullptr;
      contact.facet = &othersFacet;
    }
  }
  RigidContact::solve(contacts);
}

}  // namespace pm::mpm
