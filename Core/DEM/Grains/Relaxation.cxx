#include "Core/DEM/Grains/Relaxation.h"

#include "Core/DEM/Contact/NeighbourGrid.h"
#include "Core/Platform/Interruption.h"
#include "Core/Stepping/KernelSet.h"

namespace pm::dem {
namespace {

// In mean diameters. A grain travels at most half of it in a round.
constexpr double relaxationSkin = 0.4;
// Gradient descent with momentum. The step is over the stiffness of a grain's contacts.
constexpr double keptMomentum = 0.88;
constexpr double descentStep = 0.8;
// The most and the least strain that is left for shrinking; equal grains cannot shrink.
constexpr double shrinkableStrain = 0.006;
constexpr double jammingStrain = 0.001;
// A grain that stays this many radii deep in a barrier is in a place too narrow for it.
constexpr double misfitOverlap = 0.4;

}  // namespace

Relaxation::Relaxation(std::vector<Ball> grains, int dimension, double sizeRatio)
    : balls_(std::move(grains)),
      count_(static_cast<int>(balls_.size())),
      dimension_(dimension),
      leastRadius_(0.5 / sizeRatio),
      skin_(relaxationSkin * (0.5 + leastRadius_)),
      allowedStrain_(std::clamp((0.5 - leastRadius_) / 10, jammingStrain, shrinkableStrain)),
      velocities_(count_, Vector3::Zero()) {}

Relaxation Relaxation::ofFixedSizes(std::vector<Ball> grains, int dimension, double meanDiameter) {
  Relaxation packing(std::move(grains), dimension, 1);
  packing.leastRadius_ = 0;
  packing.skin_ = relaxationSkin * meanDiameter;
  return packing;
}

void Relaxation::repeat(double period) {
  balls_.resize(count_);
  images_.clear();
  for (Ball& ball : balls_) {
    ball.centre -= period * (ball.centre / period).array().floor().matrix();
  }
  for (int axis = 0; axis < dimension_; ++axis) {
    for (int i = 0, end = static_cast<int>(balls_.size()); i < end; ++i) {
      for (const double side : {-1, 1}) {
        const Vector3 shift = side * period * Vector3::Unit(axis);
        const Ball copy{balls_[i].centre + shift, balls_[i].radius};
        if (std::abs(copy.centre[axis] - period / 2) < period / 2 + 0.5 + copy.radius + skin_) {
          const Image source = i < count_ ? Image{i, Vector3::Zero()} : images_[i - count_];
          images_.push_back({source.grain, source.shift + shift});
          balls_.push_back(copy);
        }
      }
    }
  }
  listPairs();
}

void Relaxation::confine(const std::vector<Ball>& fixed, const Barriers& barriersNear) {
  balls_.resize(count_);
  balls_.insert(balls_.end(), fixed.begin(), fixed.end());
  barriers_.clear();
  for (int i = 0; i < count_; ++i) {
    for (const Barrier& barrier : barriersNear({balls_[i].centre, balls_[i].radius + skin_ / 2})) {
      barriers_.push_back({i, barrier});
    }
  }
  listPairs();
}

void Relaxation::listPairs() {
  Spheres spheres;
  spheres.dimension = dimension_;
  spheres.all.resize(balls_.size());
  std::vector<double> radii(balls_.size());
  for (std::size_t i = 0; i < balls_.size(); ++i) {
    spheres.all[i].position = balls_[i].centre;
    radii[i] = balls_[i].radius;
  }
  const NeighbourGrid grid(fastestKernelSet().contact, spheres, radii, skin_);
  pairs_.clear();
  anchors_.resize(count_);
  std::vector<int> near;
  for (int i = 0; i < count_; ++i) {
    anchors_[i] = balls_[i].centre;
    grid.find(i, 0, near);
    for (const int other : near) {
      pairs_.push_back({i, other});
    }
  }
}

void Relaxation::findLoads() {
  loads_.assign(balls_.size(), {});
  for (const auto [first, second] : pairs_) {
    const Vector3 way = balls_[first].centre - balls_[second].centre;
    const double range = balls_[first].radius + balls_[second].radius;
    // Close to the overlap over the range, and needs no root. It has no branch to guess either.
    const double excess = 0.5 - way.squaredNorm() / (2 * range * range);
    const double strain = (excess + std::abs(excess)) / 2;
    const double touches = 0.5 + std::copysign(0.5, excess);
    Load& own = loads_[first];
    Load& other = loads_[second];
    own.force += strain * way;
    other.force -= strain * way;
    own.overlap += strain * range;
    other.overlap += strain * range;
    own.contacts += touches;
    other.contacts += touches;
  }
  for (const auto& [grain, barrier] : barriers_) {
    // As with the grain's mirror image.
    const double overlap =
        2 * (balls_[grain].radius - barrier.signedDistance(balls_[grain].centre));
    if (overlap > 0) {
      loads_[grain].force += overlap * barrier.normal();
      loads_[grain].overlap += overlap;
      loads_[grain].contacts += 2;
    }
  }
}

void Relaxation::relax(int steps, double shrinking) {
  const double travel = skin_ / 2;
  for (int step = 0; step < steps; ++step) {
    allowInterruption();
    findLoads();
    for (int i = 0; i < count_; ++i) {
      Ball& ball = balls_[i];
      const double stiffness = std::max(loads_[i].contacts / dimension_, 2.0);
      velocities_[i] = keptMomentum * velocities_[i] + descentStep / stiffness * loads_[i].force;
      ball.centre += velocities_[i];
      if (const Vector3 way = ball.centre - anchors_[i]; way.squaredNorm() > travel * travel) {
        ball.centre = anchors_[i] + travel * way.normalized();
        velocities_[i].setZero();
      }
      ball.radius = std::max(ball.radius * (1 - shrinking * loads_[i].overlap), leastRadius_);
    }
    for (std::size_t i = 0; i < images_.size(); ++i) {
      const Ball& grain = balls_[images_[i].grain];
      balls_[count_ + i] = {grain.centre + images_[i].shift, grain.radius};
    }
  }
}

void Relaxation::clearOverlaps() {
  const auto shrink = [&](int grain, double length) {
    const double before = balls_[grain].radius;
    balls_[grain].radius = std::clamp(before - length, std::min(leastRadius_, before), before);
  };
  for (const auto& [grain, barrier] : barriers_) {
    shrink(grain, balls_[grain].radius - barrier.signedDistance(balls_[grain].centre));
  }
  for (const auto [first, second] : pairs_) {
    const int other =
        second >= count_ && !images_.empty() ? images_[second - count_].grain : second;
    const double distance = (balls_[first].centre - balls_[second].centre).norm();
    const auto overlap = [&, own = first] {
      return balls_[own].radius + balls_[other].radius - distance;
    };
    // Each takes half, and then what the other could not.
    shrink(first, overlap() / 2);
    if (other < count_) {
      shrink(other, overlap());
    }
    shrink(first, overlap());
  }
}

double Relaxation::meanOverlap(int grain) const {
  return loads_[grain].overlap / std::max(loads_[grain].contacts, 2.0 * dimension_);
}

double Relaxation::excessVolume() const {
  double excess = 0;
  for (int i = 0; i < count_; ++i) {
    excess += volumeOf(i) * dimension_ * (meanOverlap(i) / (2 * balls_[i].radius) - allowedStrain_);
  }
  return excess;
}

double Relaxation::excessStrain() const {
  double volume = 0;
  for (int i = 0; i < count_; ++i) {
    volume += volumeOf(i);
  }
  return excessVolume() / (dimension_ * volume);
}

void Relaxation::thinOut(double share) {
  std::vector<bool> isTaken(count_);
  double budget = share * excessVolume();
  const auto take = [&](int grain) {
    budget -= isTaken[grain] ? 0 : volumeOf(grain);
    isTaken[grain] = true;
  };
  std::vector<double> crowding(balls_.size());
  for (int i = 0; i < count_; ++i) {
    crowding[i] = meanOverlap(i);
  }
  std::vector<bool> isPeak(balls_.size(), true);
  for (const auto [first, second] : pairs_) {
    isPeak[crowding[first] < crowding[second] ? first : second] = false;
  }
  for (const auto& [grain, barrier] : barriers_) {
    if (barrier.signedDistance(balls_[grain].centre) < (1 - misfitOverlap) * balls_[grain].radius) {
      take(grain);
    }
  }
  std::vector<std::pair<double, int>> peaks;
  for (int i = 0; i < count_; ++i) {
    if (isPeak[i]) {
      peaks.emplace_back(-crowding[i], i);
    }
  }
  std::sort(peaks.begin(), peaks.end());
  for (const auto& [negated, grain] : peaks) {
    if (budget < share * volumeOf(grain)) {
      break;
    }
    take(grain);
  }
  int kept = 0;
  for (int i = 0; i < count_; ++i) {
    balls_[kept] = balls_[i];
    velocities_[kept] = velocities_[i];
    kept += isTaken[i] ? 0 : 1;
  }
  count_ = kept;
}

void Relaxation::expand(double factor) {
  for (Ball& ball : balls_) {
    ball.centre *= factor;
  }
}

}  // namespace pm::dem
