#pragma once

#include "Core/MPM/Inflow/Outlets.h"
#include "Core/MPM/Scene.h"
#include "Core/Stepping/Integrator.h"

namespace pm::mpm {

/// Lets a scene's copies and streams enter as they fall due, and takes out what touches an outlet.
/// Either needs a sort, and so a step whose gather is not fused with the next scatter.
class Throughflow {
 public:
  /// It refers to the integrator and the scene. While ground is settled, nothing enters or leaves.
  Throughflow(Integrator& integrator, const Settings& settings, Scene& scene);

  /// Takes out the prototypes of copies, and brings the scene to time 0.
  void begin(int threads);

  /// In cells: of all that may enter, and of the outlets.
  double topSpeed() const { return std::max(entrySpeed_, outlets_.topSpeed()); }

  /// Moves the inlets in this step, in which particles are no faster than `speed`. Returns whether
  /// apply() must follow it.
  bool plan(const Stride& stride, double speed);
  void apply(const Stride& stride, int threads);

  /// Adds its columns to History, and its state for a Start. Warns of a stream without room.
  void describe(double time, Frame& frame) const;
  void transferState(const Archive& archive);

 private:
  bool isTimeForCopies(const Stride& stride) const;
  void update(double time, bool insertsCopies, int threads);
  bool drain(std::vector<int>& fields, int threads);
  void advanceStreams(double time, std::vector<Newcomer>& newcomers);
  bool setFree(std::vector<int>& fields) const;
  void insertCopies(Inflow::Copies& copies, double time, std::vector<Newcomer>& newcomers);
  std::vector<Ball> ballsNear(const Inserter& inserter) const;
  double particleCount() const;

  Integrator& integrator_;
  Scene& scene_;
  const Ranks& ranks_;
  bool isShut_;
  double memory_;
  Outlets outlets_;
  std::vector<WallMesh> walls_;  ///< Only if there are copies.
  double entrySpeed_ = 0;
  double travel_ = 0;   ///< In cells, since the outlets were last looked at.
  double removed_ = 0;  ///< These two on this rank.
  double removedMass_ = 0;
};

}  // namespace pm::mpm
