#pragma once

#include <string>
#include <string_view>

#include "Core/Model/Model.h"
#include "Core/Parallel/Halo.h"
#include "Core/Seeding/Particles.h"

namespace pm {

/// Named values, a column for each item. Three rows are a vector, and six a symmetric tensor in
/// the order XX YY ZZ XY YZ XZ.
struct Array {
  std::string name;
  Eigen::MatrixXd values;
  bool holdsIds = false;
};

Eigen::MatrixXd single(double value);

/// Throws std::out_of_range if there is none of that name.
const Eigen::MatrixXd& findArray(const std::vector<Array>& arrays, std::string_view name);

/// What only a Start reads: a column for each item, with the ids of its particles.
struct StateTable {
  std::string name;
  Eigen::MatrixXi ids;
  Eigen::MatrixXf values;
};

/// A contact whose other end is no particle of the frame: it is on a wall, or an image across a
/// periodic side.
struct OuterContact {
  int particle;  ///< An index.
  int wall;      ///< −1 for an image.
  Vector3 end;
  double normalForce;
  double shearForce;
};

/// Everything that a solver shows for one instant: this rank's particles in order of id, and the
/// history of all.
struct Frame {
  double time = 0;
  Eigen::Matrix3Xd positions;
  std::vector<int> ids;  ///< Empty if no particle is missing: each is then its own index.
  std::vector<int> bodies;
  std::vector<Array> particleArrays;
  std::vector<std::array<int, 2>> bonds;
  std::vector<Array> bondArrays;
  std::vector<std::array<int, 2>> contacts;  ///< By index, as are bonds.
  std::vector<Array> contactArrays;
  std::vector<OuterContact> outerContacts;
  std::vector<StateTable> stateTables;
  Eigen::MatrixXi cells;  ///< Of a mesh, whose nodes are the particles; as in SimplexMesh.
  std::vector<Eigen::Isometry3d> wallPoses;
  std::vector<bool> wallsExist;
  std::vector<Vector3> wallForces;  ///< On each wall, as the mean since the frame before.
  /// A column for each facet of each wall, on the first rank only.
  std::vector<Array> facetArrays;
  std::vector<Array> history;  ///< One column each.
  std::vector<Array> facts;    ///< Of the frame as a whole, such as a mode's frequency.
  /// If not empty, the run could not reach this time, and the frame shows how far it came.
  std::string failure;

  /// Of the grid of MPM, and else 0.
  struct {
    double cellSize;
    int width;
  } kernel{};

  struct Domain {
    Box bounds;
    Vector3 strainRate;
  };
  /// The periodic cell as it is now.
  std::optional<Domain> domain;

  /// How many of the last particles are other ranks', and here only as ends of bonds and contacts.
  int ghostCount = 0;

  bool isFinite(int threads) const;
  /// Appends these ghosts. The halo's items are the frame's particles.
  void addGhosts(const std::vector<Halo::Copy>& ghosts, const Halo& halo);
  /// Turns the totals so far into those of all ranks.
  void addUpHistory(const Ranks& ranks);
};

/// As six rows of an Array.
Eigen::Matrix<double, 6, 1> packed(const Matrix3& tensor);

/// What a solver reports of one particle.
struct ParticleState {
  Vector3 displacement = Vector3::Zero();
  Vector3 velocity = Vector3::Zero();
  Matrix3 stress = Matrix3::Zero();  ///< Cauchy.
  Matrix3 strain = Matrix3::Zero();
  double volumeRatio = 1;
  double elasticEnergy = 0;
  Vector3 spin = Vector3::Zero();  ///< Angular momentum about the particle itself.
  double spinEnergy = 0;
};

/// What stays the same of one particle.
struct ParticleFacts {
  Vector3 restPosition;
  double mass;
  double volume;
  double radius;
  int body;
};

/// The particle arrays and totals that all solvers share. `stateOf` is called once for each id,
/// from several threads.
Frame describeParticles(const Particles& particles, const Vector3& gravity, int threads,
                        const std::function<ParticleState(int)>& stateOf);

Frame describeParticles(int count, const Vector3& gravity, int threads,
                        const std::function<ParticleFacts(int)>& factsOf,
                        const std::function<ParticleState(int, const ParticleFacts&)>& stateOf);

}  // namespace pm
