#include "Core/Seeding/Sampler.h"

#include "Core/Model/Error.h"

namespace pm {
namespace {

constexpr std::size_t fewestCells = 4096;

}  // namespace

VolumeSampler::VolumeSampler(Solid solid) : solid_(std::move(solid)) {
  if (!solid_.hasVolume()) {
    throw Error("The shape encloses no room. Give it some, or use an open surface.");
  }
  cells_ = {{solid_.bounds(), true}};
  while (cells_.size() < fewestCells) {
    int axis = 0;
    cells_.front().box.sizes().maxCoeff(&axis);
    std::vector<Cell> halves;
    for (const auto& [box, wasCut] : cells_) {
      std::array<Box, 2> parts = {box, box};
      parts[0].max()[axis] = parts[1].min()[axis] = box.center()[axis];
      for (const Box& part : parts) {
        const bool isCut = wasCut && solid_.hasSurfaceIn(part);
        if (isCut || !wasCut || solid_.contains(part.center())) {
          halves.push_back({part, isCut});
        }
      }
    }
    cells_ = std::move(halves);
  }
}

Vector3 VolumeSampler::draw(Random& random) const {
  for (;;) {
    const auto& [box, isCut] =
        cells_[static_cast<std::size_t>(random.between(0, static_cast<double>(cells_.size())))];
    if (Vector3 place = box.center() + random.inCube().cwiseProduct(box.sizes() / 2);
        !isCut || solid_.contains(place)) {
      return place;
    }
  }
}

SurfaceSampler::SurfaceSampler(std::vector<Facet> facets)
    : facets_(std::move(facets)),
      areSegments_(std::all_of(facets_.begin(), facets_.end(),
                               [](const Facet& facet) { return facet[1] == facet[2]; })) {
  double sum = 0;
  for (const Facet& facet : facets_) {
    sum += areSegments_ ? (facet[1] - facet[0]).norm() : areaVector(facet, 3).norm();
    summedSizes_.push_back(sum);
  }
  if (!(sum > 0)) {
    throw Error("The surface has no area. Give it some.");
  }
}

Vector3 SurfaceSampler::draw(Random& random) const {
  const auto found = std::upper_bound(summedSizes_.begin(), summedSizes_.end() - 1,
                                      random.between(0, summedSizes_.back()));
  const Facet& facet = facets_[found - summedSizes_.begin()];
  const double share = random.between(0, 1);
  const Vector3 onEdge = facet[1] + random.between(0, 1) * (facet[2] - facet[1]);
  return facet[0] + (areSegments_ ? share : std::sqrt(share)) * (onEdge - facet[0]);
}

}  // namespace pm
