#pragma once

#include <numeric>

#include "Core/Backends/Cuda/Algorithms.h"
#include "Core/Backends/Cuda/SphereView.h"
#include "Core/Backends/Cuda/Tallies.h"

// Contact between spheres and walls.
namespace pm::PM_THREAD_LANES {

/// A ring of touches that are each 26° from the next has 14.
constexpr int mostFeet = 16;

/// Threads spread their additions over this many copies of each wall's load.
constexpr int loadCopies = 64;
/// The same for facets, as long as all copies are no more than this.
constexpr int facetsWithCopies = 1 << 16;

/// Each sphere has room from its first on, and uses `counts` of that.
struct TouchLists {
  const int* firsts;
  int* counts;
  dem::WallTouch* touches;
  int sphereCount;

  PM_PORTABLE dem::Touches of(int slot) const {
    const dem::WallTouch* first = slot < sphereCount ? touches + firsts[slot] : nullptr;
    return {first, slot < sphereCount ? first + counts[slot] : nullptr};
  }
};

/// The spheres that are near a wall.
struct WallNeighbours {
  const int* slots;
  int count;
  TouchLists touches;
  int touchRoom;
};

struct WallView {
  const device::SphereFacet* facets;
  const BoxNode* nodes;
  const int* firstNodes;
  const int* firstFacets;
  const dem::WallHold* holds;
  const char* areOutlets;
  const device::PlacedWall* placed;
  int count;

  PM_PORTABLE Vector3 inFrameOf(int wall, const Vector3& place) const {
    return placed[wall].turn.transpose() * (place - placed[wall].shift);
  }

  /// Calls visit(the way from the facet, its length) if that is under `range`.
  template <class Visit>
  PM_PORTABLE static void ifNear(const device::SphereFacet& facet, const Vector3& place,
                                 double range, const Visit& visit) {
    if (facet.normal.squaredNorm() > 0 && abs(facet.normal.dot(place - facet.corners[0])) < range) {
      const Vector3 way = place - nearestOn(facet.corners, place);
      if (const double distance = way.norm(); distance < range) {
        visit(way, distance);
      }
    }
  }

  PM_PORTABLE dem::TouchFinder finderFor(int slot, const dem::Sphere& sphere,
                                         const TouchLists& earlier) const {
    return {sphere, slot, Vector3::Zero(), earlier.of(slot), holds};
  }
};

/// First it counts the facets that a sphere can reach by moving `skin`, and then lists them.
template <bool Lists>
struct NearFacetThread {
  const dem::Sphere* spheres;
  WallView walls;
  TouchLists earlier;
  double skin;
  int* firstNear;
  int* near;
  int* firstTouches;

  PM_PORTABLE void operator()(int slot) const {
    const dem::Sphere& sphere = spheres[slot];
    const double range = walls.finderFor(slot, sphere, earlier).searchRadius() + skin;
    int count = 0;
    for (int wall = 0; wall < walls.count && sphere.id >= 0; ++wall) {
      if (!walls.placed[wall].exists) {
        continue;
      }
      const Vector3 place = walls.inFrameOf(wall, sphere.position);
      forEachOverlapping(walls.nodes + walls.firstNodes[wall],
                         walls.nodes + walls.firstNodes[wall + 1], dem::vecOf(place),
                         {range, range, range}, [&](int facet) {
                           WallView::ifNear(walls.facets[facet], place, range,
                                            [&](const Vector3& /*way*/, double /*distance*/) {
                                              if (Lists) {
                                                near[firstNear[slot] + count] = facet;
                                              }
                                              ++count;
                                            });
                         });
    }
    if (!Lists) {
      firstNear[slot] = count;
      firstTouches[slot] = count < mostFeet ? count : mostFeet;
    }
  }
};

/// A sphere's feet, nearest first. A fine wall has too many to keep, so those go at once that a
/// nearer one would leave without a touch.
struct NearestFeet {
  dem::Foot feet[mostFeet];
  int count = 0;

  PM_PORTABLE static bool hides(const dem::Foot& nearer, const dem::Foot& farther,
                                const dem::Sphere& sphere) {
    return nearer.screens(farther, sphere) ||
           nearer.direction.dot(farther.direction) > dem::sameNormal;
  }

