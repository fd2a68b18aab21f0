#pragma once

#include <utility>

#include "Core/DEM/Contact/ContactSystem.h"
#include "Core/DEM/Fracture/Fracture.h"
#include "Core/DEM/Lattice/BondTable.h"
#include "Core/DEM/Lattice/Measure.h"
#include "Core/DEM/Lattice/WallConstraints.h"
#include "Core/DEM/Scene.h"
#include "Core/Stepping/Subsystem.h"

namespace pm::dem {

/// The energy that the forces without a potential have brought and taken.
struct Work {
  double external = 0;
  double dissipated = 0;

  template <class Visit>
  void forColumns(Visit& visit) {
    visit("External", external);
    visit("Dissipated", dissipated);
  }
};

/// The motion of all bonded bodies, by the vectorised kernels.
class Lattices {
 public:
  /// `drag` is a rate of damping for every site.
  Lattices(const Model& model, Scene& scene, const Kernels& kernels, double drag, int threads);

  /// Sets a site going; until then it stands still.
  void start(int id, const Vector3& velocity, const Vector3& displacement = Vector3::Zero());
  void stop(int id);

  /// Takes over the cracks of the frame that the sites start from, and has supports hold them
  /// there.
  void resume(const Start& earlier);

  /// Makes the velocities at the start agree with seams and supports.
  void obeyConstraints();
  void scaleVelocities(double factor);

  /// Gives the margin the motion of its sites, as output needs it.
  void refreshMargin();
  /// Makes all ranks see the same extremes.
  void agree();

  /// `contacts` is null if there are none.
  void advance(const Stride& stride, ContactSystem* contacts, Work& work);

  void exchangeMotion();

  /// Returns whether any broke, on any rank.
  bool breakBonds(const Stride& stride);

  Vector3 position(int id) const { return origin_ + at(position_, id); }
  Vector3 velocity(int id) const { return at(velocity_, id); }
  /// Takes a site's sphere to where the lattice has gone. Threads may move different ones at once.
  void moveSphere(Sphere& sphere);
  /// Pressure works by its mean over a step. This is the part that the next step would count.
  double uncountedWork(double time, double lastStep) const;
  BondProbe probe() const;
  MovingSites movingSites() const;
  const Fracture& fracture() const { return fracture_; }

  const Network::StableStep& stableStep() const { return stableStep_; }
  double shortestBond() const { return shortestBond_; }
  double largestSpeed() const { return std::sqrt(extremes_.squaredSpeed); }
  double stiffening() const { return extremes_.stiffening; }

  /// The sites at a whole step, for output.
  class View {
   public:
    View(const Lattices& lattices, const ContactSystem& contacts, double time, double lastStep,
         int threads);

    ParticleState stateOf(int id) const;
    std::vector<Vector3> reactions() const;
    Measure& measure() { return *measure_; }

   private:
    Vector3 accelerationOf(int id) const { return accelerationBy(measure_->forceOn(id), id); }
    Vector3 accelerationBy(Vector3 force, int id) const;

    const Lattices& lattices_;
    const ContactSystem& contacts_;
    double time_;
    double lastStep_;
    SiteForces sharedForces_;
    Points displacements_;
    Points velocities_;
    std::optional<Measure> measure_;
    std::map<int, Vector3> tiedAccelerations_;
  };

  void save(const Archive& archive);
  void restore(const StoredRows& stored);

 private:
  friend class DeviceSites;
  friend class DeviceSpheres;
  friend class WallConstraints;

  // A value for each site, with a spare group at each end for the kernels' shifted loads.
  class PaddedArray {
   public:
    void resize(int groups) { values.resize(static_cast<std::size_t>(groups + 2) * groupSize); }
    double* data() { return values.data() + groupSize; }
    const double* data() const { return values.data() + groupSize; }
    double& operator[](int id) { return values[id + groupSize]; }
    double operator[](int id) const { return values[id + groupSize]; }

