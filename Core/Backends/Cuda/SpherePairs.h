#pragma once

#include <thrust/binary_search.h>

#include <numeric>

#include "Core/Backends/Cuda/DeviceArray.h"
#include "Core/Backends/Cuda/SphereThreads.h"

// Contact between spheres. A pair is listed by both, which compute it the same way round and so
// find the same force. No sum depends on the order of the threads.
namespace pm::PM_THREAD_LANES {

struct Partner {
  int slot;
  dem::law::Memory<float> memory;
};

struct PartnerLists {
  int* firsts;
  Partner* partners;
  int sphereCount;
};

/// Cells wide enough that all partners of a sphere are in those around its own. Far from the origin
/// many are one.
struct Cells {
  static constexpr int bits = 21;
  static constexpr std::uint64_t none = UINT64_MAX;

  Vector3 origin;
  double width;
  std::uint64_t* keys;  ///< Once they are sorted, `slots` has the sphere of each.
  int* slots;
  int count;

  PM_PORTABLE std::uint64_t keyOf(const Vector3& place) const {
    constexpr double middle = 1 << (bits - 1);
    std::uint64_t key = 0;
    for (int a = 2; a >= 0; --a) {
      const double cell = std::floor((place[a] - origin[a]) / width) + middle;
      key = key << bits | static_cast<std::uint64_t>(cell > 1 ? min(cell, 2 * middle - 2) : 1);
    }
    return key;
  }
};

struct CellThread {
  Cells cells;
  const dem::Sphere* spheres;
  Vector3* anchors;

  PM_PORTABLE void operator()(int slot) const {
    anchors[slot] = spheres[slot].position;
    cells.keys[slot] = spheres[slot].id >= 0 ? cells.keyOf(spheres[slot].position) : Cells::none;
    cells.slots[slot] = slot;
  }
};

/// First it counts a sphere's partners. Once the counts are summed it lists them, with their
/// memory.
template <bool Lists>
struct PartnerThread {
  SphereView view;
  dem::BondGraph bonds;
  Cells cells;
  int dimension;
  double skin;
  PartnerLists old;
  PartnerLists fresh;

  PM_PORTABLE bool mayTouch(int low, int high) const {
    const dem::Sphere& a = view.spheres[low];
    const dem::Sphere& b = view.spheres[high];
    return (a.position - b.position).norm() < a.radius + b.radius + skin &&
           (a.piece < 0 || a.piece != b.piece ||
            (a.role == dem::Role::Site &&
             !bonds.areJoined(a.id, b.id, view.followers[low].spacing)));
  }

  PM_PORTABLE Partner recalled(int slot, int other) const {
    if (slot < old.sphereCount) {
      for (int i = old.firsts[slot]; i < old.firsts[slot + 1]; ++i) {
        if (old.partners[i].slot == other) {
          return old.partners[i];
        }
      }
    }
    return {other, {}};
  }

  PM_PORTABLE void operator()(int slot) const {
    const std::uint64_t own = cells.keyOf(view.spheres[slot].position);
    const int rows = view.spheres[slot].id < 0 ? 0 : dimension == 2 ? 3 : 9;
    int count = 0;
    for (int row = 0; row < rows; ++row) {
      // Three cells along x follow each other.
      const std::int64_t z = dimension == 2 ? 0 : row / 3 - 1;
      const std::uint64_t middle =
          own + (z * (1 << Cells::bits) + row % 3 - 1) * (1 << Cells::bits);
      for (auto i =
               thrust::lower_bound(thrust::seq, cells.keys, cells.keys + cells.count, middle - 1) -
               cells.keys;
           i < cells.count && cells.keys[i] <= middle + 1; ++i) {
        const int other = cells.slots[i];
        if (other != slot && mayTouch(std::min(slot, other), std::max(slot, other))) {
          if (Lists) {
            fresh.partners[fresh.firsts[slot] + count] = recalled(slot, other);
          }
          ++count;
        }
      }
    }
    if (!Lists) {
      fresh.firsts[slot] = count;
    }
  }
};

struct PairThread {
  SphereView view;
  PartnerLists lists;
  const dem::Surface* surfaces;
  dem::ContactUnits units;
  double step;
  RateKey* rate;

  // On the first of the two.
  PM_PORTABLE dem::ContactForce respond(const dem::Sphere& a, const dem::Sphere& b,
                                        const dem::law::Encounter<double>& encounter,
                                        dem::law::Memory<float>& stored) const {
    const double speed = units.length / units.time;
    const double force = units.force();
    const double torque = force * units.length;
    dem::law::Memory<double> memory{
        units.length * stored.forgiven, speed * stored.closing,
        makeVec<double, 3>([&](int i) { return force * stored.shear[i]; }),
        makeVec<double, 3>([&](int i) { return torque * stored.rolling[i]; })};
    const dem::law::Joint<double> joint = dem::jointBetween(a, b, surfaces);
    const dem::law::Reaction<double> reaction = dem::law::respond(
        joint, false, joint[dem::law::RollingFriction] > 0, encounter, step, memory);
    stored = {};
    if (max(encounter.overlap, reaction.stiffness) > 0) {
      stored = {
          static_cast<float>(memory.forgiven / units.length),
          static_cast<float>(memory.closing / speed),
          makeVec<float, 3>([&](int i) { return static_cast<float>(memory.shear[i] / force); }),
          makeVec<float, 3>([&](int i) { return static_cast<float>(memory.rolling[i] / torque); })};
    }
    return dem::forceOf(reaction);
  }

