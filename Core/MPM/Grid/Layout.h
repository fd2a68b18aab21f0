#pragma once

#include "Core/MPM/Grid/Spline.h"

namespace pm::mpm {

/// The grid is stored in blocks of nodes. A tile is 2 blocks wide, and is the private grid of the
/// particles whose home is in its middle; they can stray from home by up to `margin` cells.
/// A node is 4 floats: a vector, then its weight.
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

  /// A strip is the 3 nodes along x of a quadratic stencil, in a line of the cache. In a tile these
  /// rows overlap, and a sum that is read across two recent writes stalls the processor.
  static constexpr int stripFloats = 16;
  constexpr int stripsInRow() const { return tileEdge() - 2; }
  constexpr int rowsInTile() const { return dimension == 2 ? tileEdge() : tileEdge() * tileEdge(); }
  constexpr int floatsInStrips() const { return stripFloats * stripsInRow() * rowsInTile(); }

  /// In a tile's coordinates: where the home cells start, and how far from their centre a
  /// particle can be with its stencil still in the tile.
  constexpr double homeStart() const { return margin() + 0.5; }
  constexpr double homeCentre() const { return homeStart() + blockEdge() / 2.0; }
  constexpr double reach(Spline spline) const { return blockEdge() - 0.5 - spline.lead(); }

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
  /// The law's state, followed by those of its constants that vary within the body.
  constexpr int lawRow() const { return massRow() + 1; }
};

/// What the grid holds. Tiles hold weighted sums over their particles; the blocks add those up.
/// All but the first are there only where they are needed.
enum Layer {
  Motion,  ///< Momentum with the step's impulses, by mass. In a block, the velocity.
  Before,  ///< For FLIP: the same without the impulses.
  /// The strain of cracks, by mass. In a block its mean over all the mass in Motion, and that mass,
  /// which is all that soil reads of it.
  Opening,
  Yielding,  ///< Mean stress, by volume and by how fast the particles yield.
  /// A liquid's tension and its viscosity over density, by volume. In a block the means, and third
  /// the volume of other pieces; after contact, the node's fill takes the viscosity's place.
  Pressure,
  Shape,  ///< Node − particle, by volume, where fields meet.
  Touch,  ///< Node − particle, by mass, over the particles that touch a wall.
  /// The impulse with which those particles would have a wall bear their stress, and last that of
  /// their cohesion.
  Bearing,
  Strength,  ///< Their own friction and their viscosity over density, by their area on the wall.
  layerCount
};

constexpr bool holdsMeans(int layer) { return layer <= Pressure; }

/// A run of particles starts at a multiple of this, and is padded with copies of its last.
constexpr int runAlignment = 16;

}  // namespace pm::mpm
