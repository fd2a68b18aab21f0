#pragma once

#include "Core/MPM/Constraints.h"
#include "Core/MPM/Contact/RigidBodies.h"
#include "Core/MPM/Inflow/Inflow.h"
#include "Core/MPM/Particles/CompactParticles.h"
#include "Core/MPM/Particles/Folds.h"
#include "Core/MPM/Particles/OwnerGather.h"
#include "Core/MPM/Particles/Pieces.h"

namespace pm::mpm {

/// While seeding, or with one frame of output.
constexpr double peakBytesPerParticle = 560;

/// What the particles of one body share.
struct Substance {
  const MaterialLaw* law;
  std::vector<Constant> constants;  ///< These two are as in RunTask.
  float bulkiness;
  double friction;
  int group;
  bool takesPressure;
  bool leansOnWalls;
  std::vector<materials::Knot> knots;
  float flipShare;  ///< These two are as in RunTask.
  float fillPerMass;
  double room;  ///< See roomOf.
};

/// What particles must share to be stepped in one run.
struct Kind {
  int body;
  std::vector<int> fieldLoads;  ///< The model's loads that act on their mass.
};

/// A particle of a copy or a stream, as it enters.
struct Newcomer {
  int id;
  Vector3 displacement;
  Vector3 velocity;
  Vector3 spin;
};

/// A model as material points in motion.
struct Scene {
  /// Unless `states` is empty, the laws start from those; see lawStates.
  Scene(const Model& model, const SeededPoints& seededPoints, const Settings& settings, int threads,
        const Eigen::MatrixXf& states = {});

  /// A column for each particle that was seeded here; 0 for those that other ranks own.
  Eigen::MatrixXf lawStates(int threads) const;

  /// Whether any particle in that piece keeps some of its own velocity.
  bool usesFlip(int group) const;

  const Substance& substanceOf(const Run& run) const { return substances[kinds[run.kind].body]; }

  /// The body of the piece's first particle, or −1 for the common piece.
  int bodyOfField(int field) const {
    return pieceOf(field) == commonPiece ? -1 : bodyOf(leaderOf(pieceOf(field)));
  }
  int bodyOf(int id) const {
    return id < globalIds.total() ? globalIds.bodyOf(id) : inflow.bodyOf(id);
  }

  /// Whether particles can enter or leave, or have left before its Start.
  bool isOpen() const { return isOpen_; }
  /// These two add particles of the inflow to the store, after which a sort must follow.
  void add(const std::vector<Newcomer>& newcomers);
  void resumeEntered(const Model& model, int threads);
  /// That of the inlet, until the particle has left it.
  int pieceOfStreamed(const Inflow::Stream& stream, int id) const;

  bool canBreak() const { return canBreak_; }

  /// By slot, the fields that the pieces now call for; empty if no more particles have broken.
  std::vector<int> fieldsAfterBreaks(int threads);

  /// Gives the solids the parts that their folds now call for. A sort must follow.
  void divideAtFolds(int threads);

  /// Sorts the store, and moves the ranks' borders if their work has grown uneven.
  void sort(int threads, const std::vector<int>& fields);

  /// The particles' arrays and totals.
  Frame describe(const Model& model, int threads) const;

  void transferState(const Archive& archive, int threads);

  Space space;
  GlobalIds globalIds;
  CompactParticles particles;
  Partition partition;                ///< Of blocks.
  std::vector<Substance> substances;  ///< By body.
  std::vector<Kind> kinds;
  Constraints constraints;
  RigidBodies rigidBodies;
  Inflow inflow;
  std::vector<std::vector<Facet>> wallFacets;  ///< By wall, as the grid meets them.
  ParticleStore store;
  PartLinks partLinks;
  std::vector<std::string> warnings;

 private:
  std::vector<int> assignKinds(const Model& model, const SeededPoints& seededPoints,
                               const Selector& selector);
  void requireFitOf(const Model& model, const SeededPoints& seededPoints);
  /// Of these particles in the model's Start.
  Eigen::Matrix3Xd displacementsAtStart(const Model& model, const std::vector<int>& ids,
                                        const std::function<ParticleFacts(int)>& factsAt,
                                        int threads) const;
  void notePrototypes(const Model& model, const std::vector<int>& kindOf,
                      const std::vector<int>& pieces, const Parts& parts);
  void chooseSchemes(const SeededPoints& seededPoints, const Settings& settings);
  void setMotion(const Body& body, const SeededBody& seeded, int firstSlot);
  void setMotion(int slot, const Vector3& velocity, const Vector3& spin, double mass);
  void resume(const Model& model, int body, const std::vector<int>& ids, int firstSlot);
  /// Of a particle that has entered.
  ParticleFacts factsOf(const Inflow::Origin& origin) const;
  void setVaryingConstants(int slot, const Inflow::Origin& origin);
  void splitBrokenCopies(std::vector<int>& piecesOfSlots) const;
  void requireSameUnits(const Archive& archive) const;
  void readRuns(const Archive& archive);
  void fetchVaryingConstants();
  std::ptrdiff_t countBroken() const;
  std::vector<int> currentPieces(const OwnerGather& home) const;
  struct Shown;
  Eigen::MatrixXd fragmentNumbers(const Shown& shown) const;
  ParticleState stateOf(const Model& model, const ParticleFacts& facts,
                        const OwnerGather::Location& location) const;

  /// By body, a column for each particle that was seeded here: the constants that have rows.
  std::vector<Eigen::MatrixXf> varying_;
  /// By body and particle, if it has copies or a stream: how those that take after it start.
  struct Heritage {
    int kind;
    int piece;
    int label;
  };
  std::vector<std::vector<Heritage>> heritages_;
  Folds folds_;
  bool isOpen_ = false;
  bool isAffine_;
  bool canBreak_ = false;
  Linkage linkage_;  ///< Kept only if something can break.
  std::ptrdiff_t brokenCount_ = 0;
};

}  // namespace pm::mpm
