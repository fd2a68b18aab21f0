// A few large grains hold much of a graded material's mass, so a piece cut from a tile would miss
// the sieve curve. Here the whole body is drawn at once, placed too densely, and thinned out until
// it just jams. Each rank does all of that. Lengths are those of the Mould.

#include "Core/DEM/Grains/GradedPacking.h"

#include <numeric>

#include "Core/DEM/Grains/Mould.h"
#include "Core/Materials/SieveCurve.h"
#include "Core/Model/Error.h"
#include "Core/Platform/Interruption.h"
#include "Core/Seeding/Occupancy.h"
#include "Core/Seeding/Resolution.h"
#include "Core/Seeding/Sampler.h"

namespace pm::dem {
namespace {

// With each of the first tries a grain may overlap more, until only its centre must be free.
constexpr int triesWithShrinking = 40;
constexpr int triesForFit = 20000;

constexpr int stepsInGradedRound = 30;
// In the first rounds all sizes are drawn anew for the grains that remain. That stirs the packing,
// so later ones only take out grains, and the last ones only relax.
constexpr int roundsOfRedrawing = 16;
constexpr int roundsOfThinning = 28;
constexpr int roundsInAll = 30;
constexpr double excessTakenInRound = 0.25;

// Above the share of space that jammed grains fill. The pores shrink with the range of sizes.
double denserThanJammed(const SieveCurve& curve, int dimension) {
  return 1 - (dimension == 2 ? 0.14 : 0.34) * std::pow(curve.smallest() / curve.largest(), 0.25);
}

class GradedPacker {
 public:
  GradedPacker(const Seed& seed, const SieveCurve& curve, Random& random)
      : solid_(*seed.solid),
        curve_(curve),
        dimension_(solid_.dimension()),
        size_(curve.largest()),
        mould_(seed, size_),
        random_(random) {}

  std::vector<Ball> pack(int count) {
    scatter(count);
    for (int round = 0; round < roundsInAll; ++round) {
      Relaxation packing =
          Relaxation::ofFixedSizes(grains_, dimension_, curve_.meanDiameter() / size_);
      packing.confine({}, [&](const Ball& reach) { return mould_.barriersNear(reach); });
      packing.relax(stepsInGradedRound);
      grains_ = packing.grains();
      // The first rounds only undo the overlaps of the random start.
      const double share = round < 2 ? 0 : excessTakenInRound * dimension_ * packing.excessStrain();
      if (share > 0 && round < roundsOfRedrawing) {
        redraw(share);
      } else if (share > 0 && round < roundsOfThinning) {
        thinOut(share);
      }
    }
    std::vector<Ball> inside;
    for (const Ball& grain : grains_) {
      if (mould_.contains(grain.centre)) {
        inside.push_back({mould_.inModel(grain.centre), size_ * grain.radius});
      }
    }
    return inside;
  }

 private:
  // The largest go first, and the small ones into the gaps.
  void scatter(int count) {
    const VolumeSampler sampler(solid_);
    Occupancy room(solid_.bounds(), curve_.meanDiameter(), size_);
    for (const double diameter : curve_.diameters(count)) {
      allowInterruption();
      const Ball grain{placeFor(diameter / 2, sampler, room), diameter / 2};
      room.add(grain);
      grains_.push_back(
          {(grain.centre - mould_.inModel(Vector3(0, 0, 0))) / size_, grain.radius / size_});
    }
    // In rows of cells, so that neighbours are near each other in memory and in their ids.
    const double width = 4 * curve_.meanDiameter() / size_;
    const auto rowOf = [&](const Ball& grain) {
      return std::tuple(std::floor(grain.centre.z() / width), std::floor(grain.centre.y() / width),
                        grain.centre.x());
    };
    std::stable_sort(grains_.begin(), grains_.end(),
                     [&](const Ball& a, const Ball& b) { return rowOf(a) < rowOf(b); });
  }

  Vector3 placeFor(double radius, const VolumeSampler& sampler, const Occupancy& room) {
    for (int attempt = 0; attempt < triesForFit;) {
      Vector3 place = sampler.draw(random_);
      const double share = std::max(1 - 1.0 * attempt / triesWithShrinking, 0.0);
      const bool isDesperate = attempt > triesForFit / 2;
      ++attempt;
      if ((isDesperate || !room.overlaps({place, share * radius})) &&
          solid_.holdsBall(place, 0.9 * radius)) {
        return place;
      }
    }
    throw Error("The grains of its SizeDistribution, of a diameter of ", 2 * radius,
                ", do not fit ",
                "in it. Enlarge the shape. For copies that are one grain each, choose Rigid, or ",
                "use a lone point.");
  }

