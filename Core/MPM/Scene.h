#pragma once

#include "Core/MPM/Constraints.h"
#include "Core/MPM/Pieces.h"
#include "Core/MPM/RigidBodies.h"
#include "Core/MPM/Roster.h"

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
};

/// What particles must share to be stepped in one run.
struct Kind {
  int body;
  std::vector<int> fieldLoads;  ///< The model's loads that act on their mass.
};

/// A model as material points in motion.
struct Scene {
  Scene(const Model& model, const Cloud& cloud, const Settings& settings);

  const Substance& substanceOf(const Run& run) const { return substances[kinds[run.kind].body]; }

  /// The body of the piece's first particle, or −1 for the common piece.
  int bodyOfField(int field) const {
    return pieceOf(field) == commonPiece ? -1 : roster.bodyOf(leaderOf(pieceOf(field)));
  }

  bool canBreak() const { return !links_.empty(); }

  /// By slot, the fields that the pieces now call for; empty if no more particles have broken.
  std::vector<int> fieldsAfterBreaks();

  /// The particles' arrays and totals.
  Frame describe(const Model& model, int threads) const;

  void transferState(Archive& archive, int threads);

  Space space;
  Roster roster;
  std::vector<Substance> substances;  ///< By body.
  std::vector<Kind> kinds;
  Constraints constraints;
  RigidBodies rigidBodies;
  ParticleStore store;
  std::vector<std::string> warnings;

 private:
  std::vector<int> assignKinds(const Model& model, const Cloud& cloud, const Selector& selector);
  void setMotion(const Body& body, const SeededBody& seeded, int firstId);
  void resume(const Start& earlier, const Cloud& cloud, int body);
  std::vector<bool> findBroken() const;
  std::vector<int> currentPieces(const std::vector<bool>& isBroken) const;
  ParticleState stateOf(const Model& model, const ParticleFacts& facts, int id) const;

  bool isAffine_;
  std::vector<Links> links_;  ///< Kept only if something can break.
  std::ptrdiff_t brokenCount_ = 0;
};

}  // namespace pm::mpm
