#pragma once

#include "Core/MPM/Grid/Layout.h"
#include "Core/Materials/HardeningCurve.h"

// What the vectorised MPM loops see: plain data, the same for every instruction set.
// Lengths are in cells and masses in units of the heaviest particle; time keeps its own unit.
namespace pm::mpm {

struct Plane {
  float normal[3];
  float offset;
};

/// One facet of a wall, in the coordinates of one block and of the tile that starts there.
struct WallFacet {
  Plane plane;
  Plane lastPlane;  ///< A step ago.
  Plane edges[3];   ///< Positive inside; two in 2D.
  int axis;         ///< Along which it mostly faces.
  float velocity[3];
  float spin[3];
  float friction;
  float restitution;
  bool sticky;
  double impulse[3];  ///< Given to the wall so far.
};

/// In cells: how far adjacent facets overlap.
constexpr double facetOverlap = 1e-3;

/// Boxes around this many facets: the lows along each axis, and then the highs.
struct alignas(64) FacetBounds {
  static constexpr int count = 16;
  float ends[2][3][count];
};

struct WallSpan {
  WallFacet* facets = nullptr;
  int count = 0;
  const FacetBounds* bounds = nullptr;  ///< Null for a few facets.
  const int* picks = nullptr;           ///< If not null, the span has only these.

  PM_PORTABLE WallFacet& operator[](int i) const { return facets[picks != nullptr ? picks[i] : i]; }
};

/// An acceleration: uniform + strength·d/(softening + |d|), with d the way to the centre.
struct FieldLoad {
  float uniform[3];
  float centre[3];
  float strength;
  float softening;
};

/// Groundwater about a tile.
struct Buoyancy {
  Plane table;    ///< Positive below it.
  float lift[3];  ///< Times the mobility, an acceleration.
};

/// A number that each particle has in a row, or, if the row is −1, that all of a run share.
struct Constant {
  int row;
  float value;
};

/// The end of one step and the start of the next, for particles of one kind in one tile.
struct RunTask {
  float* const* rows;
  int first;
  int count;
  Spline spline;
  float flipShare;  ///< Read if the tile has the layer Before.
  bool isAffine;
  bool staysInPlace;
  bool takesPressure;
  bool sharesMeanStress;
  bool leansOnWalls;
  bool isImplicit;  ///< If so, scattering leaves the moduli for `stiffen` in the rows of the rate.

  /// The law's, and last the mobility: 1/(density · cell size²), which turns a modulus into a
  /// squared speed.
  const Constant* constants;
  float bulkiness;    ///< Turns mass times mobility into the share of a cell that is filled.
  float fillPerMass;  ///< For soil: the same for a node's mass, or 0 if it may crowd freely.
  materials::Curve hardening;
  float axis;  ///< Of an axisymmetric model: its x. The bulkiness is then that at a radius of 1.

  const float* from[layerCount];  ///< Without Motion, it starts from the stored rows.
  float gatherStep;

  float* to[layerCount];  ///< Without Motion, it stores velocity and rate instead.
  float* strips;          ///< If not null, they take what goes to Motion.
  float scatterStep;
  const FieldLoad* loads;
  int loadCount;
  const Buoyancy* buoyancy;  ///< Null without a water table.

  WallSpan walls;
};

/// The largest values among particles.
struct Extremes {
  float squaredSpeed = 0;  ///< NaN once anything is not finite.
  float signalSpeed = 0;   ///< Of sound, and of viscous diffusion across a cell.
  float stray = 0;         ///< From the centre of the home cells, along any axis.
};

/// Adding up one layer of one block.
struct SumTask {
  const float* tiles[8];  ///< By `part`: the tile of which this block is that part.
  float* block;
  bool takesMeans;
  const float* weights;  ///< If not null, a block whose weights give the means, and the second.
  float addend[3];       ///< To each mean.
};

/// Contact with the walls, for one block.
struct StopTask {
  float* motion;
  const float* touch;
  const float* bearing;
  const float* strength;  ///< These three may be null.
  const float* pressure;
  const float* shape;
  float step;
  WallSpan walls;
  Spline spline;

  /// If not null, is told of each node that a facet stops, and whether it has stopped sliding too.
  void (*listener)(void* context, int node, WallFacet& facet, bool sticks);
  void* context;
};

/// The loops for one dimension.
struct KernelTable {
  using Transfer = Extremes (*)(const RunTask&);
  const Transfer* transfer;      ///< By the number of a material that has a law.
  const Transfer* ringTransfer;  ///< In 2D, the same for an axisymmetric model.

  /// Adds to to[Motion] the impulse that the velocities in from[Motion] cost in an implicit step.
  void (*stiffen)(const RunTask&);

  /// For each axis and particle of the run: the way to it along that axis from the nearest facet
  /// that faces along the axis, or 0 if there is none within Layout::homeStart() + 1.
  void (*findSides)(const RunTask&, float* const* ways);

  /// Sets a tile to the sum of its strips, and clears those.
  void (*fold)(float* strips, float* tile);
  void (*sum)(const SumTask&);
  void (*stopNodes)(const StopTask&);

  /// The largest velocity component in a block.
  float (*fastest)(const float* motion);
};

struct Kernels {
  KernelTable tables[2];

  const KernelTable& in(int dimension) const { return tables[dimension - 2]; }
};

}  // namespace pm::mpm
