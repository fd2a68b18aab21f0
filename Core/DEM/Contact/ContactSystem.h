#pragma once

#include "Core/DEM/Contact/CriticalRate.h"
#include "Core/DEM/Contact/FacetLoads.h"
#include "Core/DEM/Contact/PairContacts.h"
#include "Core/DEM/Contact/WallForces.h"
#include "Core/Parallel/Halo.h"
#include "Core/Parallel/StoredRows.h"
#include "Core/Platform/Threads.h"
#include "Core/Stepping/Subsystem.h"

namespace pm {
class Start;
struct StateTable;
}  // namespace pm

namespace pm::dem {

class NeighbourGrid;

/// A sphere on its way to another rank.
struct Migrant {
  Sphere sphere;
  SphereLoad load;
  Liquid::State liquid;
  bool touchesOutlet;

  template <class Visit>
  void forColumns(Visit& visit) {
    visit("", sphere);
    visit("", load);
    visit("Liquid", liquid);
    visit("TouchesOutlet", touchesOutlet);
  }
};

/// Those that go to one rank, with what their contacts remember. Spheres are named by global id.
struct MigrationPacket {
  std::vector<Migrant> migrants;
  std::vector<PairTouch> pairs;  ///< The first of each is a migrant.
  std::vector<WallTouch> walls;

  void putIn(Buffer& buffer) const {
    buffer.putList(migrants);
    buffer.putList(pairs);
    buffer.putList(walls);
  }
  static MigrationPacket takenFrom(Buffer& buffer) {
    return {buffer.takeList<Migrant>(), buffer.takeList<PairTouch>(), buffer.takeList<WallTouch>()};
  }
};

/// All of this rank's that can collide, and the forces of contact on them. After them come ghosts,
/// which have no id: copies of other ranks' spheres within reach, and images across periodic
/// sides. A pair with a ghost is computed from both ends.
class ContactSystem {
 public:
  /// What it needs to know of the particles' ids.
  struct Names {
    Ranks ranks;
    std::function<int(int)> globalId;
    std::function<int(int)> siteWithGlobalId;  ///< −1 if this rank has not seeded it.
    /// Whether two sites of one piece are kept apart by bonds instead.
    std::function<bool(int, int)> areJoined;
  };

  ContactSystem(const Model& model, const MovingWalls& walls, const ContactKernels& kernels,
                std::vector<Surface> surfaces, int idCount, Names names);

  const Spheres& spheres() const { return spheres_; }
  const std::vector<WallMesh>& walls() const { return touches_.meshes(); }
  const Liquid& liquid() const { return liquid_; }
  const PeriodicCell& cell() const { return cell_; }
  /// Before the first findContacts().
  void resumeCell(const Box& bounds, const Vector3& strainRate);
  /// Gives the cell another rate of growth. change(sphere) must give each sphere its share of that.
  void setGrowth(const Vector3& growth, const std::function<void(Sphere&)>& change);

  /// Negative for a particle that is not among the spheres.
  int slotOf(int id) const { return id < static_cast<int>(slots_.size()) ? slots_[id] : -1; }
  SphereLoad& loadOf(int id) { return spheres_.loads[slots_[id]]; }
  const SphereLoad& loadOf(int id) const { return spheres_.loads[slots_[id]]; }

  /// These take effect in the next findContacts().
  void reserve(std::size_t count) { spheres_.all.reserve(count); }
  void add(const Sphere& sphere);
  void drop(int id);
  /// A sphere may be put elsewhere before the first findContacts(), or before it is sent off.
  Sphere& sphereToPlace(int id) { return spheres_.all[slots_[id]]; }
  void forgetPairs() { state_.isStale = true; }
  void setInward(Points inward) { touches_.inward = std::move(inward); }

  /// Moves grains and drops by their loads and `gravity`, and calls follow(sphere) for the others.
  /// Returns the work of the forces without a potential.
  template <class Follow>
  double move(const Stride& stride, const Vector3& gravity, const Follow& follow);

  void scaleVelocities(double factor);

  /// Makes all ranks see the same motion and changes. It comes before the next two.
  void agree();

  /// Whether the next findContacts() may list neighbours anew.
  bool needsLists() const { return state_.isStale || slack() < 0; }

  /// How far spheres may yet move towards each other before the lists run out.
  double slack() const;
  bool hasPairs() const { return state_.hasPairs; }

