#pragma once

#include "Core/Seeding/CutCells.h"

// The bonds that make one cell of a lattice isotropic, with λ = μ.
namespace pm::dem {

/// What a cell gives to the bond between two of its corners, as parts of μV/L² and of V/L. The
/// areas make the dilation θ the trace of a uniform strain.
struct CellBond {
  int from;
  int to;
  double stiffness;
  double area;
};

/// Whether a box with these sides is near enough to a cube.
bool canBeIsotropic(const Vector3& sides);

/// `softening` is the largest 1 − λ/μ of the material.
std::vector<CellBond> cellBonds(const Tiling& tiling, double softening);

/// Of a box that the surface cuts, the factor that moves a bond's stiffness to the side where the
/// material is. `centroid` runs from 0 to 1 across the box.
double sideFactor(const CellBond& bond, const Vector3& centroid, double softening);

}  // namespace pm::dem