  PM_PORTABLE void add(const dem::Foot& foot, const dem::Sphere& sphere) {
    int place = 0;
    for (; place < count && feet[place].distance <= foot.distance; ++place) {
      if (hides(feet[place], foot, sphere)) {
        return;
      }
    }
    int kept = place;
    for (int i = place; i < count; ++i) {
      if (!hides(foot, feet[i], sphere)) {
        feet[kept++] = feet[i];
      }
    }
    count = kept < mostFeet ? kept + 1 : mostFeet;
    for (int i = count - 1; i > place; --i) {
      feet[i] = feet[i - 1];
    }
    if (place < count) {
      feet[place] = foot;
    }
  }

  PM_PORTABLE void screenBy(const dem::Foot& foot, const dem::Sphere& sphere) {
    int kept = 1;
    for (int i = 1; i < count; ++i) {
      if (!(foot.distance < feet[i].distance && foot.screens(feet[i], sphere))) {
        feet[kept++] = feet[i];
      }
    }
    count = kept;
  }
};

/// What TouchFinder adds to.
struct OwnTouches {
  dem::WallTouch* touches;
  std::size_t count;

  PM_PORTABLE std::size_t size() const { return count; }
  PM_PORTABLE dem::WallTouch& operator[](std::size_t i) const { return touches[i]; }
  PM_PORTABLE void push_back(const dem::WallTouch& touch) { touches[count++] = touch; }
};

struct IsNearWall {
  const int* firstNear;
  PM_PORTABLE bool operator()(int slot) const { return firstNear[slot] < firstNear[slot + 1]; }
};

struct WallThread {
  SphereView view;
  WallView walls;
  const int* slots;  ///< Those near a wall.
  const int* firstNear;
  const int* near;
  TouchLists earlier;
  TouchLists current;
  const dem::Surface* surfaces;
  double step;
  dem::WallLoad* wallLoads;    ///< Copies of one for each wall.
  int* leaving;                ///< Their count, and then their ids.
  dem::FacetLoad* facetLoads;  ///< Copies of one for each facet.
  int facetCopies;

  // Visits the feet on all but outlets, and returns whether it touches one of those.
  template <class Visit>
  PM_PORTABLE bool forEachFoot(int slot, const dem::Sphere& sphere, double radius,
                               const Visit& visit) const {
    bool leaves = false;
    for (int i = firstNear[slot]; i < firstNear[slot + 1]; ++i) {
      const device::SphereFacet& facet = walls.facets[near[i]];
      WallView::ifNear(
          facet, walls.inFrameOf(facet.wall, sphere.position), radius,
          [&](const Vector3& way, double distance) {
            if (walls.areOutlets[facet.wall] != 0) {
              leaves = leaves || distance <= sphere.radius;
            } else {
              visit(dem::footOf(way, distance, facet.normal, walls.placed[facet.wall].turn, sphere,
                                facet.wall, near[i] - walls.firstFacets[facet.wall]));
            }
          });
    }
    return leaves;
  }

  PM_PORTABLE static void addTo(dem::WallLoad& total, const dem::WallLoad& part) {
    for (int a = 0; a < 3; ++a) {
      addLanesTo(total.force[a], Doubles(part.force[a]));
      addLanesTo(total.torque[a], Doubles(part.torque[a]));
    }
    addLanesTo(total.power, Doubles(part.power));
    addLanesTo(total.lossyPower, Doubles(part.lossyPower));
  }

  PM_PORTABLE void addToFacet(int index, const dem::WallTouch& touch, const Vector3& force,
                              double loadedSliding) const {
    const int facet = walls.firstFacets[touch.wall] + touch.facet;
    const auto part = dem::FacetLoad::of(step * force, step * loadedSliding,
                                         walls.facets[facet].normal, walls.placed[touch.wall].turn);
    dem::FacetLoad& total = facetLoads[facet * facetCopies + index % facetCopies];
    for (int a = 0; a < 3; ++a) {
      addLanesTo(total.impulse[a], Doubles(part.impulse[a]));
      addLanesTo(total.shear[a], Doubles(part.shear[a]));
    }
    addLanesTo(total.push, Doubles(part.push));
    addLanesTo(total.loadedSliding, Doubles(part.loadedSliding));
  }