  std::vector<int> largestFirst() const {
    std::vector<int> order(grains_.size());
    std::iota(order.begin(), order.end(), 0);
    std::stable_sort(order.begin(), order.end(),
                     [&](int a, int b) { return grains_[a].radius > grains_[b].radius; });
    return order;
  }

  double volume() const {
    return std::accumulate(grains_.begin(), grains_.end(), 0.0, [&](double sum, const Ball& grain) {
      return sum + ballVolume(grain.radius, dimension_);
    });
  }

  void dropEmptyGrains() {
    const auto isEmpty = [](const Ball& grain) { return grain.radius == 0; };
    grains_.erase(std::remove_if(grains_.begin(), grains_.end(), isEmpty), grains_.end());
  }

  // Each new size goes to the grain whose own is nearest, among those that are left for it.
  void redraw(double share) {
    const auto had = static_cast<int>(grains_.size());
    const double count = curve_.countFor((1 - share) * volume() * std::pow(size_, dimension_));
    const std::vector<double> diameters =
        curve_.diameters(static_cast<int>(std::clamp<double>(count, 1, had)));
    const std::vector<int> order = largestFirst();
    const auto kept = static_cast<int>(diameters.size());
    for (int rank = 0, next = 0; rank < had; ++rank) {
      const double radius = next < kept ? diameters[next] / (2 * size_) : 0;
      const auto misfit = [&](int of) { return std::abs(grains_[order[of]].radius - radius); };
      const bool isSpare =
          had - rank > kept - next && rank + 1 < had && misfit(rank + 1) < misfit(rank);
      grains_[order[rank]].radius = isSpare ? 0 : radius;
      next += isSpare ? 0 : 1;
    }
    dropEmptyGrains();
  }

  // The same share of each size, as far as whole grains allow.
  void thinOut(double share) {
    double owed = 0;
    for (const int index : largestFirst()) {
      const double own = ballVolume(grains_[index].radius, dimension_);
      owed += share * own;
      if (owed >= own) {
        owed -= own;
        grains_[index].radius = 0;
      }
    }
    dropEmptyGrains();
  }

  const Solid& solid_;
  const SieveCurve& curve_;
  int dimension_;
  double size_;
  Mould mould_;
  Random& random_;
  std::vector<Ball> grains_;
};

}  // namespace

SeededBody gradedPacking(const Seed& seed, double mostGrains, Random& random) {
  const int dimension = seed.solid->dimension();
  const SieveCurve curve(seed.body.material, dimension);
  const double volume = denserThanJammed(curve, dimension) * seed.solid->roughVolume();
  if (volume < ballVolume(curve.largest() / 2, dimension)) {
    throw Error("It is too small to be filled with grains of its SizeDistribution, of up to ",
                curve.largest(), ". Give the diameters in the units of the model. For copies that ",
                "are one grain each, choose Rigid, or use a lone point.");
  }
  const double count = curve.countFor(volume);
  if (const double allowed = mostParticles(mostGrains, 1); count > allowed) {
    throw Error("Its SizeDistribution would make about ", count, " grains, but there is room for ",
                std::floor(allowed), ". Leave out the finest sieves, or scale the diameters up.");
  }
  const std::vector<Ball> grains = GradedPacker(seed, curve, random).pack(static_cast<int>(count));
  SeededBody body;
  std::vector<int> numbers;
  for (int i = 0; i < static_cast<int>(grains.size()); ++i) {
    if (seed.subdomain.owns(grains[i].centre)) {
      body.positions.push_back(grains[i].centre);
      numbers.push_back(i);
    }
  }
  body.radii = Eigen::ArrayXd::NullaryExpr(
      body.count(), [&](Eigen::Index i) { return grains[numbers[i]].radius; });
  body.ownership =
      seed.subdomain.assignOwners(body.positions, [&](int i) { return RowKey(numbers[i], 0, 0); });
  return body;
}

}  // namespace pm::dem
