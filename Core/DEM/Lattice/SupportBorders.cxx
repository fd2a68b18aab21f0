#include "Core/DEM/Lattice/SupportBorders.h"

#include "Core/DEM/Lattice/StandIns.h"
#include "Core/Seeding/OwnAxes.h"
#include "Core/Seeding/RegionBorder.h"

namespace pm::dem {

bool SupportBorders::takesPart(int site) const {
  return seedOf(site).rules == SeedingRules::Current && isBondedSolid(seedOf(site));
}

// Those that it holds along their normal.
std::map<int, double> SupportBorders::depthsUnderFaces(const Support& support,
                                                       const Selection& selection) const {
  std::map<int, double> depths;
  const Vector3 fixed =
      Vector3::NullaryExpr([&](Eigen::Index a) { return support.fixedAxes[a] ? 1 : 0; });
  const Points& places = scene_.network.particles.restPositions;
  std::map<int, double> nearest;  // Along the face, to the patch that gave a site its depth.
  for (const SurfaceGrip& grip : selection.surface) {
    const SurfacePatch& patch = grip.patch;
    const auto measure = [&](int site) {
      const Vector3 way = patch.centre - places[site];
      const double aside = way.cross(patch.normal).norm();
      if (double& least = nearest.try_emplace(site, HUGE_VAL).first->second; aside < least) {
        least = aside;
        depths[site] = way.dot(patch.normal);
      }
      return way.dot(patch.normal) / scene_.partOf(site).spacing;
    };
    for (const Share& share : grip.shares) {
      if (patch.area > 0 && fixed.dot(patch.normal.cwiseAbs2()) > 0.8 &&
          takesPart(share.particle)) {
        // One just under the face is held, and has bonds beyond this cell.
        if (const double depth = measure(share.particle); depth > 1e-3 && depth <= faceHoldDepth) {
          scene_.network.forEachBond(share.particle,
                                     [&](int /*bond*/, int other) { measure(other); });
        }
      }
    }
  }
  return depths;
}

void SupportBorders::endAtFaces(const Support& support, const Selection& selection,
                                const std::set<int>& held) {
  const std::map<int, double> depths = depthsUnderFaces(support, selection);
  const std::vector<int> near = withNeighbours(scene_.network, selection.inside);
  for (const int site : held) {
    const auto own = depths.find(site);
    // The sides of a part that is held throughout are no border.
    if (own == depths.end() || std::binary_search(near.begin(), near.end(), site)) {
      continue;
    }
    if (std::abs(own->second) > 1e-3 * scene_.partOf(site).spacing) {
      misplaced_.insert(site);
    }
    scene_.network.forEachBond(site, [&](int bond, int other) {
      const auto free = depths.find(other);
      if (held.count(other) == 0 && free != depths.end() &&
          free->second > std::max(own->second, 0.0)) {
        stiffen(bond, site, free->second / (free->second - own->second), true);
      }
    });
  }
}

// In lengths of the bond, from its free end.
std::optional<double> SupportBorders::entryOn(const Support& support, int free, int held,
                                              double lengths) const {
  const Particles& particles = scene_.network.particles;
  const Vector3& from = particles.restPositions[free];
  const Vector3 way = lengths * (particles.restPositions[held] - from);
  const double tolerance = seedOf(free).body.shape.rounding;
  for (const Target& target : support.targets) {
    if (target.body == particles.bodies[free]) {
      if (const auto share = entryInto(target.region, tolerance, from, way)) {
        return lengths * *share;
      }
    }
  }
  return std::nullopt;
}

void SupportBorders::endInside(const Support& support, const Selection& selection,
                               std::set<int>& held) {
  const Network& network = scene_.network;
  const auto forFreeBonds = [&](const std::vector<int>& sites, const auto& visit) {
    for (const int site : sites) {
      const bool* fixed = support.fixedAxes.data();
      if (takesPart(site) &&
          std::count(fixed, fixed + seedOf(site).solid->dimension(), false) == 0) {
        network.forEachBond(site, [&](int bond, int other) {
          if (held.count(other) == 0) {
            visit(site, bond, other);
          }
        });
      }
    }
  };
  forFreeBonds(selection.inside, [&](int site, int /*bond*/, int other) {
    if (!seedOf(site).type().has(materials::Breaks) &&
        entryOn(support, other, site, faceHoldDepth)) {
      held.insert(other);
    }
  });
  std::vector<int> near = withNeighbours(network, selection.inside);
  near.erase(
      std::remove_if(near.begin(), near.end(), [&](int site) { return held.count(site) == 0; }),
      near.end());
  forFreeBonds(near, [&](int site, int bond, int other) {
    auto part = entryOn(support, other, site, 1);
    part = part ? part : entryOn(support, other, site, 2);
    if (part && std::abs(*part - 1) > 1e-3) {
      stiffen(bond, site, *part, false);
      misplaced_.insert(site);
    }
  });
}

void SupportBorders::stiffen(int bond, int site, double part, bool isOfFace) {
  // A softer bond strains more than the material, and a brittle one would break for that.
  part = std::clamp(part, faceHoldDepth, seedOf(site).type().has(materials::Breaks) ? 1.0 : 2.0);
  if (changedBonds_.insert(bond).second && std::abs(part - 1) > 1e-3) {
    // A bond across a face has only its part of a cell's stiffness to begin with.
    scene_.network.bonds[bond].stiffness /= part * (isOfFace ? std::min(part, 1.0) : 1);
    scene_.network.bonds[bond].area /= std::max(part, 1.0);
  }
}

void SupportBorders::add(const Support& support, const Selection& selection,
                         std::vector<int>& held) {
  std::set<int> all(held.begin(), held.end());
  endInside(support, selection, all);
  endAtFaces(support, selection, all);
  held.assign(all.begin(), all.end());
}

}  // namespace pm::dem