  PM_PORTABLE void operator()(int index, LoadTally& tally) const {
    const int slot = slots[index];
    const dem::Sphere sphere = view.spheres[slot];
    const dem::TouchFinder finder = walls.finderFor(slot, sphere, earlier);
    NearestFeet feet;
    const double radius = finder.searchRadius();
    if (forEachFoot(slot, sphere, radius, [&](const dem::Foot& foot) { feet.add(foot, sphere); })) {
      leaving[1 + addAtomically(leaving, 1)] = sphere.id;
    }
    // A foot that was not kept can still screen another.
    if (feet.count > 1) {
      forEachFoot(slot, sphere, radius,
                  [&](const dem::Foot& foot) { feet.screenBy(foot, sphere); });
    }
    OwnTouches touches{current.touches + current.firsts[slot], 0};
    finder.addTouches(feet.feet, feet.count, touches);
    current.counts[slot] = static_cast<int>(touches.size());

    dem::SphereLoad& load = view.loads[slot];
    for (std::size_t i = 0; i < touches.size(); ++i) {
      dem::WallTouch& touch = touches[i];
      const dem::WallContact& wall = walls.placed[touch.wall].contact;
      dem::WallLoad onWall;
      const dem::Surface pair = dem::mix(surfaces[sphere.surface], wall.surface, surfaces);
      if (surfaces[sphere.surface].isStoppedByWalls) {
        // Its constraint has acted already, and has counted its work.
        onWall = wall.loadOf({dem::vectorOf(touch.memory.shear)}, touch, sphere);
        onWall.power = onWall.lossyPower = 0;
      } else {
        const dem::ContactForce force = dem::forceOf(wall.respond(touch, sphere, pair, step));
        load.add(sphere, force, touch.normal, sphere.radius);
        onWall = wall.loadOf(force, touch, sphere);
      }
      addTo(wallLoads[index % loadCopies * walls.count + touch.wall], onWall);
      addToFacet(index, touch, onWall.force,
                 wall.loadedSliding(-onWall.force, touch, sphere, pair));
    }
    view.includeRate(slot, load, tally.rate);
  }
};

/// The walls, the facets near each sphere, and its touches.
class SphereWalls {
 public:
  explicit SphereWalls(const device::SphereWalls& walls)
      : hasOutlets_(std::count(walls.areOutlets.begin(), walls.areOutlets.end(), 1) > 0),
        facetCopies_(
            std::clamp(facetsWithCopies / std::max(walls.firstFacets.back(), 1), 1, loadCopies)) {
    facets_.load(walls.facets);
    nodes_.load(walls.nodes);
    firstNodes_.load(walls.firstNodes);
    firstFacets_.load(walls.firstFacets);
    holds_.load(walls.holds);
    facetLoads_.assign(walls.facets.size() * facetCopies_, dem::FacetLoad());
    areOutlets_.load(walls.areOutlets);
  }

  void place(const std::vector<device::PlacedWall>& walls) { placed_.load(walls); }

  void upload(const std::vector<dem::WallTouch>& touches, int sphereCount) {
    std::vector<int> counts(sphereCount);
    for (const dem::WallTouch& touch : touches) {
      ++counts[touch.sphere];
    }
    std::vector<int> firsts(sphereCount);
    std::exclusive_scan(counts.begin(), counts.end(), firsts.begin(), 0);
    current_.firsts.load(firsts);
    current_.counts.load(counts);
    current_.touches.load(touches);
  }

  std::vector<dem::WallTouch> download() const {
    const std::vector<int> firsts = current_.firsts.onHost();
    const std::vector<int> counts = current_.counts.onHost();
    const std::vector<dem::WallTouch> all = current_.touches.onHost();
    std::vector<dem::WallTouch> touches;
    for (std::size_t slot = 0; slot < counts.size(); ++slot) {
      std::copy_n(all.begin() + firsts[slot], counts[slot], std::back_inserter(touches));
    }
    return touches;
  }

  void list(const dem::Sphere* spheres, int count, double skin, Algorithms& algorithms) {
    if (placed_.empty()) {
      return;
    }
    firstNear_.assign(count + 1, 0);
    firstTouches_.assign(count + 1, 0);
    launchThreads(count, NearFacetThread<false>{spheres, view(), current_.lists(), skin,
                                                firstNear_.raw(), nullptr, firstTouches_.raw()});
    near_.makeRoom(algorithms.sumCounts(firstNear_));
    touchRoom_ = algorithms.sumCounts(firstTouches_);
    algorithms.select(count, IsNearWall{firstNear_.raw()}, nearSpheres_);
    launchThreads(count, NearFacetThread<true>{spheres, view(), current_.lists(), skin,
                                               firstNear_.raw(), near_.raw(), nullptr});
    current_.fitsLists = earlier_.fitsLists = false;
  }

