#pragma once

#include <cstdint>

#include "Core/DEM/Contact/PairTouch.h"
#include "Core/Math/RowHash.h"

// What the vectorised loops over spheres see: plain data, the same for every instruction set.
// Places and the sums of forces are doubles, which keeps a tiny overlap and the momentum.
namespace pm::dem {

/// Grains and drops of liquid move on their own. Members of a clump and sites of a lattice follow
/// their body, and pass their loads on to it.
enum class Role : std::uint8_t { Grain, Drop, Member, Site };

/// These three lie in memory as Sphere, SphereLoad and WallTouch do.
struct PlainSphere {
  double place[4];   ///< The centre, then the radius.
  double motion[4];  ///< The velocity, then the inverse mass.
  double spin[4];    ///< The last is no number.
  int names[3];
  Role role;
};
struct PlainLoad {
  double force[3];
  double torque[3];
  float lossy[3];
  float stiffness;
  float damping;
  int contacts;
};
struct PlainTouch {
  int sphere;
  int wall;
  double normal[4];  ///< Then the gap.
  double memory[8];
  double standOff;
  int facet;
  int share;
};

/// A sphere as pairs read it, in the kernels' units and in one line of the cache.
struct alignas(64) PackedSphere {
  double place[4];

  /// The velocity and the inverse mass; the spin times the radius, and the radius if it turns.
  float motion[8];
};

/// Lists are padded with the pair of these slots, whose spheres are far apart.
constexpr int paddingSlots[2] = {-2, -1};

/// The sums over a sphere's contacts.
struct alignas(64) PackedLoad {
  double force[4];  ///< Then the number of contacts.

  /// The force without a potential, and the stiffness; the torque of the whole force over the
  /// radius, and the damping.
  float rest[8];
};

struct PackedTorque {
  float vector[4];
};

/// Some consecutive spheres.
struct SphereSpan {
  int count;
  PlainSphere* spheres;
  PackedSphere* packed;
  ContactUnits units;
};

struct MoveTask {
  SphereSpan span;
  const PlainLoad* loads;
  const double* anchors;  ///< Three numbers each.
  double gravity[3];
  double squaredGyration;  ///< Over the squared radius.
  double kick;
  double drift;
};

/// Of shifts from the anchors, and of velocities.
struct MoveTally {
  double lows[2][4];
  double highs[2][4];
  double largestSquared[2];
  double lossyPower;  ///< Before and after, added.
};

/// Pairs are stored in groups of this many. Within a group each number has a row.
constexpr int pairsInGroup = 16;

/// The rows of a group's memory: forgiven, closing, shear, and only if it rolls, rolling.
constexpr int memoryRows(bool rolls) { return rolls ? 8 : 5; }

/// The rows of what a group shows in the output.
enum ShownRow {
  ShownNormal = 0,
  ShownForce = 3,
  ShownCloseness = 6,  ///< The distance over the two radii; 0 for a pair that does not touch.
  ShownOverlap,
  ShownEnergy,
  ShownShearEnergy,
  ShownSpring,
  shownRows
};

/// Loads on the spheres of other chunks go to this many spare ones, so that few wait for another.
constexpr int spareLoads = 16;

struct PairTask {
  int count;                   ///< A multiple of pairsInGroup.
  const int* ends;             ///< Two slots for each pair.
  const PackedSphere* packed;  ///< By slot.
  int firstSlot;               ///< Of the chunk.
  int slotCount;

  /// Each is a row for all pairs, or, unless it varies, one group's worth.
  const float* constants[law::constantCount];
  bool varies[law::constantCount];
  law::Parts parts;

  ContactUnits units;
  float step;
  float* memory;
  PackedLoad* sums;       ///< The chunk's, and the spare ones. They come and are left as zeros.
  PackedTorque* torques;  ///< The same against rolling, if it rolls.
  PlainLoad* loads;       ///< The chunk's.
  float* shown;
};

/// A pair whose gap is under this share of its radii counts as touching in the lists.
constexpr double closeGap = 1e-5;

/// Pairs that have been apart since they were listed.
struct GapTask {
  int groupCount;
  const int* ends;
  const PackedSphere* packed;
  double travel;  ///< No two spheres have come nearer by more than this grows.
  double* dues;   ///< By group: the travel up to which none can be close.
};

/// The law between a wall and a sphere of radius 1.
struct WallJoint {
  double stiffness[4];  ///< Hertz's, the linear one that grows with the radius, and that which
                        ///< does not; then the shear ratio.
  double losses[4];     ///< Friction, rolling friction, the damping ratio, and twisting friction.
};

/// What a touch has done to one facet over some steps.
struct FacetShare {
  double impulse[3];
  double loadedSliding;  ///< The normal force times the distance slid.
  int wall;
  int facet;
};

struct WallPress {
  WallJoint joint;
  PlainTouch* touch;
};

/// Grains and members that overlap one wall, which holds nothing.
struct WallTask {
  int count;
  const WallPress* presses;
  const PlainSphere* spheres;  ///< These two by slot.
  PlainLoad* loads;
  double pivot[3];
  double velocity[3];
  double spin[3];
  double belt[3];
  double step;
  FacetShare* shares;
};

/// As WallLoad.
struct WallTotals {
  double force[3];
  double torque[3];
  double power;
  double lossyPower;
  double impedance;
};

/// The spheres of one size in hashed cells. Coordinates count parts of a cell, and wrap round.
struct GridLevel {
  static constexpr int cellBits = 10;
  static constexpr int padding = 16;  ///< So many entries can be read past the last.

  double partsInLength;
  double reach;  ///< The largest.
  int dimension;
  int count;
  std::uint64_t mask;
  const int* starts;  ///< The first entry of each bucket.

  /// By entry.
  const std::int32_t* coordinates[3];
  const float* reaches;  ///< In parts.
  const std::int32_t* rows;
  const int* slots;

  std::int64_t partOf(double length) const {
    const double bounded = clamp(length * partsInLength, -1e18, 1e18);
    const auto whole = static_cast<std::int64_t>(bounded);
    return whole - (bounded < static_cast<double>(whole) ? 1 : 0);
  }
  /// Tells apart rows of cells that share buckets.
  static std::int32_t rowOf(std::int64_t y, std::int64_t z) {
    return static_cast<std::int32_t>((y & 0x7FFF) | (z & 0x7FFF) << 15);
  }
};

struct SearchTask {
  const double* centre;
  double reach;
  int skipped[2];  ///< The first and last slot that is not wanted.
  int* found;
  int room;
};

struct ContactKernels {
  void (*pack)(const SphereSpan&);
  /// Kicks and drifts grains and drops, and packs all.
  MoveTally (*move)(const MoveTask&);

  /// Returns how many it found, with some that are just out of reach; −1 if they have no room.
  int (*search)(const GridLevel&, const SearchTask&);
  /// Lists the pairs that have come close, and returns their number.
  int (*findClose)(const GapTask&, int* close);

  /// Sets the chunk's loads, and returns the index of the one that asks for the shortest step. By
  /// the parts of the law.
  int (*findLoads[3])(const PairTask&);
  /// Fills `shown` in place of the loads, and leaves the memory as it is.
  void (*show)(const PairTask&);

  WallTotals (*addWallLoads)(const WallTask&);
};

}  // namespace pm::dem
