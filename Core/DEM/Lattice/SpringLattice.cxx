#include "Core/DEM/Lattice/Lattice.h"
#include "Core/DEM/Lattice/LatticeSites.h"
#include "Core/Model/Error.h"
#include "Core/Platform/Threads.h"
#include "Core/Seeding/Gaps.h"

namespace pm::dem {
namespace {

constexpr std::size_t mostNeighbours = 128;

// The lattice sites in the solid or on its surface, sharing its volume alike.
// `clearPlaces` are theirs, moved just off the surface.
SeededBody sitesInside(const Seed& seed, double spacing, int threads, Points& clearPlaces) {
  const LatticeSites sites(seed, spacing, threads);
  const SeededBody covering = sites.particles(threads);
  std::vector<int> inside;
  SeededBody body;
  for (int site = 0; site < covering.count(); ++site) {
    const Vector3& position = covering.positions[site];
    const Vector3 inward = covering.insidePlaces[site] - position;
    const Vector3 probe = position + 1e-3 * spacing * inward.normalized();
    // Beside a gap, the site of one side may lie in the other.
    if (inward.isZero(0) ||
        (seed.solid->contains(probe) &&
         !(sites.hasGaps() && seed.solid->separates(probe, position + inward)))) {
      body.positions.push_back(position);
      clearPlaces.push_back(
          position + 1e-3 * inward +
          1e-5 * spacing *
              Vector3(0.6, 0.7, 0.4).cwiseProduct(Vector3(1, 1, seed.solid->dimension() - 2)));
      inside.push_back(site);
    }
  }
  body.ownership =
      seed.subdomain.assignOwners(body.positions, [&](int i) { return sites.keyOf(inside[i]); });
  if (body.total() == 0) {
    throw Error("No lattice site falls inside it at Spacing ", spacing, ". Lower Spacing.");
  }
  body.spacing = spacing;
  body.volumes.setConstant(body.count(), covering.ownership.sum(covering.volumes) / body.total());
  body.radii.setConstant(body.count(), spacing / 2);
  return body;
}

}  // namespace

std::vector<Bond> bondsWithin(const Points& points, double cutoff, int threads) {
  const BoxTree tree(points);
  const int count = static_cast<int>(points.size());
  constexpr int chunkSize = 4096;
  std::vector<std::vector<Bond>> chunks((count + chunkSize - 1) / chunkSize);
  parallelFor(static_cast<int>(chunks.size()), threads, [&](int chunk) {
    for (int i = chunk * chunkSize; i < std::min(count, (chunk + 1) * chunkSize); ++i) {
      // The slack lets a cut-off typed as the spacing itself reach single-precision points.
      const std::vector<int> near = tree.within(points[i], cutoff * (1 + 1e-4));
      if (near.size() > mostNeighbours + 1) {
        throw Error("A cut-off of ", cutoff, " bonds a particle to over ", mostNeighbours,
                    " others. Lower BondCutoff, or spread the points more evenly.");
      }
      for (const int j : near) {
        if (j > i) {
          chunks[chunk].push_back({i, j, 0, (points[j] - points[i]).norm(), 0});
        }
      }
    }
  });
  std::vector<Bond> bonds;
  for (const std::vector<Bond>& chunk : chunks) {
    bonds.insert(bonds.end(), chunk.begin(), chunk.end());
  }
  for (const Bond& bond : bonds) {
    if (bond.restLength < 1e-6 * cutoff) {
      throw Error("Points ", bond.first, " and ", bond.second,
                  " lie on top of each other. Merge them with the Clean filter.");
    }
  }
  return bonds;
}

LatticeBody springLattice(const Seed& seed, double spacing, int dimension, int threads) {
  LatticeBody body;
  SeededBody& particles = body.particles;
  Points clearPlaces;
  particles = seed.solid ? sitesInside(seed, spacing, threads, clearPlaces)
                         : seed.barePoints(spacing, dimension);
  const Eigen::ArrayXd typedMass = parameterAt(seed.body, "ParticleMass", particles.positions);
  particles.masses =
      (typedMass > (seed.body.fields.count("Mass") == 0 ? 0 : HUGE_VAL))
          .select(typedMass, massesAt(seed.body, particles.positions, particles.volumes));
  const double typed = seed.body.material.parameter("BondCutoff");
  const double cutoff = typed > 0 ? typed : automaticCutoff * particles.spacing;
  body.bonds = bondsWithin(particles.positions, cutoff, threads);
  if (seed.solid && seed.rules == SeedingRules::Current) {
    const Gaps gaps(*seed.solid, std::max(cutoff, spacing), seed.subdomain.window, threads);
    const auto spansGap = [&](const Bond& bond) {
      return gaps.areWithin(clearPlaces[bond.first], cutoff) &&
             seed.solid->separates(clearPlaces[bond.first], clearPlaces[bond.second]);
    };
    body.bonds.erase(std::remove_if(body.bonds.begin(), body.bonds.end(), spansGap),
                     body.bonds.end());
  }
  const Eigen::ArrayXd stiffness = parameterAt(seed.body, "Stiffness", particles.positions);
  for (Bond& bond : body.bonds) {
    const double first = stiffness[bond.first];
    const double second = stiffness[bond.second];
    bond.stiffness = 2 * first * (second / (first + second));  // Two halves in series.
  }
  return body;
}

}  // namespace pm::dem
