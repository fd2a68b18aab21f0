#include "Core/Analysis/BulkSnapshot.h"

#include <unordered_map>

namespace pm::bulk {

std::vector<Grain> grainsInside(const Snapshot& snapshot) {
  std::vector<Grain> grains;
  std::unordered_map<int, std::size_t> ofClump;
  for (int i = 0; i < snapshot.count(); ++i) {
    if (!snapshot.isInside[i] || snapshot.masses[i] == 0) {
      continue;
    }
    const bool isMember = !snapshot.clumps.empty() && snapshot.clumps[i] >= 0;
    const std::size_t index =
        isMember ? ofClump.try_emplace(snapshot.clumps[i], grains.size()).first->second
                 : grains.size();
    if (index == grains.size()) {
      grains.push_back({snapshot.places[i], 0, 0, snapshot.kinds[i]});
    }
    Grain& grain = grains[index];
    grain.mass += snapshot.masses[i];
    grain.solid += snapshot.solids[i];
    const double share = snapshot.masses[i] / grain.mass;
    grain.place += share * snapshot.periodicity.shortest(snapshot.places[i] - grain.place);
    grain.kind += share * (snapshot.kinds[i] - grain.kind);
  }
  return grains;
}

double radiusOfBall(double volume, int dimension) {
  return dimension == 2 ? std::sqrt(volume / M_PI) : std::cbrt(0.75 * volume / M_PI);
}

double typicalRadius(std::vector<double> radii, int dimension) {
  if (radii.empty()) {
    return 0;
  }
  constexpr std::size_t mostIntruders = 20;
  std::sort(radii.begin(), radii.end());
  radii.resize(radii.size() - std::min(mostIntruders, radii.size() / 4));
  double moment = 0;
  double volume = 0;
  for (const double radius : radii) {
    const double own = radius * radius * (dimension == 2 ? 1 : radius);
    moment += own * radius;
    volume += own;
  }
  return volume > 0 ? std::min(moment / volume, radii.back()) : 0;
}

double weightedQuantile(std::vector<std::pair<double, double>> values, double share) {
  std::sort(values.begin(), values.end());
  double wanted = 0;
  for (const auto& [value, weight] : values) {
    wanted += share * weight;
  }
  for (const auto& [value, weight] : values) {
    if ((wanted -= weight) <= 0) {
      return value;
    }
  }
  return values.empty() ? 0 : values.back().first;
}

}  // namespace pm::bulk
