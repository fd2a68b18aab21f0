#include "Core/DEM/Lattice/StandIns.h"

#include <algorithm>
#include <iterator>

namespace pm::dem {
namespace {

constexpr double sliverShare = 0.05;
constexpr int mostRings = 2;

}  // namespace

std::vector<int> withNeighbours(const Network& network, const std::vector<int>& particles) {
  std::vector<int> wider = particles;
  for (const int particle : particles) {
    network.forEachBond(particle, [&](int /*bond*/, int other) { wider.push_back(other); });
  }
  std::sort(wider.begin(), wider.end());
  wider.erase(std::unique(wider.begin(), wider.end()), wider.end());
  return wider;
}

std::map<int, std::vector<int>> findStandIns(const Network& network,
                                             const std::vector<int>& heldOutside) {
  const std::vector<double>& volumes = network.particles.volumes;
  std::vector<bool> isUnsure(volumes.size());
  for (const int particle : withNeighbours(network, heldOutside)) {
    isUnsure[particle] = true;
  }
  for (const Bond& bond : network.bonds) {
    for (const auto& [one, other] :
         {std::pair(bond.first, bond.second), std::pair(bond.second, bond.first)}) {
      isUnsure[one] = isUnsure[one] || volumes[one] < sliverShare * volumes[other];
    }
  }
  std::map<int, std::vector<int>> standIns;
  for (int particle = 0; particle < network.particles.count(); ++particle) {
    std::vector<int> around;
    for (int ring = 0; isUnsure[particle] && ring < mostRings && standIns.count(particle) == 0;
         ++ring) {
      around = withNeighbours(network, ring == 0 ? std::vector{particle} : around);
      std::vector<int> sure;
      std::copy_if(around.begin(), around.end(), std::back_inserter(sure),
                   [&](int other) { return !isUnsure[other]; });
      if (!sure.empty()) {
        standIns[particle] = std::move(sure);
      }
    }
  }
  return standIns;
}

}  // namespace pm::dem
