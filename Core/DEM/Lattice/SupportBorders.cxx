#include "Core/DEM/Lattice/SupportBorders.h"

namespace pm::dem {

void stiffenToBorders(Network& network, const std::vector<char>& isHeld,
                      const std::map<int, BorderDistance>& distances, std::vector<int>& changed) {
  for (const auto& [site, held] : distances) {
    network.forEachBond(site, [&, site = site, held = held](int index, int other) {
      const auto free = distances.find(other);
      if (isHeld[site] == 0 || isHeld[other] != 0 || free == distances.end() ||
          !(free->second.distance > std::max(held.distance, 0.0))) {
        return;
      }
      const double part =
          std::clamp(free->second.distance / (free->second.distance - held.distance), 0.45, 1.5);
      if (std::abs(part - 1) > 1e-3) {
        // A bond across a face has only its part of a cell's stiffness to begin with.
        const double cut = held.isOfFace ? std::min(part, 1.0) : 1;
        Bond& bond = network.bonds[index];
        bond.stiffness /= part * cut;
        bond.area /= std::max(part, 1.0);
        changed.push_back(site);
      }
    });
  }
}

}  // namespace pm::dem
