#pragma once

#include "Core/MPM/TransferLanes.h"
#include "Core/MPM/WallLaw.h"

// Walls act twice. The grid nodes at and behind a facet get Coulomb contact, once particles that
// touch the wall reach them; that carries the load. A particle that would still pass through a
// facet is put back in front of it.
namespace pm::PM_KERNEL_SET {

/// In cells: the gap kept between a particle and a wall, and the overlap of adjacent facets.
constexpr double skin = 0.02;
constexpr double overlap = 1e-3;

/// In cells. A particle this near a wall touches it, and a node this near is the wall's own. From
/// farther off a body would hover; with only the nodes behind, the grid would drive a liquid into
/// it.
constexpr double contactRange = 0.5;

template <int D>
Floats heightOver(const mpm::Plane& plane, const Vec<Floats, D>& point) {
  return sumOver<D>([&](int a) { return point[a] * plane.normal[a]; }) + plane.offset;
}

inline Floats sideOf(Floats height) { return select(height < 0.0, Floats(-1.0), Floats(1.0)); }

template <int D>
Floats depthInside(const mpm::WallFacet& facet, const Vec<Floats, D>& point) {
  Floats inside = heightOver(facet.edges[0], point);
  for (int edge = 1; edge < D; ++edge) {
    inside = min(inside, heightOver(facet.edges[edge], point));
  }
  return inside;
}

template <int D>
Floats::Mask projectsOnto(const mpm::WallFacet& facet, const Vec<Floats, D>& point) {
  return depthInside(facet, point) > -overlap;
}

/// Where the way between two points, at these heights on the first one's side, meets the plane;
/// the second point if it does not.
template <int D>
Vec<Floats, D> crossing(const Vec<Floats, D>& from, const Vec<Floats, D>& to, Floats fromHeight,
                        Floats toHeight) {
  const Floats share = select(toHeight < 0.0, fromHeight / (fromHeight - toHeight), Floats(1.0));
  return makeVec<Floats, D>([&](int a) { return from[a] + share * (to[a] - from[a]); });
}

template <int D>
Vec<Floats, D> velocityOf(const mpm::WallFacet& facet, const Vec<Floats, D>& point) {
  return makeVec<Floats, D>([&](int a) {
    const int b = (a + 1) % 3;
    const int c = (a + 2) % 3;
    return facet.velocity[a] + (c < D ? point[c % D] * facet.spin[b] : Floats(0.0)) -
           (b < D ? point[b % D] * facet.spin[c] : Floats(0.0));
  });
}

template <int D>
void touch(mpm::WallFacet& facet, Floats::Mask touching, Floats side, const Vec<Floats, D>& point,
           Floats mass, Vec<Floats, D>& velocity) {
  const auto wall = velocityOf(facet, point);
  const auto relative = makeVec<Floats, D>([&](int a) { return velocity[a] - wall[a]; });
  const auto normal = makeVec<Floats, D>([&](int a) { return side * facet.plane.normal[a]; });
  const auto left = mpm::afterContact(relative, normal, Floats(facet.friction));
  for (int a = 0; a < D; ++a) {
    const Floats lost =
        select(touching, facet.sticky ? relative[a] : relative[a] - left[a], Floats(0.0));
    velocity[a] -= lost;
    facet.impulse[a] += (mass * lost).sum();
  }
}

template <int D>
void stopNodes(const mpm::WallSpan& walls, const Vec<Floats, D>& node, Floats mass,
               const Vec<Floats, 4>& moment, Vec<Floats, D>& velocity) {
  const Floats::Mask reached = moment[3] > 0.0;
  if (!Floats::any(reached)) {
    return;
  }
  const Floats inverseMass = select(reached, 1.0 / moment[3], Floats(0.0));
  const auto material =
      makeVec<Floats, D>([&](int a) { return node[a] - moment[a] * inverseMass; });
  for (int i = 0; i < walls.count; ++i) {
    mpm::WallFacet& facet = walls.facets[i];
    const Floats materialHeight = heightOver(facet.plane, material);
    const Floats side = sideOf(materialHeight);
    const Floats nodeHeight = side * heightOver(facet.plane, node);
    const Floats::Mask behind = hn::And(reached, nodeHeight < contactRange + overlap);
    if (Floats::any(behind)) {
      // In a corner the way to the node crosses one face only, but the material faces both.
      const auto met = crossing(material, node, abs(materialHeight), nodeHeight);
      touch(facet, hn::And(behind, hn::Or(projectsOnto(facet, met), projectsOnto(facet, material))),
            side, node, mass, velocity);
    }
  }
}

/// Corrects `move`, which starts at `start`. `mass` is 0 in the lanes that are padding.
template <int D>
void stopParticles(const mpm::WallSpan& walls, const Vec<Floats, D>& start, Floats step,
                   Floats mass, Vec<Floats, D>& move, Vec<Floats, D>& velocity) {
  // In a sharp corner one facet pushes a particle through another; in the end it rides along.
  constexpr int pushes = 3;
  bool pushed = true;
  for (int pass = 0; pass <= pushes && pushed; ++pass) {
    pushed = false;
    for (int i = 0; i < walls.count; ++i) {
      mpm::WallFacet& facet = walls.facets[i];
      const auto end = makeVec<Floats, D>([&](int a) { return start[a] + move[a]; });
      const Floats startHeight = heightOver(facet.lastPlane, start);
      const Floats side = sideOf(startHeight);
      const Floats endHeight = side * heightOver(facet.plane, end);
      if (!Floats::any(endHeight < skin / 2)) {
        continue;
      }
      // As the facet sees it, the particle comes from where it would be had it ridden along.
      const auto wall = velocityOf(facet, start);
      const auto carried = makeVec<Floats, D>([&](int a) { return start[a] + step * wall[a]; });
      const auto met = crossing(carried, end, abs(startHeight), endHeight);
      const Floats::Mask hit =
          hn::And(endHeight < skin / 2, hn::Or(projectsOnto(facet, met), projectsOnto(facet, end)));
      if (!Floats::any(hit)) {
        continue;
      }
      pushed = true;
      for (int a = 0; a < D; ++a) {
        const Floats corrected = move[a] + (skin - endHeight) * side * facet.plane.normal[a];
        move[a] = select(hit, pass < pushes ? corrected : step * wall[a], move[a]);
      }
      touch(facet, hit, side, end, mass, velocity);
    }
  }
}

/// The lanes that touch a facet.
template <int D>
Floats::Mask touchesWall(const mpm::WallSpan& walls, const Vec<Floats, D>& position) {
  Floats nearest = contactRange;
  for (int i = 0; i < walls.count; ++i) {
    const mpm::WallFacet& facet = walls.facets[i];
    const Floats height = abs(heightOver(facet.plane, position));
    if (Floats::any(height < nearest)) {
      nearest = min(nearest, max(height, -depthInside(facet, position)));
    }
  }
  return nearest < contactRange;
}

}  // namespace pm::PM_KERNEL_SET
