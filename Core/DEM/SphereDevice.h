#pragma once

#include <deque>
#include <vector>

#include "Core/DEM/Contact/WallContact.h"
#include "Core/DEM/Grains/Clump.h"
#include "Core/DEM/Insertion/SphereRegion.h"
#include "Core/DEM/StepLimits.h"
#include "Core/Math/BoxNode.h"
#include "Core/Stepping/Burst.h"

// What spheres, clumps and their contacts see on a device.
namespace pm::device {

/// What a sphere that is a site or a member needs besides.
struct Follower {
  Vector3 place;  ///< A site's sphere, from the site; a member, at rest.
  int clump;
  int landingContacts;
  float bondStep;
  double spacing;
};

/// One load on one particle.
struct Push {
  Vec<double, 3> force;
  double mass;
  int load;
};

/// A load in one step. On mass it accelerates by uniform + strength·d/(softening + |d|).
struct LoadNow {
  double factor = 0;
  double factorMidway = 0;
  Vec<double, 3> uniform{};
  Vec<double, 3> centre{};
  double strength = 0;
  double softening = 1;
  bool isPressure = false;

  /// Before the factor.
  template <int D>
  PM_PORTABLE Vec<double, D> forceOn(const Push& push, const Vec<double, D>& place) const {
    const auto way = makeVec<double, D>([&](int a) { return centre[a] - place[a]; });
    const double pull = strength / (softening + norm(way));
    return makeVec<double, D>(
        [&](int a) { return push.force[a] + push.mass * (uniform[a] + pull * way[a]); });
  }
};

struct SphereFacet {
  Facet corners;
  Vector3 normal;  ///< Zero for a facet without area.
  int wall;
};

/// The walls as they were given.
struct SphereWalls {
  std::vector<SphereFacet> facets;
  std::vector<BoxNode> nodes;
  std::vector<int> firstNodes = {0};  ///< These two by wall, and one past the last.
  std::vector<int> firstFacets = {0};
  std::vector<dem::WallHold> holds;
  std::vector<char> areOutlets;
};

/// A wall in one step.
struct PlacedWall {
  Matrix3 turn;
  Vector3 shift;
  dem::WallContact contact;
  bool exists;
};

struct SpherePlan {
  int dimension;
  int siteCount;
  Vector3 gravity;
  std::vector<dem::Surface> surfaces;
  SphereWalls walls;
  std::vector<int> firstPushes;  ///< By id, and one past the last; empty if only sites have any.
  std::vector<Push> pushes;
};

/// Of a set of vectors.
struct Spread {
  Vec<double, 3> negatedLow = {-HUGE_VAL, -HUGE_VAL, -HUGE_VAL};
  Vec<double, 3> high = {-HUGE_VAL, -HUGE_VAL, -HUGE_VAL};
  double largestSquared = 0;

  PM_PORTABLE void include(const Spread& other) {
    for (int a = 0; a < 3; ++a) {
      negatedLow[a] = max(negatedLow[a], other.negatedLow[a]);
      high[a] = max(high[a], other.high[a]);
    }
    largestSquared = max(largestSquared, other.largestSquared);
  }
  PM_PORTABLE void include(const Vector3& vector) {
    include(Spread{dem::vecOf(-vector), dem::vecOf(vector), vector.squaredNorm()});
  }
  /// A bound on the difference between two of them.
  PM_PORTABLE double width() const {
    const auto sizes = makeVec<double, 3>([&](int a) { return high[a] + negatedLow[a]; });
    return min(norm(sizes), 2 * sqrt(largestSquared));
  }
};

struct MoveTally {
  Spread shifts;
  Spread velocities;
  double deepest = -HUGE_VAL;  ///< The largest product of gravity and a place.
  double lossyPower = 0;       ///< Before and after, added. NaN once a velocity is not finite.

  PM_PORTABLE void include(const MoveTally& other) {
    shifts.include(other.shifts);
    velocities.include(other.velocities);
    deepest = max(deepest, other.deepest);
    lossyPower += other.lossyPower;
  }
};

/// Spheres keep the slots that they came with. One with a negative id has left, and does nothing.
class SphereDevice {
 public:
  virtual ~SphereDevice() = default;

  /// The host's own lists.
  struct Motion {
    std::vector<dem::Sphere>& spheres;
    std::vector<Follower>& followers;  ///< By slot; empty if all are grains.
    std::vector<dem::Clump>& clumps;
  };
  /// `slots` are by id. If spheres have come or gone, neighbours must then be listed.
  virtual void uploadMotion(const Motion& motion, const std::vector<int>& slots,
                            const dem::ContactUnits& units) = 0;
  virtual void downloadMotion(const Motion& motion) const = 0;

  /// Some spheres, the ids that the members among them have or had, and their clumps.
  struct Excerpt {
    std::vector<int> slots;
    std::vector<int> members;
    std::vector<int> clumps;
  };
  virtual std::vector<int> slotsWithin(const dem::SphereRegion& region) = 0;
  virtual void downloadSome(const Motion& motion, const Excerpt& excerpt) = 0;
  /// As uploadMotion. Spheres that are new must be in it.
  virtual void uploadSome(const Motion& motion, const Excerpt& excerpt,
                          const std::vector<int>& slots, const dem::ContactUnits& units) = 0;

  struct Contacts {
    std::vector<dem::SphereLoad>& loads;
    Points& anchors;  ///< Where the spheres were when the pairs were listed.
    std::vector<std::vector<dem::PairTouch>> pairs;
    std::vector<dem::WallTouch> walls;  ///< In order of slot.
  };
  /// For the spheres that were last uploaded, with each pair once.
  virtual void uploadContacts(const Contacts& contacts) = 0;
  /// The pairs come by chunk of slots, as PairContacts::assign takes them.
  virtual void downloadContacts(Contacts& contacts, bool withApart, int chunkSize, int threads) = 0;

  /// Moves grains and clumps by their loads, and takes the other spheres to where their bodies have
  /// gone.
  virtual MoveTally move(double kick, double step) = 0;

  virtual void placeWalls(const std::vector<PlacedWall>& walls) = 0;

  virtual void listFacets(double skin) = 0;
  /// Returns whether there are any.
  virtual bool listPairs(double skin) = 0;

  struct Outcome {
    dem::CriticalRate criticalRate;  ///< Of spheres and clumps.
    double work;                     ///< Of the loads.
    std::vector<dem::WallLoad> wallLoads;
    std::vector<int> leaving;  ///< The ids of those that touch an outlet, in rising order.
  };
  /// Also sums the loads of clumps. The lattices take theirs in their next step.
  virtual Outcome findLoads(double step, const std::vector<LoadNow>& loads) = 0;

  /// By facet, since the last call.
  virtual std::vector<dem::FacetLoad> takeFacetLoads() = 0;

  /// A move, and the loads that follow it.
  struct BurstStep {
    double kick;
    double size;
    PlannedStep next;
    std::vector<PlacedWall> walls;
    std::vector<LoadNow> loads;
    Spread wallShifts;  ///< Since the lists were made.
    Spread wallVelocities;
  };
  /// The totals of the passes that were made: the last move may lack its loads. Only the last
  /// outcome tells who is leaving.
  struct BurstTotals {
    std::deque<MoveTally> moves;
    std::deque<Outcome> outcomes;
  };
  virtual BurstTotals takeBurst(const std::vector<BurstStep>& steps, double skin,
                                dem::BurstBounds bounds) = 0;
};

}  // namespace pm::device
