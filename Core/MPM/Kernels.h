#pragma once

#include "Core/MPM/Laws/Registry.h"

// What the vectorised MPM loops see: plain data, the same for every instruction set.
// Lengths are in cells and masses in units of the heaviest particle; time keeps its own unit.
namespace pm::mpm {

/// The grid is stored in blocks of nodes. A tile is 2 blocks wide, and is the private grid of the
/// particles whose home is in its middle; they can stray from home by `margin` cells.
/// A node is 4 floats: a vector, then the mass.
struct Layout {
  int dimension;

  constexpr int blockEdge() const { return dimension == 2 ? 8 : 4; }
  constexpr int tileEdge() const { return 2 * blockEdge(); }
  constexpr int margin() const { return blockEdge() / 2 - 1; }
  constexpr int blocksInTile() const { return 1 << dimension; }
  constexpr int blockNodes() const { return 64; }
  constexpr int blockFloats() const { return 4 * blockNodes(); }
  /// With room for a row's vector to reach past the last node.
  constexpr int tileFloats() const { return blockFloats() * blocksInTile() + 16; }

  /// In a tile's coordinates: where the home cells start, and how far from their centre a
  /// particle can be with its stencil still in the tile.
  constexpr double homeStart() const { return margin() + 0.5; }
  constexpr double homeCentre() const { return homeStart() + blockEdge() / 2.0; }
  constexpr double reach() const { return margin() + blockEdge() / 2.0; }

  /// Where a tile holds the row of nodes along x that is row `row` of its block `part`.
  /// Bit a of `part` is the block's side along axis a.
  constexpr int rowInTile(int part, int row) const {
    const int x = (part & 1) * blockEdge();
    const int y = ((part >> 1) & 1) * blockEdge() + row % blockEdge();
    const int z = (part >> 2) * blockEdge() + row / blockEdge();
    return 4 * (x + tileEdge() * (y + tileEdge() * z));
  }
  constexpr int rowsInBlock() const { return blockNodes() / blockEdge(); }

  /// Particles are stored as one array ("row") for each number. These are the first rows of each
  /// quantity. The position is anchor + travel, so that a float keeps a tiny displacement.
  constexpr int anchorRow() const { return 0; }
  constexpr int travelRow() const { return dimension; }
  constexpr int velocityRow() const { return 2 * dimension; }
  constexpr int rateRow() const { return 3 * dimension; }
  constexpr int massRow() const { return (3 + dimension) * dimension; }
  /// 1/(density · cell size²), which turns a modulus into a squared speed.
  constexpr int mobilityRow() const { return massRow() + 1; }
  /// The law's state, followed by its constants.
  constexpr int lawRow() const { return massRow() + 2; }
};

/// A run of particles starts at a multiple of this, and is padded with copies of its last.
constexpr int runAlignment = 16;

struct Plane {
  float normal[3];
  float offset;
};

/// One facet of a wall, in the coordinates of one block and of the tile that starts there.
struct WallFacet {
  Plane plane;
  Plane lastPlane;  ///< A step ago.
  Plane edges[3];   ///< Positive inside; two in 2D.
  float velocity[3];
  float spin[3];
  float friction;
  bool sticky;
  double impulse[3];  ///< Given to the wall so far.
};

struct WallSpan {
  WallFacet* facets = nullptr;
  int count = 0;
};

/// An acceleration: uniform + strength·d/(softening + |d|), with d the way to the centre.
struct FieldLoad {
  float uniform[3];
  float centre[3];
  float strength;
  float softening;
};

/// The end of one step and the start of the next, for particles of one law in one tile.
struct RunTask {
  float* const* rows;
  int first;
  int count;

  const float* velocities;  ///< The tile to gather from; null to start from the stored rows.
  float gatherStep;

  float* momenta;  ///< The tile to scatter to; null to store velocity and rate instead.
  float scatterStep;
  const FieldLoad* loads;
  int loadCount;

  WallSpan walls;
  float* moments;  ///< A tile for Σ mass·(node − particle), over the particles that touch a wall.
};

/// The largest values among particles.
struct Extremes {
  float squaredSpeed = 0;  ///< NaN once anything is not finite.
  float signalSpeed = 0;   ///< Of sound, and of viscous diffusion across a cell.
  float stray = 0;         ///< From the centre of the home cells, along any axis.
};

/// The grid's part of a step, for one block.
struct BlockTask {
  const float* momenta[8];  ///< By `part`: the tile of which this block is that part.
  const float* moments[8];
  float* velocities;
  float gravityKick[3];
  WallSpan walls;
};

using RunKernel = Extremes (*)(const RunTask&);

/// Returns the largest velocity component.
using BlockKernel = float (*)(const BlockTask&);

struct Kernels {
  RunKernel transfer[2][Laws::count];  ///< By dimension − 2 and law.
  BlockKernel update[2];
};

}  // namespace pm::mpm
