#pragma once

#include "Core/Seeding/Occupancy.h"
#include "Core/Seeding/Sampler.h"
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

/// The particles of a body that is copied.
struct Prototype {
  Points offsets;  ///< From the centre of mass.
  /// The radius of the room that a particle of a copy takes.
  std::function<double(int particle, int copy)> roomOf;
  std::function<double(int copy)> scaleOf = [](int /*copy*/) { return 1.0; };
  double mass = 0;  ///< At a scale of 1. Only a MassRate needs it.

  int size() const { return static_cast<int>(offsets.size()); }
};

/// Finds random places for the copies of one body, as they fall due. All ranks find the same.
class Inserter {
 public:
  /// It refers to the model.
  Inserter(const Model& model, int body, Prototype prototype);

  int body() const { return body_; }
  int inserted() const { return state_.inserted; }

  /// The copies that are due by `time` and not yet in the run. Once place() has found that they
  /// only have to let the last ones move on, they do not count at that time.
  int waiting(double time) const;
  /// Copies in a unit of time, on average; 0 for all at once.
  double meanRate() const;

  /// Takes so many copies as inserted by an earlier run. The rest fall due as if they were all.
  void skip(int copies) { skipped_ = state_.inserted = copies; }

  /// For a body whose copies are late.
  std::string warningOfWait() const;

  /// Comes before the rest, whenever copies are to be placed.
  void beginAt(double time);

  bool couldTouch(const Ball& ball) const {
    return reach_.exteriorDistance(ball.centre) <= ball.radius;
  }
  const Box& reach() const { return reach_; }
  /// An empty Occupancy for all such balls.
  Occupancy emptyRoom() const { return {reach_, usualDiameter_, largestDiameter_}; }

  using BallTest = std::function<bool(const Ball&)>;
  /// A place for the next copy, which it adds to `room`; none if there seems to be no room.
  std::optional<Placement> place(Occupancy& room, const BallTest& cutsWall);

  Vector3 positionOf(int particle, int copy, const Placement& placement) const {
    return placement.centre +
           prototype_.scaleOf(copy) * (placement.turn * prototype_.offsets[particle]);
  }

  void transferState(const Archive& archive);

 private:
  struct State {
    Random random;
    int inserted;
    double lastTime = 0;   ///< Of beginAt().
    double pausedAt = -1;  ///< See waiting().
  };

  void measureCopies();
  bool passesFlatRegion(const Vector3& velocity) const;
  bool hasRate() const { return insertion_.rate > 0 || insertion_.massRate > 0; }
  double dueTime(int copy) const;

  Vector3 drawInRegion();
  template <class Test>
  bool anyBall(int copy, const Placement& placement, const Test& test) const;
  void occupy(Occupancy& room, int copy, const Placement& placement) const;
  bool crossesWall(int copy, const Vector3& from, const Vector3& way,
                   const BallTest& cutsWall) const;
  std::optional<Placement> findPlace(int copy, const BallTest& isTaken, const BallTest& cutsWall);
  bool planBatch(int count, const Occupancy& room, const BallTest& cutsWall);
  void planNext(const Occupancy& room, const BallTest& cutsWall);

  Prototype prototype_;
  const Insertion& insertion_;
  int body_;
  int dimension_;
  bool hasWalls_;
  std::optional<VolumeSampler> volume_;
  std::optional<SurfaceSampler> surface_;
  std::vector<double> massesBefore_;  ///< With a MassRate: of all copies before each, and of all.

  /// Of the particles' rooms, and of a whole copy at a scale of 1.
  double usualDiameter_ = 0;
  double largestDiameter_ = 0;
  double extent_ = 0;
  Box regionReach_;

  Vector3 inletVelocity_ = Vector3::Zero();  ///< 0 unless copies pass through the region.
  double clearingTime_ = 0;                  ///< In which copies move out of the way of the next.
  bool placesLargestFirst_ = false;

  /// These four hold from one beginAt() to the next.
  Box reach_;
  double longestFlight_ = 0;
  int largestBatch_ = 0;
  std::vector<Placement> planned_;  ///< The next copy's is the last.

  int skipped_ = 0;
  State state_;
};

}  // namespace pm
