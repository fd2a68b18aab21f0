#pragma once

#include "Core/MPM/Contact/GridContact.h"
#include "Core/MPM/Contact/RigidContact.h"
#include "Core/MPM/Contact/SharedContacts.h"
#include "Core/MPM/Particles/ParticleStore.h"

namespace pm::mpm {

/// The Rigid bodies of a scene. They meet other pieces at the nodes, and walls and each other at
/// their true surface. All those contacts are solved together, one impulse after another, with each
/// body's own inertia; so a body may be far lighter than what it touches.
class RigidBodies {
 public:
  RigidBodies() = default;
  RigidBodies(const Model& model, const Selector& selector, const SeededPoints& seededPoints);

  bool isEmpty() const { return bodies_.empty(); }
  double topSpeed() const;
  void scaleVelocities(double factor) {
    for (auto& [number, body] : bodies_) {
      body.scaleMomenta(factor);
    }
  }

  /// Takes it out of the run, if it is one of these and still there.
  void remove(int body) { removed_.insert(bodies_.extract(body)); }

  /// Null unless the body is Rigid and has a true surface.
  const GridRigidBody* withSurface(int body) const;

  /// What a step works on. Motion holds the loads' kick for a rigid field, and then its velocity.
  struct Step {
    const Model& model;
    double time;
    double size;
    const ParticleStore& store;
    Grid& grid;
    WallBins& walls;
    const std::vector<Surface>& surfaces;
    int threads;
  };
  void advance(const Step& step, const std::vector<std::vector<NodeContact>>& nodeContacts,
               std::vector<Vector3>& supportImpulses);

  ParticleState stateOf(const ParticleFacts& facts) const;
  void transferState(const Archive& archive);

 private:
  PlacedContact contactOf(const Step& step, const NodeContact& nodeContact);
  void addWallContacts(const Step& step, const Run& run, std::vector<PlacedContact>& contacts);

  bool addBallContacts(int ball, int other, double friction, const Step& step, const Run& run,
                       std::vector<PlacedContact>& contacts);
  void addBodyContacts(const Step& step, const Run& run, std::vector<PlacedContact>& contacts);

  template <class Visit>
  void forNodes(const Step& step, Duty least, const Visit& visit);

  Space space_{};
  Ranks ranks_;
  std::map<int, GridRigidBody> bodies_;  ///< By their number in the model.
  std::map<int, GridRigidBody> removed_;
};

}  // namespace pm::mpm
