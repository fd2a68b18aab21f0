#include "Core/Seeding/Occupancy.h"

#include "Core/Math/RowHash.h"

namespace pm {
namespace {

constexpr double largeInCells = 3;
constexpr double mostCellsAcross = 12;

}  // namespace

Occupancy::Occupancy(const Box& region, double usualDiameter, double largestDiameter)
    : region_(region),
      cellSize_(std::clamp(2 * usualDiameter, largestDiameter / mostCellsAcross, largestDiameter)),
      largeRadius_(std::max(largeInCells * cellSize_, largestDiameter)) {}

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
  if (balls_[ball].radius > largeRadius_) {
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

}  // namespace pm
