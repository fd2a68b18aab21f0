#pragma once

#include "Core/Math/Random.h"
#include "Core/Seeding/Ball.h"
#include "Core/State/Archive.h"

namespace pm {

/// Where a copy goes: its centre of mass, and its turn about that.
struct Placement {
  Vector3 centre;
  Matrix3 turn;

  template <class Visit>
  void forColumns(Visit& visit) {
    visit("Centre", centre);
    visit("Turn", turn);
  }
};

/// The balls that take up room in some region, for tests of overlap.
class Occupancy {
 public:
  Occupancy(const Box& region, double cellSize) : region_(region), cellSize_(cellSize) {}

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
  std::vector<Ball> balls_;
  std::vector<int> large_;  ///< Those that would cover too many cells.
  std::vector<int> heads_ = std::vector<int>(1024, -1);
  std::vector<Link> links_;
};

/// The particles of a body that is copied.
struct Prototype {
  Points offsets;  ///< From the centre of mass.
  /// The radius of the room that a particle of a copy takes.
  std::function<double(int particle, int copy)> roomOf;
  std::function<double(int copy)> scaleOf = [](int /*copy*/) { return 1.0; };

  int size() const { return static_cast<int>(offsets.size()); }
};

/// Finds random places for the copies of one body, as they fall due. All ranks find the same.
class Inserter {
 public:
  /// It refers to the model.
  Inserter(const Model& model, int body, Prototype prototype);

  int body() const { return body_; }
  int inserted() const { return state_.inserted; }

  /// The copies that are due by `time` and not yet in the run.
  int waiting(double time) const;

  /// Takes so many copies as inserted by an earlier run. The rest fall due as if they were all.
  void skip(int copies) { skipped_ = state_.inserted = copies; }

  /// For a body whose copies are late.
  std::string warningOfWait() const;

  bool couldTouch(const Ball& ball) const {
    return reach_.exteriorDistance(ball.centre) <= ball.radius;
  }
  const Box& reach() const { return reach_; }
  /// An empty Occupancy for all such balls.
  Occupancy emptyRoom() const { return {reach_, cellSize_}; }

  /// A place for the next copy, which it adds to `room`; none if there seems to be no room.
  std::optional<Placement> place(Occupancy& room, const std::function<bool(const Ball&)>& cutsWall);

  Vector3 positionOf(int particle, int copy, const Placement& placement) const {
    return placement.centre +
           prototype_.scaleOf(copy) * (placement.turn * prototype_.offsets[particle]);
  }

  void transferState(const Archive& archive);

 private:
  struct State {
    Random random;
    int inserted;
  };

  Prototype prototype_;
  const Insertion& insertion_;
  int body_;
  int dimension_;
  Box reach_;
  double cellSize_ = 0;
  int skipped_ = 0;
  State state_;
};

}  // namespace pm