  PM_PORTABLE void addContact(int slot, Partner& partner, dem::SphereLoad& load) const {
    const dem::Sphere& a = view.spheres[std::min(slot, partner.slot)];
    const dem::Sphere& b = view.spheres[std::max(slot, partner.slot)];
    const double radii = a.radius + b.radius;
    Vector3 way = a.position - b.position;
    if (way.squaredNorm() >= radii * radii && partner.memory.forgiven < 0) {
      return;
    }
    way[0] += 1e-15 * units.length;  // Two centres may coincide.
    const double distance = way.norm();
    const double closeness = distance / radii;
    const Vector3 normal = 1 / distance * way;
    const Vector3 rims = a.radius * a.spin + b.radius * b.spin;
    dem::ContactForce contact = respond(
        a, b,
        {dem::vecOf(normal), dem::vecOf(a.velocity - b.velocity - closeness * rims.cross(normal)),
         dem::vecOf(a.spin - b.spin), radii - distance, 1 / (a.inverseMass + b.inverseMass)},
        partner.memory);
    const double side = slot < partner.slot ? 1 : -1;
    contact.force *= side;
    contact.torque *= side;
    const dem::Sphere& own = view.spheres[slot];
    load.add(own, contact, side * normal, closeness * own.radius);
  }

  PM_PORTABLE void operator()(int slot) const {
    dem::SphereLoad load;
    for (int i = lists.firsts[slot]; i < lists.firsts[slot + 1]; ++i) {
      addContact(slot, lists.partners[i], load);
    }
    view.loads[slot] = load;
    const dem::Sphere& sphere = view.spheres[slot];
    dem::CriticalRate own;
    if (sphere.role == dem::Role::Site) {
      own.includeSite(load.stiffness, load.damping, view.followers[slot].bondStep, sphere.id);
    } else if (sphere.role == dem::Role::Grain) {
      own.include(load.stiffness, load.damping, sphere.id);
    }
    rate->include(own);
  }
};

/// Each sphere's partners, and what their contacts remember.
class SpherePairs {
 public:
  void upload(const std::vector<dem::PairTouch>& pairs, int sphereCount) {
    std::vector<int> firsts(sphereCount + 1);
    for (const dem::PairTouch& pair : pairs) {
      ++firsts[pair.first];
      ++firsts[pair.second];
    }
    std::partial_sum(firsts.begin(), firsts.end(), firsts.begin());
    std::vector<Partner> partners(2 * pairs.size());
    for (const dem::PairTouch& pair : pairs) {
      partners[--firsts[pair.first]] = {pair.second, pair.memory};
      partners[--firsts[pair.second]] = {pair.first, pair.memory};
    }
    firsts_.load(firsts);
    partners_.load(partners);
  }

  std::vector<dem::PairTouch> download(bool withApart) const {
    const std::vector<int> firsts = firsts_.onHost();
    const std::vector<Partner> partners = partners_.onHost();
    std::vector<dem::PairTouch> pairs;
    for (int slot = 0; slot + 1 < firsts_.count(); ++slot) {
      for (int i = firsts[slot]; i < firsts[slot + 1]; ++i) {
        if (slot < partners[i].slot && (withApart || partners[i].memory.forgiven >= 0)) {
          pairs.push_back({slot, partners[i].slot, partners[i].memory});
        }
      }
    }
    return pairs;
  }

  /// Sets the `anchors` to where the spheres are. Returns whether there are any pairs.
  bool list(const SphereView& view, const dem::BondGraph& bonds, Cells cells, int dimension,
            double skin, Vector3* anchors) {
    keys_.makeRoom(cells.count);
    slots_.makeRoom(cells.count);
    cells.keys = keys_.raw();
    cells.slots = slots_.raw();
    launchThreads(cells.count, CellThread{cells, view.spheres, anchors});
    sortByKey(keys_, slots_);

    const PartnerLists old = lists();
    firsts_.swap(oldFirsts_);
    partners_.swap(oldPartners_);
    firsts_.assign(cells.count + 1, 0);
    launchThreads(cells.count,
                  PartnerThread<false>{view, bonds, cells, dimension, skin, old, lists()});
    partners_.makeRoom(sumCounts(firsts_));
    launchThreads(partners_.empty() ? 0 : cells.count,
                  PartnerThread<true>{view, bonds, cells, dimension, skin, old, lists()});
    return !partners_.empty();
  }

  PartnerLists lists() { return {firsts_.raw(), partners_.raw(), firsts_.count() - 1}; }

 private:
  DeviceArray<std::uint64_t> keys_;
  DeviceArray<int> slots_, firsts_, oldFirsts_;
  DeviceArray<Partner> partners_, oldPartners_;
};

}  // namespace pm::PM_THREAD_LANES
