#include "Core/DEM/Lattice/CellBonds.h"

#include <bitset>

namespace pm::dem {
namespace {

// The diagonals alone give the shear modulus, and the edges what they leave of λ + 2μ.
Eigen::Array3d edgeModuli(const Vector3& sides) {
  const Eigen::Array3d squares = sides.array().square();
  return 4 - squares * squares.inverse().sum();
}

double diagonalStiffness(double first, double second) {
  return std::pow(first / second + second / first, 2) / 4;
}

// For each axis, the part of its strain that the diagonals of the two planes along it feel.
Eigen::Array3d feltByDiagonals(const Vector3& sides) {
  const Eigen::Array3d squares = sides.array().square();
  return Eigen::Array3d::NullaryExpr(
      [&](Eigen::Index a) { return (squares[a] / (squares[a] + squares)).sum() - 0.5; });
}

// Only edges give the true θ at a surface. But below ν = 0.2 the two lattices that the diagonals
// form would then gain energy without bound by flying apart. By Cauchy and Schwarz, the least share
// b of θ in diagonals that bars this has, in a cube, 3(1 − b)² + ¾b² = μ/(μ − λ).
double diagonalShareFor(const Vector3& sides, double softening) {
  const Eigen::Array3d compliances = edgeModuli(sides).inverse();
  const Eigen::Array3d felt = feltByDiagonals(sides);
  const double excess = compliances.sum() - 1 / softening;
  if (softening <= 0 || excess < 1e-8) {
    return 0;
  }
  double square = (compliances * felt.square()).sum();
  for (int a = 0; a < 3; ++a) {
    square += 0.25 / diagonalStiffness(sides[a], sides[(a + 1) % 3]);
  }
  const double half = (compliances * felt).sum();
  return (half - std::sqrt(std::max(half * half - square * excess, 0.0))) / square;
}

}  // namespace

bool canBeIsotropic(const Vector3& sides) { return edgeModuli(sides).minCoeff() > 0.3; }

// A triangle gives 2μt/√3 to each edge; a cube μh/4 to each edge and μh/2 to each face diagonal.
std::vector<CellBond> cellBonds(const Tiling& tiling, double softening) {
  if (tiling.triangular) {
    return {{0, 1, 8.0 / 3, 1.0 / 3}, {1, 2, 8.0 / 3, 1.0 / 3}, {0, 2, 8.0 / 3, 1.0 / 3}};
  }
  const Vector3 sides = tiling.step / tiling.step.x();
  const double diagonalShare = diagonalShareFor(sides, softening);
  std::vector<CellBond> bonds;
  for (int from = 0; from < 8; ++from) {
    for (int to = from + 1; to < 8; ++to) {
      const std::bitset<3> axes(from ^ to);
      const int first = axes[0] ? 0 : axes[1] ? 1 : 2;
      if (axes.count() == 1) {
        bonds.push_back({from, to, edgeModuli(sides)[first] / 4,
                         (1 - diagonalShare * feltByDiagonals(sides)[first]) / 8});
      } else if (axes.count() == 2) {
        bonds.push_back(
            {from, to, diagonalStiffness(sides[first], sides[axes[2] ? 2 : 1]), diagonalShare / 8});
      }
    }
  }
  return bonds;
}

double sideFactor(const CellBond& bond, const Vector3& centroid, double softening) {
  // Where the dilation lowers the energy, every bond needs its stiffness to bear that.
  const double reach = 0.9 * std::clamp(1 - 3 * softening, 0.0, 1.0);
  double factor = 1;
  for (int axis = 0; axis < 3; ++axis) {
    if (((bond.from ^ bond.to) >> axis & 1) == 0) {
      factor *= 1 + reach * (2 * centroid[axis] - 1) * ((bond.from >> axis & 1) == 1 ? 1 : -1);
    }
  }
  return factor;
}

}  // namespace pm::dem
