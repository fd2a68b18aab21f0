#pragma once

#include "Core/Backends/Cuda/PartnerLists.h"
#include "Core/Backends/Cuda/Tallies.h"

// Finds the partners of spheres, which it sorts into cells. Lengths are in the kernels' unit.
namespace pm::PM_THREAD_LANES {

/// Each level has the spheres of one size, to a factor of 2, in cells that suit those.
struct CellLevels {
  static constexpr int count = 8;
  static constexpr int bits = 20;

  Vec<double, 3> origin;
  double largest[count];  ///< Radii; 0 in an empty level.
  double skin;

  /// The origin is in the largest sphere.
  PM_PORTABLE void include(const CellLevels& other) {
    if (other.largest[0] > largest[0]) {
      origin = other.origin;
    }
    for (int level = 0; level < count; ++level) {
      largest[level] = max(largest[level], other.largest[level]);
    }
  }

  PM_PORTABLE int levelOf(double radius) const {
    int level = 0;
    for (double bound = largest[0] / 2; radius <= bound && level < count - 1; bound /= 2) {
      ++level;
    }
    return level;
  }

  /// Far from the origin many cells are one.
  PM_PORTABLE int cellAlong(int axis, double place, int level) const {
    constexpr double middle = 1 << (bits - 1);
    const double cell = std::floor((place - origin[axis]) / (2 * largest[level] + skin)) + middle;
    return static_cast<int>(cell > 0 ? min(cell, 2 * middle - 2) : 0);
  }

  /// Cells along x follow each other.
  PM_PORTABLE static std::int64_t keyOf(int level, int x, int y, int z) {
    return ((std::int64_t{level} << bits | z) << bits | y) << bits | x;
  }
};

struct LevelThread {
  SphereView view;
  CellLevels levels;

  PM_PORTABLE void operator()(int slot, CellLevels& fit) const {
    const Ball ball = view.packed[slot].ball;
    CellLevels own{ball.centre, {}, 0};
    for (int level = 0; level < CellLevels::count && view.spheres[slot].id >= 0; ++level) {
      own.largest[level] = level == levels.levelOf(ball.radius) ? ball.radius : 0;
    }
    fit.include(own);
  }
};

struct CellThread {
  SphereView view;
  CellLevels levels;
  Vector3* anchors;
  std::int64_t* keys;
  int* slots;

  PM_PORTABLE void operator()(int slot) const {
    const Ball ball = view.packed[slot].ball;
    const int level = levels.levelOf(ball.radius);
    const auto cell =
        makeVec<int, 3>([&](int a) { return levels.cellAlong(a, ball.centre[a], level); });
    anchors[slot] = view.spheres[slot].position;
    keys[slot] =
        view.spheres[slot].id < 0 ? INT64_MAX : CellLevels::keyOf(level, cell[0], cell[1], cell[2]);
    slots[slot] = slot;
  }
};

struct SortedBallThread {
  const PackedSphere* packed;
  const int* slots;
  Ball* balls;
  PM_PORTABLE void operator()(int index) const { balls[index] = packed[slots[index]].ball; }
};

/// First it counts a sphere's partners. Once there is room it lists them, with their memory.
struct PartnerThread {
  SphereView view;
  dem::BondGraph bonds;
  CellLevels levels;
  const std::int64_t* keys;  ///< These three in the order of the cells.
  const int* slots;
  const Ball* balls;
  PartnerView old;
  PartnerView fresh;
  bool counts;

  PM_PORTABLE bool holdTogether(int low, int high) const {
    const dem::Sphere& a = view.spheres[low];
    const dem::Sphere& b = view.spheres[high];
    return a.piece == b.piece &&
           (a.role != dem::Role::Site || bonds.areJoined(a.id, b.id, view.followers[low].spacing));
  }