  /// Comes before so many passes of addLoads, which it leaves nothing to set up.
  void clearLoads(std::size_t passes) {
    wallLoads_.assign(passes * loadCopies * placed_.size(), dem::WallLoad());
    if (!placed_.empty() && !std::exchange(earlier_.fitsLists, true)) {
      earlier_.firsts.load(firstTouches_);
      earlier_.counts.assign(firstTouches_.size() - 1, 0);
      earlier_.touches.makeRoom(touchRoom_);
    }
  }

  /// Adds to the spheres' loads. The first pass after a listing must be the only one.
  void addLoads(const SphereView& spheres, int count, const dem::Surface* surfaces, double step,
                std::size_t pass, Tallies<LoadTally>& tallies) {
    if (placed_.empty()) {
      return;
    }
    std::swap(current_, earlier_);
    leaving_.makeRoom(1 + count);
    launchThreads(hasOutlets_ ? 1 : 0, FillThread<int>{leaving_.raw(), 0});
    tallies.launchThreads(nearSpheres_.count(),
                          WallThread{spheres, view(), nearSpheres_.raw(), firstNear_.raw(),
                                     near_.raw(), earlier_.lists(), current_.lists(), surfaces,
                                     step, wallLoads_.raw() + pass * loadCopies * placed_.size(),
                                     leaving_.raw(), facetLoads_.raw(), facetCopies_});
  }

  /// After a burst that was halted before so many passes.
  void undoSkipped(std::size_t passes) {
    if (passes % 2 == 1 && !placed_.empty()) {
      std::swap(current_, earlier_);
    }
  }

  WallNeighbours neighbours() {
    return {nearSpheres_.raw(), nearSpheres_.count(), current_.lists(), current_.touches.count()};
  }

  /// By pass and wall.
  std::vector<std::vector<dem::WallLoad>> loads(std::size_t passes) const {
    const std::size_t inPass = loadCopies * placed_.size();
    std::vector all(passes, std::vector<dem::WallLoad>(placed_.size()));
    const std::vector<dem::WallLoad> copies = wallLoads_.firstOnHost(passes * inPass);
    for (std::size_t i = 0; i < copies.size(); ++i) {
      all[i / inPass][i % placed_.size()].add(copies[i]);
    }
    return all;
  }

  std::vector<dem::FacetLoad> takeFacetLoads() {
    const std::vector<dem::FacetLoad> copies = facetLoads_.onHost();
    facetLoads_.assign(copies.size(), dem::FacetLoad());
    std::vector<dem::FacetLoad> loads(facets_.size());
    for (std::size_t i = 0; i < copies.size(); ++i) {
      loads[i / facetCopies_].add(copies[i]);
    }
    return loads;
  }

  std::vector<int> leaving() {
    std::vector<int> ids(hasOutlets_ ? leaving_.at(0) : 0);
    if (!ids.empty()) {
      copyBytes(ids.data(), leaving_.raw() + 1, ids.size() * sizeof(int));
      std::sort(ids.begin(), ids.end());
    }
    return ids;
  }

 private:
  struct Touches {
    DeviceArray<int> firsts, counts;
    DeviceArray<dem::WallTouch> touches;
    bool fitsLists = false;

    TouchLists lists() { return {firsts.raw(), counts.raw(), touches.raw(), counts.count()}; }
  };

  WallView view() {
    return {facets_.raw(), nodes_.raw(),      firstNodes_.raw(), firstFacets_.raw(),
            holds_.raw(),  areOutlets_.raw(), placed_.raw(),     placed_.count()};
  }

  bool hasOutlets_;
  int facetCopies_;
  int touchRoom_ = 0;
  DeviceArray<device::SphereFacet> facets_;
  DeviceArray<BoxNode> nodes_;
  DeviceArray<dem::WallHold> holds_;
  DeviceArray<char> areOutlets_;
  DeviceArray<dem::FacetLoad> facetLoads_;
  DeviceArray<device::PlacedWall> placed_;
  DeviceArray<int> firstNodes_, firstFacets_, firstNear_, near_, firstTouches_, nearSpheres_,
      leaving_;
  DeviceArray<dem::WallLoad> wallLoads_;
  Touches current_, earlier_;
};

}  // namespace pm::PM_THREAD_LANES
