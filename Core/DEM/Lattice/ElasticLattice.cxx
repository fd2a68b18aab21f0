#include <algorithm>
#include <bitset>
#include <cmath>
#include <memory>

#include "Core/DEM/Lattice/Lattice.h"
#include "Core/DEM/Lattice/LatticeSites.h"
#include "Core/Model/Error.h"
#include "Core/Platform/HugePages.h"

namespace pm::dem {
namespace {

std::vector<Lame> moduliAt(const Body& body, const Points& places, int dimension) {
  const Eigen::ArrayXd youngs = parameterAt(body, "YoungsModulus", places);
  const Eigen::ArrayXd poissons = parameterAt(body, "PoissonsRatio", places);
  if ((poissons < 0).any()) {
    throw Error("PoissonsRatio is ", poissons.minCoeff(),
                ", and DEM Solver needs 0 or more. Raise it, or use MPM Solver.");
  }
  std::vector<Lame> moduli(places.size());
  for (Eigen::Index i = 0; i < youngs.size(); ++i) {
    moduli[i] = lameOf(youngs[i], poissons[i], dimension, body.planeState);
  }
  return moduli;
}

// What one cell gives to the bond between two of its corners, as parts of μV/L² and of V/L.
struct CellBond {
  int from;
  int to;
  double stiffness;
  double area;
};

// Only edges give the true θ at a surface. But below ν = 0.2 the two lattices that the diagonals
// form would then gain energy without bound by flying apart. The least share b of θ in diagonals
// that bars this has 3(1 − b)² + ¾b² = μ/(μ − λ), by Cauchy and Schwarz.
double diagonalShareFor(const std::vector<Lame>& moduli, const BodyOwnership& ownership) {
  double softening = 1.0 / 3;
  for (int site = 0; site < static_cast<int>(moduli.size()); ++site) {
    softening =
        std::max(softening, ownership.owns(site) ? 1 - moduli[site].lambda / moduli[site].mu : 0);
  }
  softening = ownership.ranks.largest(softening);
  const double share = (6 - std::sqrt(15 / softening - 9)) / 7.5;
  return share > 1e-9 ? share : 0;
}

// A triangle gives 2μt/√3 to each edge; a cube μh/4 to each edge and μh/2 to each face diagonal.
// Both are then isotropic with λ = μ. The areas make θ the trace of a uniform strain.
std::vector<CellBond> cellBonds(int dimension, double diagonalShare) {
  if (dimension == 2) {
    return {{0, 1, 8.0 / 3, 1.0 / 3}, {1, 2, 8.0 / 3, 1.0 / 3}, {0, 2, 8.0 / 3, 1.0 / 3}};
  }
  std::vector<CellBond> bonds;
  for (int from = 0; from < 8; ++from) {
    for (int to = from + 1; to < 8; ++to) {
      const std::size_t axes = std::bitset<3>(from ^ to).count();
      if (axes < 3) {
        bonds.push_back({from, to, axes == 1 ? 0.25 : 1,
                         0.125 * (axes == 1 ? 1 - diagonalShare : diagonalShare)});
      }
    }
  }
  return bonds;
}

// Sums the cells' contributions to each bond.
class BondSums {
 public:
  BondSums(const Points& positions, int mostForward)
      : positions_(positions),
        row_(mostForward),
        bonds_(largeVector<Bond>(positions.size() * mostForward)) {}

  Bond& between(int a, int b) {
    const auto [first, second] = std::minmax(a, b);
    Bond* bond = &bonds_[first * row_];
    while (bond->restLength != 0 && bond->second != second) {
      ++bond;
    }
    if (bond->restLength == 0) {
      *bond = {first, second, 0, (positions_[second] - positions_[first]).norm(), 0};
    }
    return *bond;
  }

  std::vector<Bond> take() {
    const auto unused = [](const Bond& bond) { return bond.restLength == 0; };
    bonds_.erase(std::remove_if(bonds_.begin(), bonds_.end(), unused), bonds_.end());
    return std::move(bonds_);
  }

