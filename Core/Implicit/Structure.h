#pragma once

#include "Core/Implicit/ContactPoint.h"
#include "Core/Implicit/Soils.h"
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

  /// Whether it is so stiff against a change of volume that multigrid would fail.
  virtual bool isNearlyIncompressible() const { return false; }

  /// In an axisymmetric model, those that must stay on the axis.
  virtual std::vector<int> nodesOnAxis() const { return {}; }
  virtual bool isAxisymmetric() const { return false; }

  virtual int elementCount() const = 0;
  virtual void listNodes(int element, std::vector<int>& list) const = 0;

  /// `response` arrives as zeros, with a tangent only if one is wanted. Called from several
  /// threads.
  virtual void respond(int element, const Points& displacements, Response& response) const = 0;

  /// As respond, but gives only the tangent that the stress of these small displacements adds.
  virtual void stiffenByStress(int /*element*/, const Points& /*displacements*/,
                               Response& /*response*/) const {}

  /// An element's consistent mass, a row for each node; empty if the nodes carry the masses.
  virtual Eigen::MatrixXd massOf(int /*element*/) const { return {}; }
  virtual Points initialVelocities() const { return Points(nodes().count(), Vector3::Zero()); }

  virtual bool canTouch() const { return false; }
  virtual std::vector<ContactPoint> findContacts(const ContactSearch& /*search*/) const {
    return {};
  }

  /// These displacements have settled. Elements with a history, such as plastic strain, go on from
  /// there; until then respond() starts from what was last committed.
  virtual void commit(const Points& /*displacements*/) {}
  virtual bool hasHistory() const { return false; }
  virtual bool hasYielded() const { return false; }
  /// Null if it has none.
  virtual Soils* soils() { return nullptr; }
  /// That history.
  virtual void transferState(const Archive& /*archive*/) {}

  virtual Frame describe(const Points& displacements, const Vector3& gravity,
                         const std::vector<double>& loadFactors, int threads) const = 0;

  /// On each node, from groundwater; empty without any.
  Points buoyancy;
  /// If it already bears its weight at time 0: the forces on the walls then.
  std::optional<std::vector<Vector3>> settledWallForces;

  /// Null unless it is a mesh.
  std::function<void(std::ostream&)> writeInputDeck;
  /// Describing a state may add to them.
  mutable std::vector<std::string> warnings;
};

}  // namespace pm::statics