  /// Brings the walls and ghosts up to date, and lists the neighbours anew if need be.
  void findContacts(const Stride& stride);
  /// With a liquid, findPressures() and its exchange come first: its forces take the neighbours'
  /// pressures.
  bool hasLiquid() const { return state_.hasLiquid; }
  void findPressures(double step, int threads);
  void exchangePressures() { halo_.refresh(liquid_.states()); }
  /// Finds the loads, `step` after the last call. Sites also vibrate on their bonds, for which
  /// `siteSteps` are the stable steps, by id.
  void addForces(double step, const std::vector<float>& siteSteps, int threads);

  /// A bound on the speed of one sphere relative to another, or to a wall.
  double relativeSpeed() const;
  const CriticalRate& criticalRate() const { return state_.criticalRate; }
  const std::vector<WallLoad>& wallLoads() const { return wallLoads_; }
  /// Holds all steps so far only after collectFacetLoads().
  FacetLoads& facetLoads() { return facetLoads_; }
  void collectFacetLoads();

  /// Calls visit(touch, sphere) for those that walls stop by constraints, in order of slot.
  template <class Visit>
  void forEachStoppedTouch(const Visit& visit) {
    forStoppedTouchesOf(*this, visit);
  }
  template <class Visit>
  void forEachStoppedTouch(const Visit& visit) const {
    forStoppedTouchesOf(*this, visit);
  }
  const Surface& surfaceOfWall(int wall) const { return wallForces_.sides()[wall].surface; }
  /// Since the touches were found.
  Eigen::Isometry3d travelOfWall(int wall) const { return touches_.travelOf(wall); }
  /// The ids of the spheres that touch an outlet.
  const std::vector<int>& leaving() const { return leaving_; }

  /// Those of a chunk's spheres. A pair across two chunks is in both.
  std::vector<ShownContact> contactsOf(int chunk) const;
  struct Ghost {
    int globalId;
    int owner;
    int ownersSlot;
    PeriodicCell::Image image;

    template <class Visit>
    void forColumns(Visit& visit) {
      visit("GlobalId", globalId);
      visit("Owner", owner);
      visit("OwnersSlot", ownersSlot);
      visit("Image", image, 0);
    }
  };
  /// Null for one of this rank's, and for −1.
  const Ghost* ghostAt(int slot) const {
    const auto index = static_cast<std::size_t>(slot - spheres_.chunks.slots);
    return index < ghosts_.size() ? &ghosts_[index] : nullptr;
  }
  int globalIdAt(int slot) const;

  bool hasGhosts() const { return names_.ranks.areSeveral() || cell_.exists(); }
  /// If it has ghosts, these two come before each listing, which must then follow.
  /// `destinationOf` gives a rank, or −1 for a sphere that stays where it is listed.
  std::map<int, MigrationPacket> sendOff(const std::function<int(const Sphere&)>& destinationOf,
                                         int threads);
  void takeIn(MigrationPacket packet, const std::function<int(int)>& idOf);

  /// The loads that contacts and drops carry, for a frame.
  std::vector<StateTable> stateTables(int threads) const;
  /// These two take them up again: before the first forces are found, and after. The forces must
  /// then be found once more. `idOf` gives −1 for a global id that this rank has not seeded.
  void expectWalls(const Start& earlier, const std::function<int(int)>& idOf);
  void resumeLoads(const Start& earlier, int threads);

  void save(const Archive& archive);
  /// Takes in the stored spheres. complete(id, sphere) may check or add to each. Migration may
  /// follow, and then restoreLists() must.
  void restore(const StoredRows& stored, const std::function<void(int, Sphere&)>& complete);
  void restoreLists(const Archive& archive, int threads);

 private:
  friend class DeviceSpheres;

  // The spread of a set of vectors.
  struct Spread {
    Vector3 low = Vector3::Constant(HUGE_VAL);
    Vector3 high = Vector3::Constant(-HUGE_VAL);
    double largestSquared = 0;

    void include(const Vector3& vector) {
      low = low.cwiseMin(vector);
      high = high.cwiseMax(vector);
      largestSquared = std::max(largestSquared, vector.squaredNorm());
    }
    void include(const Spread& other) {
      low = low.cwiseMin(other.low);
      high = high.cwiseMax(other.high);
      largestSquared = std::max(largestSquared, other.largestSquared);
    }
    /// A bound on the difference between two of them.
    double width() const { return std::min((high - low).norm(), 2 * std::sqrt(largestSquared)); }
  };

  struct Tally {
    Spread shifts;
    Spread velocities;
    Spread moves;
    double lossyPower = 0;
    int criticalSlot = 0;  ///< By its pairs alone.
    CriticalRate criticalRate;
    std::vector<WallLoad> wallLoads;
    std::vector<FacetShare> facetShares;
    std::vector<int> leaving;
  };