  /// Calls visit(slot) for the spheres of a level that lie within the skin of the ball.
  template <class Visit>
  PM_PORTABLE void forNear(const Ball& own, int level, const Visit& visit) const {
    const double range = own.radius + levels.skin + levels.largest[level];
    const auto low =
        makeVec<int, 3>([&](int a) { return levels.cellAlong(a, own.centre[a] - range, level); });
    const auto high =
        makeVec<int, 3>([&](int a) { return levels.cellAlong(a, own.centre[a] + range, level); });
    for (int z = low[2]; z <= high[2]; ++z) {
      for (int y = low[1]; y <= high[1]; ++y) {
        const std::int64_t last = CellLevels::keyOf(level, high[0], y, z);
        for (int i = firstFrom(keys, fresh.sphereCount, CellLevels::keyOf(level, low[0], y, z));
             i < fresh.sphereCount && keys[i] <= last; ++i) {
          const Ball other = balls[i];
          const Vec<double, 3> way = minus(own.centre, other.centre);
          if (const double reach = own.radius + other.radius + levels.skin;
              dot(way, way) < reach * reach) {
            visit(slots[i]);
          }
        }
      }
    }
  }

  // The lists change little, so the search goes on from where the last one ended.
  PM_PORTABLE void recall(int slot) const {
    const int oldCount = slot < old.sphereCount ? old.counts[slot] : 0;
    for (int number = 0, next = 0; number < fresh.counts[slot]; ++number) {
      const auto other = static_cast<int>(fresh.partners[fresh.entry(slot, number)].slot);
      for (int tries = 0; tries < oldCount; ++tries) {
        const std::int64_t entry = old.entry(slot, next);
        next = next + 1 < oldCount ? next + 1 : 0;
        if (static_cast<int>(old.partners[entry].slot) == other) {
          fresh.set(slot, number, other, old.memoryAt(entry));
          break;
        }
      }
    }
  }

  PM_PORTABLE void operator()(int slot) const {
    if (view.spheres[slot].id < 0) {
      return;
    }
    const Ball own = view.packed[slot].ball;
    const bool isLoose = view.spheres[slot].piece < 0;
    int count = 0;
    for (int level = 0; level < CellLevels::count; ++level) {
      if (levels.largest[level] == 0) {
        continue;
      }
      forNear(own, level, [&](int other) {
        if (other != slot &&
            (isLoose || !holdTogether(std::min(slot, other), std::max(slot, other)))) {
          if (!counts) {
            fresh.set(slot, count, other, {});
          }
          ++count;
        }
      });
    }
    if (counts) {
      fresh.counts[slot] = count;
    } else {
      recall(slot);
    }
  }
};

class PartnerSearch {
 public:
  void fitTo(const SphereView& view, int count, double unit) {
    unit_ = unit;
    levels_ = {};
    // The first pass has one level, and finds the largest of all.
    for (int pass = 0; pass < 2; ++pass) {
      fits_.launchThreads(count, LevelThread{view, levels_});
      levels_ = fits_.take();
    }
  }

  /// Sets the `anchors` to where the spheres are. Returns whether there are any pairs.
  bool renew(PartnerLists& lists, const SphereView& view, int count, const dem::BondGraph& bonds,
             double skin, Vector3* anchors, Algorithms& algorithms) {
    levels_.skin = skin / unit_;
    keys_.makeRoom(count);
    slots_.makeRoom(count);
    balls_.makeRoom(count);
    launchThreads(count, CellThread{view, levels_, anchors, keys_.raw(), slots_.raw()});
    algorithms.sortByKey(keys_, slots_);
    launchThreads(count, SortedBallThread{view.packed, slots_.raw(), balls_.raw()});

    std::swap(lists, old_);
    const auto search = [&](bool counts) {
      launchThreads(count, PartnerThread{view, bonds, levels_, keys_.raw(), slots_.raw(),
                                         balls_.raw(), old_.view(), lists.view(), counts});
    };
    lists.begin(count);
    search(true);
    const bool hasPairs = lists.makeRoom(algorithms);
    if (hasPairs) {
      search(false);
    }
    return hasPairs;
  }

 private:
  CellLevels levels_{};
  double unit_ = 1;
  DeviceArray<std::int64_t> keys_;
  DeviceArray<int> slots_;
  DeviceArray<Ball> balls_;
  PartnerLists old_;
  Tallies<CellLevels> fits_;
};

}  // namespace pm::PM_THREAD_LANES
