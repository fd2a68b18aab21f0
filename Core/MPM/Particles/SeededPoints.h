#pragma once

#include "Core/MPM/Grid/Space.h"
#include "Core/MPM/Materials.h"
#include "Core/MPM/Particles/Parts.h"
#include "Core/MPM/Solver.h"
#include "Core/Parallel/GlobalIds.h"

namespace pm::mpm {

/// Particles first … first + count − 1 are joined to other … other + count − 1, each to each.
struct Links {
  int first;
  int other;
  int count;

  template <class Visit>
  void forColumns(Visit& visit) {
    visit("First", first);
    visit("Other", other);
    visit("Count", count);
  }
};

/// What holds the particles of solids together.
struct Linkage {
  std::vector<Links> links;      ///< Between neighbours that no gap parts, and across glued seams.
  std::vector<int> wholeBodies;  ///< Bare points that are one piece, however they lie.
  Halo halo;

  /// Calls visit(index, other index).
  template <class Visit>
  void forLinks(const Visit& visit) const {
    for (const Links& some : links) {
      for (int i = 0; i < some.count; ++i) {
        visit(some.first + i, some.other + i);
      }
    }
  }
};

inline bool isOn(Choice choice, const Seed& seed) {
  return choice == Choice::Automatic ? !seed.isScattered : choice == Choice::On;
}

/// This rank's share of a model's bodies as material points, at rest.
struct SeededPoints {
  /// `bytesPerParticle` limits the resolution.
  SeededPoints(const Model& model, const Settings& settings, double bytesPerParticle, int threads);

  /// Of a body's particles, as columns: the constants of its law, and last the mobility.
  Eigen::MatrixXd constantsOf(int body, bool staysElastic = false) const;

  Space space;
  std::vector<Seed> seeds;
  std::vector<SeededBody> bodies;
  std::vector<const MaterialLaw*> laws;
  GlobalIds globalIds;
  Particles particles;
  Points shifts;  ///< Of each particle to its side of the walls; empty if all are there.
  Linkage linkage;

  /// By body: the piece that it starts in, before any is found to be in several.
  std::vector<int> groups;
  Parts parts;                  ///< Not found for an equilibrium.
  std::vector<int> behindTips;  ///< See particlesBehindTips.
  std::vector<std::string> warnings;

 private:
  void seed(const Model& model, const Settings& settings, double bytesPerParticle, int threads);
  void transferSeeding(const Archive& archive);

  void divideSeeds(const Ranks& ranks, double spacing, int threads);
  void fill(const Seed& seed, double spacing, int threads);
  void clearWalls(const Model& model, int threads);
  void link(int first, int other);
  void linkCells(const Solid& solid, const std::vector<CutCell>& cells,
                 const std::vector<int>& numbers);
  void linkPoints(const SeededBody& points, bool canBreak);
  void group(Choice contact);
  bool glue(int body, int other);
  void rasteriseVolumes();
};

}  // namespace pm::mpm
