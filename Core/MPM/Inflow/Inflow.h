#pragma once

#include "Core/MPM/Inflow/Inlet.h"
#include "Core/Seeding/Inserter.h"
#include "Core/Stepping/Frame.h"

namespace pm::mpm {

/// Throws for copies and streams that MPM cannot run.
void checkInflow(const Model& model, const std::vector<Seed>& seeds);

/// The radius of balls about a body's particles that leave no gap in it.
double roomOf(const SeededBody& body, int dimension);

/// The copies and streams of a scene, and how much of each has entered; the same on all ranks.
///
/// A particle that enters takes after a seeded one, its prototype. Its id follows those of the
/// seeded ones, and tells all else: first come the copies, body by body, and then the particles of
/// the streams in turn. So a stream needs no end, and what has left the run takes no memory.
class Inflow {
 public:
  struct Copies {
    Inserter inserter;
    int firstId;
    int size;
    double mass;  ///< Of one.
    /// Those of the body's particles, if an array gives them; else empty.
    Eigen::Matrix3Xd velocities;
    std::vector<Placement> placements;
  };
  struct Stream {
    Inlet inlet;
    int firstId;
    int layers;  ///< That have entered.

    bool hasEnded() const { return layers >= inlet.lastLayer(); }
    /// Of the material in the inlet.
    int piece() const;
  };

  Inflow() = default;
  /// It refers to the model, and takes the counts from its Start.
  Inflow(const Model& model, const SeededPoints& seededPoints);

  /// For ids beyond the seeded ones.
  struct Origin {
    int body;
    int particle;  ///< The prototype's number in that body.
    int batch;     ///< The copy, or the layer.
    Vector3 restPosition;
  };
  bool hasEntered(int id) const;
  int bodyOf(int id) const;
  Origin originOf(int id) const;
  /// No particle so far has a higher id.
  int endId() const;

  int idOf(const Stream& stream, int layer, int lane) const;
  /// Null unless the body has one.
  const Stream* streamOf(int body) const;
  const Copies* copiesOf(int body) const;

  /// Throws if so many layers would use up the ids.
  void requireIdsFor(const Stream& stream, double layers) const;

  /// For a frame: what a Start needs beside the particles.
  StateTable stateAt(double time) const;
  /// Whether the frame is of a run that particles could enter or leave.
  static bool wasIn(const Start& earlier);
  void transferState(const Archive& archive);

  std::vector<Copies> copies;
  std::vector<Stream> streams;

 private:
  void resume(const Model& model);
  static void placeAsIn(const Start& earlier, Copies& own, int dimension);
  const Copies& copiesWith(int id) const;

  int firstId_ = 0;
  int firstOfStreams_ = 0;
  int bodyCount_ = 0;
};

}  // namespace pm::mpm