  struct State {
    Spread shifts;  ///< Since the lists were made.
    Spread velocities;
    Spread moves;  ///< In this step.
    CriticalRate criticalRate;
    double skin = 0;
    double cellTravel = 0;  ///< How far its images have moved since the lists were made.
    int listsSinceSorting = 0;
    bool isStale = true;
    bool hasPairs = false;
    bool hasLiquid = false;
    bool hasFollowers = false;  ///< Among this rank's own.
    int addedSinceListing = 0;
  };

  template <class Self, class Visit>
  static void forStoppedTouchesOf(Self& self, const Visit& visit) {
    for (int chunk = 0; chunk < self.spheres_.chunks.count(); ++chunk) {
      for (auto& touch : self.touches_.of(chunk)) {
        const Sphere& sphere = self.spheres_[touch.sphere];
        if (sphere.id >= 0 && self.spheres_.surfaces[sphere.surface].isStoppedByWalls) {
          visit(touch, sphere);
        }
      }
    }
  }

  int team(int threads) const { return spheres_.count() < 400 ? 1 : threads; }
  double reachOf(const Sphere& sphere) const;
  Spread wallShifts() const;
  // But for servos and walls on paths, of which only the top speed is known.
  Spread wallVelocities() const;
  double speedOnPaths() const;
  void moveFreeIn(int chunk, const Stride& stride, const Vector3& gravity);
  double addUpMoves(const Stride& stride);
  void packAll(int threads);
  bool turnAnchors();
  double chooseSkin();
  void reorder(bool sorts, bool keepsLoads, int threads);
  void listPairsIn(int chunk, const NeighbourGrid& grid);
  void listNeighbours(bool keepsLoads, int threads);
  bool areJoined(int slot, int other) const;
  void setTouchesAside(const std::vector<int>& destinations, int threads);
  void takeUpLooseTouches();
  void exchangeGhosts();
  void offerGhosts(bool isToItself, const Box& around, const BoxTree* wanted, Buffer& buffer) const;
  void linkGhosts();
  void moveGhosts();
  void noteLists(bool hasPairs);
  void findTouchesIn(int chunk, double step);
  void addForcesIn(int chunk, double step, const std::vector<float>& siteSteps);
  Migrant migrantAt(int slot, const std::vector<int>& sortedLeaving) const;
  Points movingCorners() const;
  void clear();
  void transferTotals(const Archive& archive);
  void transferLists(const Archive& archive);
  void requireSound(const Sphere& sphere) const;

  const ContactKernels& kernels_;
  Spheres spheres_;
  std::vector<int> slots_;
  Points anchors_;      ///< Where the spheres were when the lists were made.
  Points wallAnchors_;  ///< The same for the corners of the walls that move.
  Names names_;
  PairContacts pairs_;
  WallForces wallForces_;
  WallTouches touches_;
  FacetLoads facetLoads_;
  PeriodicCell cell_;
  Liquid liquid_;
  State state_;
  std::vector<WallLoad> wallLoads_;
  std::vector<int> leaving_;
  std::vector<Tally> tallies_;

  bool hasSpheres_ = false;  ///< On any rank.
  std::vector<Ghost> ghosts_;
  Halo halo_;
  /// Touches that wait for the next listing: of a sphere by id, and of its partner by global id.
  std::vector<PairTouch> loosePairs_;
  std::vector<WallTouch> looseWalls_;
};

template <class Follow>
double ContactSystem::move(const Stride& stride, const Vector3& gravity, const Follow& follow) {
  cell_.size += stride.size * cell_.growth;
  const Chunks& chunks = spheres_.chunks;
  parallelFor(chunks.count(), team(stride.threads), [&](int chunk) {
    Spread moves;
    double power = 0;
    for (int slot = chunks.first(chunk); slot < chunks.end(chunk) && state_.hasFollowers; ++slot) {
      if (Sphere& sphere = spheres_.all[slot]; sphere.follows()) {
        const SphereLoad& load = spheres_.loads[slot];
        const Vector3 before = sphere.position;
        power += load.lossyPowerOn(sphere);
        follow(sphere);
        power += load.lossyPowerOn(sphere);
        moves.include(sphere.position - before);
      }
    }
    tallies_[chunk].moves = moves;
    tallies_[chunk].lossyPower = power;
    moveFreeIn(chunk, stride, gravity);
  });
  return addUpMoves(stride);
}

}  // namespace pm::dem
