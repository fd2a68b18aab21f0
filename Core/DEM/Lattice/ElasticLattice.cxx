#include <algorithm>

#include <cmath>
#include <memory>
#include <numeric>

#include "Core/DEM/Lattice/CellBonds.h"
#include "Core/DEM/Lattice/Lattice.h"
#include "Core/DEM/Lattice/LatticeSites.h"
#include "Core/Model/Error.h"
#include "Core/Platform/HugePages.h"
#include "Core/Seeding/Moduli.h"

namespace pm::dem {
namespace {

std::vector<Lame> latticeModuliAt(const Body& body, const Points& places, int dimension) {
  if (const Eigen::ArrayXd poissons = parameterAt(body, "PoissonsRatio", places);
      (poissons < 0).any()) {
    throw Error("PoissonsRatio is ", poissons.minCoeff(),
                ", and DEM Solver needs 0 or more. Raise it, or use MPM Solver.");
  }
  return moduliAt(body, places, dimension);
}

double softeningOf(const std::vector<Lame>& moduli, const BodyOwnership& ownership) {
  double softening = 0;
  for (int site = 0; site < static_cast<int>(moduli.size()); ++site) {
    softening =
        std::max(softening, ownership.owns(site) ? 1 - moduli[site].lambda / moduli[site].mu : 0);
  }
  return ownership.ranks.largest(softening);
}

// Sums the cells' contributions to each bond.
class BondSums {
 public:
  // Each site has room for `mostForward` bonds to later ones, and more if it is beside a gap.
  BondSums(const LatticeSites& sites, const Points& positions, int mostForward, int threads)
      : positions_(positions), starts_(positions.size() + 1, mostForward) {
    for (std::size_t i = 0; i < sites.cells().size() && sites.hasGaps(); ++i) {
      const std::array<int, 8> corners = sites.cornersOf(sites.cells()[i]);
      for (int corner = 0; corner < sites.cornerCount(); ++corner) {
        starts_[corners[corner]] += sites.isBesideGap(sites.cells()[i]) ? mostForward : 0;
      }
    }
    std::exclusive_scan(starts_.begin(), starts_.end(), starts_.begin(), std::size_t{0});
    bonds_ = largeVector<Bond>(starts_.back(), threads);
  }

  Bond& between(int a, int b) {
    const auto [first, second] = std::minmax(a, b);
    Bond* bond = &bonds_[starts_[first]];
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
  std::vector<std::size_t> starts_;
  std::vector<Bond> bonds_;
};

// In runs that are stored in formats 1 and 2, a flat brittle lattice has this share of its
// stiffness in bonds across each pair of triangles, which leaves it isotropic.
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
    const CutCell* other = sites.neighbourOf(cell, ways[corner]);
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
  particles.cornersAt = [sites](const Vector3& point, const Vector3& inside) {
    return sites->cornersAt(point, inside);
  };
  particles.masses = particles.volumes * parameterAt(seed.body, "Density", particles.places());
  body.moduli = latticeModuliAt(seed.body, particles.places(), dimension);

  const double softening = softeningOf(body.moduli, particles.ownership);
  const std::vector<CellBond> pattern = cellBonds(sites->tiling(), softening);
  // A brittle lattice fails long before a cell could fold.
  const bool breaks = seed.type().has(materials::Breaks);
  const bool isElastic = seed.rules == SeedingRules::Current && !breaks;
  body.breakingCells.resize(breaks ? sites->cells().size() : 0);
  body.cells.resize(isElastic ? sites->cells().size() : 0);
  body.hasGaps = sites->hasGaps();
  const bool isBraced = dimension == 2 && breaks && seed.rules != SeedingRules::Current;
  BondSums sums(*sites, particles.positions, dimension == 3 ? 9 : isBraced ? 6 : 3, threads);
  sites->forEachCell(threads, [&](const CutCell& cell) {
    const auto corners = sites->cornersOf(cell);
    double mu = 0;
    for (int corner = 0; corner < sites->cornerCount(); ++corner) {
      mu += body.moduli[corners[corner]].mu / sites->cornerCount();
    }
    if (isElastic) {
      body.cells[&cell - sites->cells().data()] = {corners, mu * cell.share * sites->cellVolume()};
    }
    if (breaks) {
      body.breakingCells[&cell - sites->cells().data()] = {corners, sites->cornerCount(),
                                                           cell.share * sites->cellVolume()};
    }
    const bool isUneven = isElastic && dimension == 3 && cell.share != 1;
    const Vector3 centroid = sites->tiling().inSteps(cell.centroid) - cell.index.cast<double>();
    const auto add = [&](Bond& bond, const CellBond& part, double share) {
      const double volume = share * sites->cellVolume();
      bond.stiffness += (isUneven ? sideFactor(part, centroid, softening) : 1) * part.stiffness *
                        mu * volume / (bond.restLength * bond.restLength);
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
  body.moduli = latticeModuliAt(seed.body, particles.positions, dimension);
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
    if (seed.type().has(materials::Breaks)) {
      body.breakingCells.push_back({{bond.first, bond.second}, 2, volume});
    }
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
