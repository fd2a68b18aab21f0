#include "Core/MPM/Statics/SubCells.h"

#include "Core/Seeding/CellPieces.h"
#include "Core/Seeding/RegionBorder.h"

namespace pm::mpm {
namespace {

constexpr int samplesAlongBox = 3;

}  // namespace

SubCells::SubCells(const Model& model, int body, const Seed& seed, const Tiling& grid, int threads)
    : seed_(seed), alongCell_(model.dimension == 2 ? 4 : 3), tiling_(grid) {
  tiling_.step.head(model.dimension) /= alongCell_;
  boxes_ = seed.cut(tiling_, threads, AtGaps::Split);
  for (int index = 0; index < static_cast<int>(model.supports.size()); ++index) {
    const Support& support = model.supports[index];
    const bool* fixed = support.fixedAxes.data();
    for (const Target& target : support.targets) {
      if (target.body == body) {
        grips_.push_back({index,
                          [&target, rounding = seed.body.shape.rounding](const Vector3& place) {
                            return target.region(place) - rounding;
                          },
                          std::count(fixed, fixed + model.dimension, false) == 0});
      }
    }
  }
  const Vector3 diagonal = seed.axes.leftCols(model.dimension) * tiling_.step.head(model.dimension);
  const auto mayReach = [&](const Region& region, const Vector3& centroid) {
    const double distance = region(centroid);
    // Outside a range of an array, that may be small and the same everywhere.
    return distance <= 0 ||
           (distance < diagonal.norm() &&
            (region(centroid + diagonal) != distance || region(centroid - diagonal) != distance));
  };
  for (int number = 0; number < count(); ++number) {
    const Vector3 centroid = seed.axes * boxes_[number].centroid;
    if (std::any_of(grips_.begin(), grips_.end(),
                    [&](const Grip& grip) { return mayReach(grip.region, centroid); })) {
      findHeldIn(number);
    }
  }
}

// Points that are spread evenly over its material.
Points SubCells::samplesOf(const CutCell& box) const {
  const int dimension = seed_.solid->dimension();
  const Solid& solid = seed_.aligned();
  Points samples;
  for (int sample = 0; sample < std::pow(samplesAlongBox, dimension); ++sample) {
    Vector3 offset = Vector3::Zero();
    for (int axis = 0, rest = sample; axis < dimension; ++axis, rest /= samplesAlongBox) {
      offset[axis] = (rest % samplesAlongBox + 0.5) / samplesAlongBox;
    }
    const Vector3 point = tiling_.site(box.index) + offset.cwiseProduct(tiling_.step);
    if (box.share == 1 ||
        (solid.contains(point) && (!box.chords || isJoinedTo(solid, box, point)))) {
      samples.emplace_back(seed_.axes * point);
    }
  }
  return samples.empty() ? Points{seed_.axes * box.centroid} : samples;
}

// From a place just outside the region.
std::optional<Vector3> SubCells::borderNear(const Region& region, const Vector3& place) const {
  const int dimension = seed_.solid->dimension();
  const Vector3 steps = 1.01 * tiling_.step / samplesAlongBox;
  const double distance = region(place);
  if (distance > steps.head(dimension).maxCoeff()) {
    return std::nullopt;
  }
  // Each is just past the border, so as to tell whether there is material to hold.
  Vector3 slope = Vector3::Zero();
  for (int axis = 0; axis < dimension; ++axis) {
    for (const double step : {-steps[axis], steps[axis]}) {
      const Vector3 way = step * seed_.axes.col(axis);
      if (const auto share = entryInto(region, 0, place, way)) {
        return place + (*share + 0.05) * way;
      }
      slope += region(place + distance / 2 * way.normalized()) / distance * way.normalized();
    }
  }
  // A region may be thinner than a step.
  const Vector3 foot = place - distance / std::max(slope.squaredNorm(), 0.1) * slope;
  return region(foot) < 0.01 * distance ? std::optional<Vector3>(foot - 0.05 * steps.x() * slope)
                                        : std::nullopt;
}

void SubCells::findHeldIn(int number) {
  const CutCell& box = boxes_[number];
  const Points samples = samplesOf(box);
  const double each = box.share * volume() / static_cast<double>(samples.size());
  const double layer = tiling_.step.head(seed_.solid->dimension()).maxCoeff() / samplesAlongBox;

  Eigen::Vector4d free = Eigen::Vector4d::Zero();
  std::map<int, Eigen::Vector4d> inside;
  for (const Vector3& sample : samples) {
    const auto addTo = [&](int support) {
      inside.try_emplace(support, Eigen::Vector4d::Zero()).first->second += sample.homogeneous();
    };
    if (const int holder = holderAt(sample); holder >= 0) {
      addTo(holder);
      continue;
    }
    free += sample.homogeneous();
    for (const Grip& grip : grips_) {
      if (grip.region(sample) <= 0) {
        addTo(grip.support);
      } else if (const auto border = borderNear(grip.region, sample);
                 border && seed_.solid->contains(*border) &&
                 !seed_.solid->separates(sample, *border)) {
        held_.push_back({grip.support, number, *border, each / layer, true});
      }
    }
  }
  for (const auto& [support, moments] : inside) {
    held_.push_back({support, number, moments.hnormalized(), each * moments.w(), false});
  }
  if (free.w() < static_cast<double>(samples.size())) {
    partlyHeld_[number] << free.head<3>() / std::max(free.w(), 1.0), each * free.w() / volume();
  }
}

int SubCells::holderAt(const Vector3& place) const {
  const auto last = std::find_if(grips_.rbegin(), grips_.rend(), [&](const Grip& grip) {
    return grip.holdsAllAxes && grip.region(place) <= 0;
  });
  return last != grips_.rend() ? last->support : -1;
}

double SubCells::freeShare(int number) const {
  const auto found = partlyHeld_.find(number);
  return found != partlyHeld_.end() ? found->second.w() : boxes_[number].share;
}

Vector3 SubCells::freeCentroid(int number) const {
  const auto found = partlyHeld_.find(number);
  return found != partlyHeld_.end() ? Vector3(found->second.head<3>())
                                    : Vector3(seed_.axes * boxes_[number].centroid);
}

int SubCells::at(const Vector3& place) const {
  const CutCell* box =
      cellHolding(seed_.aligned(), tiling_, boxes_, seed_.axes.transpose() * place);
  return box != nullptr ? static_cast<int>(box - boxes_.data()) : -1;
}

void SubCells::forEachJoin(const std::function<void(int, int)>& visit) const {
  const int dimension = seed_.solid->dimension();
  std::vector<char> hasWholeNeighbour(count());
  const auto join = [&](int one, int other) {
    if (areJoined(seed_.aligned(), boxes_[one], boxes_[other])) {
      hasWholeNeighbour[one] = hasWholeNeighbour[one] != 0 || boxes_[other].share > 0.5 ? 1 : 0;
      hasWholeNeighbour[other] = hasWholeNeighbour[other] != 0 || boxes_[one].share > 0.5 ? 1 : 0;
      visit(one, other);
    }
  };
  for (int axis = 0; axis < dimension; ++axis) {
    for (int one = 0, next = 0; one < count(); ++one) {
      const Eigen::Vector3i wanted = boxes_[one].index + Eigen::Vector3i::Unit(axis);
      while (next < count() && isInRowOrder(boxes_[next].index, wanted)) {
        ++next;
      }
      for (int other = next; other < count() && boxes_[other].index == wanted; ++other) {
        join(one, other);
      }
    }
  }
  // A sliver may have lost the boxes at its sides, which held less still.
  for (int one = 0; one < count(); ++one) {
    if (hasWholeNeighbour[one] == 0) {
      forCellsAround(boxes_, boxes_[one].index, {1, 1, dimension - 2}, [&](const CutCell& other) {
        if (other.index != boxes_[one].index) {
          join(one, static_cast<int>(&other - boxes_.data()));
        }
      });
    }
  }
}

}  // namespace pm::mpm
