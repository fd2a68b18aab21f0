#pragma once

#include "Core/Seeding/Ball.h"

namespace pm {

/// The balls that take up room in some region, for tests of overlap.
class Occupancy {
 public:
  /// For balls whose diameters are mostly near the first, and seldom above the second.
  Occupancy(const Box& region, double usualDiameter, double largestDiameter);

  void add(const Ball& ball);
  bool overlaps(const Ball& ball) const;

 private:
  struct Link {
    int ball;
    int next;
  };

  template <class Visit>
  bool anyBucket(const Ball& ball, const Visit& visit) const;
  void link(int ball);

  Box region_;
  double cellSize_;
  double largeRadius_;
  std::vector<Ball> balls_;
  std::vector<int> large_;  ///< Those that would cover too many cells.
  std::vector<int> heads_ = std::vector<int>(1024, -1);
  std::vector<Link> links_;
};

}  // namespace pm
