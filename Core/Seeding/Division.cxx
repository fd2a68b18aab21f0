#include "Core/Seeding/Division.h"

#include "Core/Math/Random.h"

namespace pm {
namespace {

// A fine tiling has about 500 cells for each of this many ranks.
constexpr double ranksForFineTiling = 40;

void addWorkSamples(const Seed& seed, double spacing, int rankCount, int threads,
                    std::vector<WorkSample>& samples) {
  const double refinement = std::max(rankCount / ranksForFineTiling, 1.0);
  Random random(0, 0, Random::Places);
  if (!seed.solid) {
    const Points& points = seed.body.shape.points;
    const double share = std::min(5e4 * refinement / static_cast<double>(points.size()), 1.0);
    for (const Vector3& point : points) {
      if (random.between(0, 1) < share) {
        samples.push_back({point, 1 / share});
      }
    }
    return;
  }
  const int dimension = seed.solid->dimension();
  Tiling tiling = fineTiling(*seed.solid);
  tiling.step /= std::ceil(std::pow(refinement, 1.0 / dimension));
  const double particlesInCell = tiling.step.x() * tiling.step.y() *
                                 (dimension == 3 ? tiling.step.z() : 1) /
                                 std::pow(spacing, dimension);
  const Vector3 half = tiling.step.cwiseProduct(Vector3(1, 1, dimension - 2)) / 2;
  for (const CutCell& cell : cutCells(*seed.solid, tiling, threads)) {
    // Scattered, so that a cut can pass through a layer of cells.
    samples.push_back(
        {cell.centroid + random.inCube().cwiseProduct(half), cell.share * particlesInCell});
  }
}

}  // namespace

void divide(const std::vector<Seed*>& seeds, const Ranks& ranks,
            const std::function<double(const Seed&)>& spacingOf, int threads) {
  if (!ranks.areSeveral()) {
    return;
  }
  // One rank draws the cuts, since the others may round differently.
  std::vector<WorkSample> samples;
  for (std::size_t i = 0; i < seeds.size() && ranks.isFirst(); ++i) {
    addWorkSamples(*seeds[i], spacingOf(*seeds[i]), ranks.count(), threads, samples);
  }
  const Subdomain subdomain{ranks, {ranks.gather(std::move(samples)), ranks.count()}};
  for (Seed* seed : seeds) {
    seed->subdomain = subdomain;
  }
}

}  // namespace pm
