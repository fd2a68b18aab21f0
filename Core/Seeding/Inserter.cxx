#include "Core/Seeding/Inserter.h"

#include "Core/Math/RowHash.h"
#include "Core/Model/Error.h"

namespace pm {
namespace {

constexpr int triesForCopy = 200;
constexpr double largeInCells = 3;

}  // namespace

template <class Visit>
bool Occupancy::anyBucket(const Ball& ball, const Visit& visit) const {
  using Cell = Eigen::Array<std::int64_t, 3, 1>;
  const auto cellAt = [&](double offset) {
    const Vector3 corner =
        (ball.centre.array() + offset).matrix().cwiseMax(region_.min()).cwiseMin(region_.max());
    return Cell(((corner - region_.min()) / cellSize_).array().min(1e18).cast<std::int64_t>());
  };
  const Cell low = cellAt(-ball.radius);
  const Cell high = cellAt(ball.radius);
  for (std::int64_t z = low.z(); z <= high.z(); ++z) {
    for (std::int64_t y = low.y(); y <= high.y(); ++y) {
      for (std::int64_t x = low.x(); x <= high.x(); ++x) {
        if (visit((rowHash(y, z) + x) & (heads_.size() - 1))) {
          return true;
        }
      }
    }
  }
  return false;
}

void Occupancy::link(int ball) {
  if (balls_[ball].radius > largeInCells * cellSize_) {
    large_.push_back(ball);
    return;
  }
  anyBucket(balls_[ball], [&](std::size_t bucket) {
    links_.push_back({ball, heads_[bucket]});
    heads_[bucket] = static_cast<int>(links_.size()) - 1;
    return false;
  });
}

void Occupancy::add(const Ball& ball) {
  if (balls_.size() > heads_.size()) {
    heads_.assign(4 * heads_.size(), -1);
    links_.clear();
    large_.clear();
    for (int known = 0; known < static_cast<int>(balls_.size()); ++known) {
      link(known);
    }
  }
  balls_.push_back(ball);
  link(static_cast<int>(balls_.size()) - 1);
}

bool Occupancy::overlaps(const Ball& ball) const {
  const auto meets = [&](int other) {
    const double range = ball.radius + balls_[other].radius;
    return (ball.centre - balls_[other].centre).squaredNorm() < range * range;
  };
  return std::any_of(large_.begin(), large_.end(), meets) ||
         anyBucket(ball, [&](std::size_t bucket) {
           int link = heads_[bucket];
           while (link >= 0 && !meets(links_[link].ball)) {
             link = links_[link].next;
           }
           return link >= 0;
         });
}

Inserter::Inserter(const Model& model, int body, Prototype prototype)
    : prototype_(std::move(prototype)),
      insertion_(model.bodies[body].insertion),
      body_(body),
      dimension_(model.dimension),
      state_{Random(insertion_.seed, body, Random::Places), 0} {
  double extent = 0;
  for (int i = 0; i < prototype_.size(); ++i) {
    const double radius = prototype_.roomOf(i, 0) / prototype_.scaleOf(0);
    cellSize_ = std::max(cellSize_, 2 * radius);
    extent = std::max(extent, prototype_.offsets[i].norm() + radius);
  }
  const Vector3 inSpace(1, 1, dimension_ - 2);
  const Vector3 middle = insertion_.placement.translation().cwiseProduct(inSpace);
  const Vector3 half = insertion_.placement.linear().cwiseAbs().rowwise().sum().array() + extent;
  reach_ = Box(middle - half.cwiseProduct(inSpace), middle + half.cwiseProduct(inSpace));
}

int Inserter::waiting(double time) const {
  // The slack lets a copy that is due at the time of a frame be in that frame.
  const double elapsed = time * (1 + 1e-12) - insertion_.start;
  const double due = insertion_.rate > 0 ? std::floor(elapsed * insertion_.rate) + 1 : HUGE_VAL;
  // In a run that goes on from a frame, the last copy skipped stands for the one due at the start.
  const double total = std::min<double>(due + std::max(skipped_ - 1, 0), insertion_.copies);
  return elapsed < 0 ? 0 : static_cast<int>(total) - state_.inserted;
}

std::string Inserter::warningOfWait() const {
  return text("Body ", body_, " finds no room for a copy in its InsertionRegion, and waits; ",
              "Waiting in History counts the copies that are late. Enlarge the region, or lower ",
              "InsertionRate.");
}

void Inserter::transferState(const Archive& archive) {
  const Table table = archive.shared("Inserter" + std::to_string(body_));
  table("Inserted", state_.inserted);
  std::string random = state_.random.state();
  table("Random", random);
  requireWithin(state_.inserted, insertion_.copies + 1);
  requireFit(state_.random.setState(random));
}

std::optional<Placement> Inserter::place(Occupancy& room,
                                         const std::function<bool(const Ball&)>& cutsWall) {
  const int copy = state_.inserted;
  Random& random = state_.random;
  for (int attempt = 0; attempt < triesForCopy; ++attempt) {
    Placement placement{
        insertion_.placement * (insertion_.isRound ? random.inBall(dimension_) : random.inCube()),
        Matrix3::Identity()};
    placement.centre.z() *= dimension_ - 2;
    if (insertion_.turns && prototype_.size() > 1) {
      placement.turn = random.turn(dimension_).toRotationMatrix();
    }
    const auto anyBall = [&](const auto& test) {
      for (int i = 0; i < prototype_.size(); ++i) {
        if (test(Ball{positionOf(i, copy, placement), prototype_.roomOf(i, copy)})) {
          return true;
        }
      }
      return false;
    };
    if (!anyBall([&](const Ball& ball) { return room.overlaps(ball); }) && !anyBall(cutsWall)) {
      for (int i = 0; i < prototype_.size(); ++i) {
        room.add({positionOf(i, copy, placement), prototype_.roomOf(i, copy)});
      }
      ++state_.inserted;
      return placement;
    }
  }
  return std::nullopt;
}

}  // namespace pm
