#pragma once

#include "Core/MPM/Constraints.h"
#include "Core/MPM/Contact/RigidBodies.h"
#include "Core/MPM/Particles/CompactParticles.h"
#include "Core/MPM/Particles/OwnerGather.h"
#include "Core/MPM/Particles/Pieces.h"

namespace pm::mpm {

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
};

/// What particles must share to be stepped in one run.
struct Kind {
  int body;
  std::vector<int> fieldLoads;  ///< The model's loads that act on their mass.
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
    return pieceOf(field) == commonPiece ? -1 : globalIds.bodyOf(leaderOf(pieceOf(field)));
  }

  bool canBreak() const { return canBreak_; }

  /// By slot, the fields that the pieces now call for; empty if no more particles have broken.
  std::vector<int> fieldsAfterBreaks(int threads);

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
  std::vector<std::vector<Facet>> wallFacets;  ///< By wall, as the grid meets them.
  ParticleStore store;
  PartLinks partLinks;
  std::vector<std::string> warnings;

 private:
  std::vector<int> assignKinds(const Model& model, const SeededPoints& seededPoints,
                               const Selector& selector);
  /// In cells.
  Eigen::Matrix3Xd displacementsAtStart(const Model& model, const SeededPoints& seededPoints,
                                        int threads) const;
  void chooseSchemes(const SeededPoints& seededPoints, const Settings& settings);
  void setMotion(const Body& body, const SeededBody& seeded, int firstSlot);
  void resume(const Start& earlier, const SeededPoints& seededPoints, int body);
  void requireSameUnits(const Archive& archive) const;
  void readRuns(const Archive& archive);
  void fetchVaryingConstants();
  std::ptrdiff_t countBroken() const;
  std::vector<int> currentPieces(const OwnerGather& home) const;
  Eigen::MatrixXd fragmentNumbers(const OwnerGather& home, const std::vector<int>& own) const;
  ParticleState stateOf(const Model& model, const ParticleFacts& facts,
                        const OwnerGather::Location& location) const;

  /// By body, a column for each particle that was seeded here: the constants that have rows.
  std::vector<Eigen::MatrixXf> varying_;
  bool isAffine_;
  bool canBreak_ = false;
  Linkage linkage_;  ///< Kept only if something can break.
  std::ptrdiff_t brokenCount_ = 0;
};

}  // namespace pm::mpm
