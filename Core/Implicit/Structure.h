#pragma once

#include "Core/Stepping/Frame.h"
#include "Core/Stepping/NodalConstraints.h"

namespace pm::statics {

/// An element's energy and its derivatives by its nodes' displacements, `dimension` rows a node.
struct Response {
  double energy = 0;  ///< Infinite for a state that the element cannot take.
  Eigen::VectorXd gradient;
  Eigen::MatrixXd tangent;
  bool isIdle = false;  ///< All are left at 0, and need not be added up.
};

/// Nodes joined by elements that store energy: a lattice, or a mesh.
class Structure {
 public:
  virtual ~Structure() = default;

  virtual const Particles& nodes() const = 0;
  virtual const NodalConstraints& constraints() const = 0;

  /// The mass on which gravity acts, for each node.
  virtual const std::vector<double>& weighedMasses() const { return nodes().masses; }

  /// If so, displacements are taken as small, and the energy is quadratic in them.
  virtual bool isLinear() const { return false; }

  /// Of a quadratic mesh: for each node the two corners that it lies between, or itself twice.
  virtual std::vector<std::array<int, 2>> parents() const { return {}; }

  /// Joined nodes that are nearer than this still stand for material that is this far apart.
  virtual double leastSpacing() const { return 0; }

  virtual int elementCount() const = 0;
  virtual void listNodes(int element, std::vector<int>& list) const = 0;

  /// `response` arrives as zeros, with a tangent only if one is wanted. Called from several
  /// threads.
  virtual void respond(int element, const Points& displacements, Response& response) const = 0;

  /// These displacements have settled. Elements with a history, such as plastic strain, go on from
  /// there; until then respond() starts from what was last committed.
  virtual void commit(const Points& /*displacements*/) {}
  virtual bool hasHistory() const { return false; }
  /// That history.
  virtual void transferState(const Archive& /*archive*/) {}

  virtual Frame describe(const Points& displacements, const Vector3& gravity,
                         const std::vector<double>& loadFactors, int threads) const = 0;

  std::vector<std::string> warnings;
};

}  // namespace pm::statics