 private:
  const Points& positions_;
  std::size_t row_;
  std::vector<Bond> bonds_;
};

// A crack need cut only one family of a triangular lattice's bonds to slip along a row, and so
// follows rows rather than the stress. A brittle lattice has this share of its stiffness in bonds
// across each pair of triangles, which leaves it isotropic.
constexpr double bracedShare = 0.6;

struct Braces {
  std::array<int, 3> beyond{};  // The sites beyond the edges opposite corners 0, 1 and 2.
  double share = 0;             // Of a whole cell; 0 at the surface.
};

Braces bracesOf(const CutCell& cell, const LatticeSites& sites) {
  const int side = Tiling::pointsUp(cell.index.x(), cell.index.y()) ? -1 : 1;
  const std::array<Eigen::Vector3i, 3> ways = {{{1, 0, 0}, {0, side, 0}, {-1, 0, 0}}};
  Braces braces{{}, bracedShare * cell.share};
  for (int corner = 0; corner < 3; ++corner) {
    const CutCell* other = sites.cellAt(cell.index + ways[corner]);
    if (other == nullptr) {
      return {};
    }
    braces.beyond[corner] = sites.cornersOf(*other)[2 - corner];
    braces.share = std::min(braces.share, bracedShare * other->share);
  }
  return braces;
}

LatticeBody fillSolid(const Seed& seed, double spacing, bool compact, int dimension, int threads) {
  const auto sites = std::make_shared<LatticeSites>(seed, spacing, threads, compact);
  LatticeBody body{sites->particles(threads), {}, {}};
  SeededBody& particles = body.particles;
  particles.cornersAt = [sites](const Vector3& point, const Vector3& outward) {
    return sites->cornersAt(point, outward);
  };
  particles.masses = particles.volumes * parameterAt(seed.body, "Density", particles.places());
  body.moduli = moduliAt(seed.body, particles.places(), dimension);

  const std::vector<CellBond> pattern =
      cellBonds(dimension, diagonalShareFor(body.moduli, particles.ownership));
  const bool isBraced = dimension == 2 && seed.type().has(materials::Breaks);
  BondSums sums(particles.positions, dimension == 3 ? 9 : isBraced ? 6 : 3);
  sites->forEachCell(threads, [&](const CutCell& cell) {
    const auto corners = sites->cornersOf(cell);
    double mu = 0;
    for (int corner = 0; corner < sites->cornerCount(); ++corner) {
      mu += body.moduli[corners[corner]].mu / sites->cornerCount();
    }
    const auto add = [&](Bond& bond, const CellBond& part, double share) {
      const double volume = share * sites->cellVolume();
      bond.stiffness += part.stiffness * mu * volume / (bond.restLength * bond.restLength);
      bond.area += part.area * volume / bond.restLength;
    };
    const auto [beyond, braced] = isBraced ? bracesOf(cell, *sites) : Braces();
    for (const CellBond& part : pattern) {
      add(sums.between(corners[part.from], corners[part.to]), part, cell.share - braced);
    }
    for (int corner = 0; corner < 3 && braced > 0; ++corner) {
      add(sums.between(corners[corner], beyond[corner]), pattern[corner], braced);
    }
  });
  body.bonds = sums.take();
  return body;
}

// Exact inside a triangular lattice. Other arrangements get the moduli as a mean over directions.
LatticeBody bondPoints(const Seed& seed, double spacing, int dimension, int threads) {
  LatticeBody body{seed.barePoints(spacing, dimension), {}, {}};
  SeededBody& particles = body.particles;
  particles.masses = massesAt(seed.body, particles.positions, particles.volumes);
  body.moduli = moduliAt(seed.body, particles.positions, dimension);
  body.bonds = bondsWithin(particles.positions, automaticCutoff * particles.spacing, threads);

  std::vector<int> degrees(particles.count());
  for (const Bond& bond : body.bonds) {
    ++degrees[bond.first];
    ++degrees[bond.second];
  }
  std::vector<double> own;
  for (int site = 0; site < particles.count(); ++site) {
    if (particles.ownership.owns(site)) {
      own.push_back(degrees[site]);
    }
  }
  const double interior = particles.ownership.ranks.sortedAt(own, particles.total() * 3LL / 4);
  for (Bond& bond : body.bonds) {
    const double volume =
        (particles.volumes[bond.first] + particles.volumes[bond.second]) / std::max(interior, 1.0);
    const double mu = (body.moduli[bond.first].mu + body.moduli[bond.second].mu) / 2;
    bond.stiffness =
        dimension * (dimension + 2) * mu * volume / (bond.restLength * bond.restLength);
    bond.area = dimension * volume / (2 * bond.restLength);
  }
  return body;
}

}  // namespace

LatticeBody elasticLattice(const Seed& seed, double spacing, bool compact, int dimension,
                           int threads) {
  return seed.solid ? fillSolid(seed, spacing, compact, dimension, threads)
                    : bondPoints(seed, spacing, dimension, threads);
}

}  // namespace pm::dem