    AlignedVector<double> values;
  };
  using PaddedVectors = std::array<PaddedArray, 3>;

  struct Task {
    int firstGroup;
    int endGroup;
    Extremes extremes = {0, 1};
    Work work = {};
  };

  static Vector3 at(const PaddedVectors& vectors, int id) {
    return {vectors[0][id], vectors[1][id], vectors[2][id]};
  }
  double restCoordinate(int id, int axis) const {
    return network_.particles.restPositions[id][axis] - origin_[axis];
  }
  void planTasks(const Scene& scene, const std::vector<char>& distances);
  std::vector<char> bondsFromOwn() const;
  void refresh(const Halo& halo, bool withVelocities);

  bool isDamped() const { return network_.dampingRatio > 0 || !network_.law.isLinear(); }
  void place(int id);

  int team(int threads) const;
  StepData stepData(bool damped);
  StepData stepData(const Stride& stride);

  void transferTotals(const Archive& archive);
  Work constrain(const StepData& data, const Stride& stride, const ContactSystem* contacts,
                 int first, int end);
  Vector3 forceBy(const Push& push, double time) const;
  bool hasCarriers() const { return !network_.firstCarriers.empty(); }
  void addCarriedForces(const ContactSystem& contacts, SiteForces& forces) const;
  void addFollowerForces(double time, SiteForces& forces) const;
  /// Returns by how much the cells have stiffened.
  double addBarrierForces(int threads, SiteForces& forces) const;
  double powerOf(const SiteForces& forces) const;
  /// Changes the velocity that a site has had in this step, along the axes that are free, and with
  /// it the work of its loads and drag.
  void deflect(int id, Vector3 change, const Stride& stride, Work& work);
  void applyLate(const SiteForces& forces, double kick, const Stride& stride, Work& work);
  template <class Value>
  Vector3 meanOver(const std::vector<int>& tie, const Value& valueOf) const;
  void joinTies(PaddedVectors& vectors) const;

  const Model& model_;
  const GlobalIds& globalIds_;
  const Network& network_;
  const NodalConstraints& constraints_;
  const Kernels& kernels_;
  BondTable table_;
  Fracture fracture_;
  Network::StableStep stableStep_;
  double shortestBond_;
  double drag_;
  bool canBreak_;
  bool withPressure_ = false;
  bool isPressed_;  ///< On any rank.
  Vector3 origin_;
  std::vector<Task> tasks_;
  Halo margin_;
  Halo nearMargin_;  ///< The part of it that a step reads.
  PaddedArray dilationStiffness_;

  PaddedArray inverseMass_;  ///< 0 for all that stands still.
  PaddedVectors position_;
  PaddedVectors velocity_;
  Extremes extremes_{0, 1};
  double leastLengthRatio_ = 0;  ///< No bond is shorter, over its rest length.

  PaddedVectors nextPosition_;
  PaddedVectors nextVelocity_;
  PaddedArray pressure_;
  std::vector<double> heldVelocities_;  ///< For each hold, before the step.
  std::vector<double> heldPlaces_;      ///< At time 0.
  std::vector<char> heldAxes_;          ///< By site, a bit for each.
  Points sphereOffsets_;                ///< By site, if there are carriers.
  SiteForces sharedForces_;
  SiteForces followerForces_;
  std::optional<WallConstraints> walls_;
};

// Each tied site has moved under its own forces; their mean is the motion of them as one.
template <class Value>
Vector3 Lattices::meanOver(const std::vector<int>& tie, const Value& valueOf) const {
  const Vector3 first = valueOf(tie.front());
  Vector3 sum = Vector3::Zero();
  double mass = 0;
  for (const int id : tie) {
    sum += network_.particles.masses[id] * (valueOf(id) - first);
    mass += network_.particles.masses[id];
  }
  return first + sum / mass;
}

}  // namespace pm::dem
