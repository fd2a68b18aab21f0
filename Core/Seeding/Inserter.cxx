#include "Core/Seeding/Inserter.h"

#include <numeric>

#include "Core/Model/Error.h"

namespace pm {
namespace {

constexpr int triesForCopy = 200;
// In diameters of the largest copy: how far copies move to make room for the next, and so how far
// past an inlet one may appear that has waited for them.
constexpr double clearingWay = 3;
// Random places fill no more of a region than this.
constexpr double densestBatch = 0.5;

}  // namespace

Inserter::Inserter(const Model& model, int body, Prototype prototype)
    : prototype_(std::move(prototype)),
      insertion_(model.bodies[body].insertion),
      body_(body),
      dimension_(model.dimension),
      hasWalls_(!model.walls.empty()),
      state_{Random(insertion_.seed, body, Random::Places), 0} {
  about(text("Body ", body, ": InsertionGeometry"), [&] {
    if (insertion_.isSurface) {
      surface_.emplace(insertion_.facets);
    } else if (!insertion_.facets.empty()) {
      volume_.emplace(Solid({insertion_.facets, {}}, dimension_));
    }
  });
  measureCopies();
  const Vector3 inSpace(1, 1, dimension_ - 2);
  const Vector3 middle = insertion_.placement.translation().cwiseProduct(inSpace);
  const Vector3 half = insertion_.placement.linear().cwiseAbs().rowwise().sum().array() + extent_;
  reach_ = regionReach_ =
      Box(middle - half.cwiseProduct(inSpace), middle + half.cwiseProduct(inSpace));

  const Body& given = model.bodies[body];
  const Vector3 velocity = given.fields.count("Velocity") == 0 ? given.velocity : Vector3::Zero();
  const bool isInlet = hasRate() && (surface_ || insertion_.massRate > 0 ||
                                     (!volume_ && passesFlatRegion(velocity)));
  if (isInlet) {
    inletVelocity_ = velocity;
  }
  // Plain copies in a Box or Sphere take their places in turn, as stored runs have it.
  if (isInlet || insertion_.mass > 0 || !insertion_.facets.empty() ||
      !given.material.sizeDistribution.empty()) {
    placesLargestFirst_ = usualDiameter_ < largestDiameter_;
    const double way = clearingWay * 2 * extent_;
    const double speeds =
        velocity.norm() + std::sqrt(velocity.squaredNorm() + 2 * model.gravity.norm() * way);
    clearingTime_ = hasRate() && speeds > 0 ? 2 * way / speeds : 0;
  }
}

void Inserter::measureCopies() {
  for (int i = 0; i < prototype_.size(); ++i) {
    const double radius = prototype_.roomOf(i, 0) / prototype_.scaleOf(0);
    largestDiameter_ = std::max(largestDiameter_, 2 * radius);
    extent_ = std::max(extent_, prototype_.offsets[i].norm() + radius);
  }
  double scales = 0;
  massesBefore_ = {0};
  for (int copy = 0; copy < insertion_.copies; ++copy) {
    scales += prototype_.scaleOf(copy);
    if (insertion_.massRate > 0) {
      massesBefore_.push_back(massesBefore_.back() +
                              prototype_.mass * std::pow(prototype_.scaleOf(copy), dimension_));
    }
  }
  usualDiameter_ = largestDiameter_ * (scales / insertion_.copies);
}

// Whether some of the velocity is at right angles to all sides of the region.
bool Inserter::passesFlatRegion(const Vector3& velocity) const {
  Matrix3 sides = insertion_.placement.linear();
  sides.row(2) *= dimension_ - 2;
  const double least = 1e-6 * sides.norm();
  Vector3 across = velocity;
  for (int axis = 0; axis < 3; ++axis) {
    if (sides.col(axis).norm() > least) {
      const Vector3 along = sides.col(axis).normalized();
      across -= along * along.dot(across);
      sides -= (along * (along.transpose() * sides)).eval();
    }
  }
  return across.norm() > 1e-6 * velocity.norm();
}

// In a run that goes on from a frame, the last copy skipped stands for the one due at the start.
double Inserter::dueTime(int copy) const {
  const int first = std::max(skipped_ - 1, 0);
  return insertion_.start +
         (insertion_.massRate > 0
              ? (massesBefore_[copy] - massesBefore_[first]) / insertion_.massRate
          : insertion_.rate > 0 ? (copy - first) / insertion_.rate
                                : 0);
}

int Inserter::waiting(double time) const {
  // The slack lets a copy that is due at the time of a frame be in that frame.
  const double elapsed = time * (1 + 1e-12) - insertion_.start;
  if (elapsed < 0 || time == state_.pausedAt) {
    return 0;
  }
  const int first = std::max(skipped_ - 1, 0);
  double due = insertion_.rate > 0 ? std::floor(elapsed * insertion_.rate) + 1 + first : HUGE_VAL;
  if (insertion_.massRate > 0) {
    const double fed = massesBefore_[first] + elapsed * insertion_.massRate;
    due = static_cast<double>(std::upper_bound(massesBefore_.begin(), massesBefore_.end(), fed) -
                              massesBefore_.begin());
  }
  return static_cast<int>(std::min<double>(due, insertion_.copies)) - state_.inserted;
}

double Inserter::meanRate() const {
  return insertion_.massRate > 0 ? insertion_.massRate * insertion_.copies / massesBefore_.back()
                                 : insertion_.rate;
}

std::string Inserter::warningOfWait() const {
  return text(
      "Body ", body_, " finds no room for a copy in its ",
      insertion_.facets.empty() ? "InsertionRegion" : "InsertionGeometry",
      ", and waits; Waiting in History counts the copies that are late. Enlarge the region, ",
      surface_ || insertion_.massRate > 0 ? "raise InitialVelocity, " : "", "or lower ",
      insertion_.massRate > 0 ? "MassRate." : "InsertionRate.");
}

void Inserter::transferState(const Archive& archive) {
  const Table table = archive.shared("Inserter" + std::to_string(body_));
  table("Inserted", state_.inserted);
  std::string random = state_.random.state();
  table("Random", random);
  if (clearingTime_ > 0) {
    table("LastTime", state_.lastTime, 0);
    table("PausedAt", state_.pausedAt, -1);
  }
  requireWithin(state_.inserted, insertion_.copies + 1);
  requireFit(state_.random.setState(random));
}

void Inserter::beginAt(double time) {
  longestFlight_ = std::max(
      std::min(time - dueTime(state_.inserted), time - state_.lastTime + clearingTime_), 0.0);
  state_.lastTime = time;
  reach_ = regionReach_.merged(regionReach_.translated(longestFlight_ * inletVelocity_));
  largestBatch_ = placesLargestFirst_ ? insertion_.copies : 1;
  planned_.clear();
}

Vector3 Inserter::drawInRegion() {
  Random& random = state_.random;
  Vector3 place = surface_  ? surface_->draw(random)
                  : volume_ ? volume_->draw(random)
                            : insertion_.placement * (insertion_.isRound ? random.inBall(dimension_)
                                                                         : random.inCube());
  place.z() *= dimension_ - 2;
  return place;
}

template <class Test>
bool Inserter::anyBall(int copy, const Placement& placement, const Test& test) const {
  for (int i = 0; i < prototype_.size(); ++i) {
    if (test(Ball{positionOf(i, copy, placement), prototype_.roomOf(i, copy)})) {
      return true;
    }
  }
  return false;
}

void Inserter::occupy(Occupancy& room, int copy, const Placement& placement) const {
  for (int i = 0; i < prototype_.size(); ++i) {
    room.add({positionOf(i, copy, placement), prototype_.roomOf(i, copy)});
  }
}

bool Inserter::crossesWall(int copy, const Vector3& from, const Vector3& way,
                           const BallTest& cutsWall) const {
  constexpr double mostSteps = 256;
  const double radius =
      std::max(prototype_.scaleOf(copy) * largestDiameter_ / 2, way.norm() / mostSteps);
  const int steps = hasWalls_ ? static_cast<int>(std::ceil(way.norm() / radius)) : 0;
  for (int step = 0; step < steps; ++step) {
    if (cutsWall({from + way * step / steps, radius})) {
      return true;
    }
  }
  return false;
}

// Past an inlet a copy has gone on since it fell due, so a stream is even however seldom it is fed.
// If that place is taken, the copy has passed the inlet later.
std::optional<Placement> Inserter::findPlace(int copy, const BallTest& isTaken,
                                             const BallTest& cutsWall) {
  const double late = std::max(state_.lastTime - dueTime(copy), 0.0);
  for (int attempt = 0; attempt < triesForCopy; ++attempt) {
    const Vector3 entrance = drawInRegion();
    Placement placement{entrance, Matrix3::Identity()};
    if (!inletVelocity_.isZero(0)) {
      const bool isOnTime = late <= longestFlight_ && attempt < triesForCopy / 2;
      placement.centre +=
          inletVelocity_ *
          (isOnTime ? late : state_.random.between(0, std::min(late, longestFlight_)));
    }
    if (insertion_.turns && prototype_.size() > 1) {
      placement.turn = state_.random.turn(dimension_).toRotationMatrix();
    }
    if (!anyBall(copy, placement, isTaken) && !anyBall(copy, placement, cutsWall) &&
        !crossesWall(copy, entrance, placement.centre - entrance, cutsWall)) {
      return placement;
    }
  }
  return std::nullopt;
}

// The largest go first, since a few small ones would leave them no gap.
bool Inserter::planBatch(int count, const Occupancy& room, const BallTest& cutsWall) {
  std::vector<int> copies(count);
  std::iota(copies.begin(), copies.end(), state_.inserted);
  std::stable_sort(copies.begin(), copies.end(),
                   [&](int a, int b) { return prototype_.scaleOf(a) > prototype_.scaleOf(b); });
  Occupancy batch = emptyRoom();
  const BallTest isTaken = [&](const Ball& ball) {
    return room.overlaps(ball) || batch.overlaps(ball);
  };
  planned_.resize(count);
  for (const int copy : copies) {
    const std::optional<Placement> placement = findPlace(copy, isTaken, cutsWall);
    if (!placement) {
      planned_.clear();
      return false;
    }
    occupy(batch, copy, *placement);
    planned_[state_.inserted + count - 1 - copy] = *placement;
  }
  return true;
}

// Copies enter in their order, so that none is passed over: a batch that does not fit is cut short.
void Inserter::planNext(const Occupancy& room, const BallTest& cutsWall) {
  const int most = std::min(largestBatch_, waiting(state_.lastTime));
  double space = densestBatch * reach_.sizes().head(dimension_).prod();
  int count = 0;
  for (; count < most && space > 0; ++count) {
    space -=
        ballVolume(prototype_.scaleOf(state_.inserted + count) * largestDiameter_ / 2, dimension_);
  }
  while (count > 0 && !planBatch(count, room, cutsWall)) {
    largestBatch_ = count = 2 * count / 3;
  }
}

std::optional<Placement> Inserter::place(Occupancy& room, const BallTest& cutsWall) {
  const int copy = state_.inserted;
  std::optional<Placement> placement;
  if (!placesLargestFirst_) {
    placement = findPlace(
        copy, [&](const Ball& ball) { return room.overlaps(ball); }, cutsWall);
  } else {
    // In a periodic cell, that test also meets the images of the copies placed since the plan.
    if (planned_.empty() || anyBall(copy, planned_.back(), cutsWall)) {
      planned_.clear();
      planNext(room, cutsWall);
    }
    if (!planned_.empty()) {
      placement = planned_.back();
      planned_.pop_back();
    }
  }
  if (placement) {
    occupy(room, copy, *placement);
    ++state_.inserted;
  } else if (clearingTime_ > 0 && state_.lastTime - dueTime(copy) < clearingTime_) {
    state_.pausedAt = state_.lastTime;
  }
  return placement;
}

}  // namespace pm
