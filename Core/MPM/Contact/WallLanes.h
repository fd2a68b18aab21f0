#if defined(PM_WALL_LANES_H) == defined(HWY_TARGET_TOGGLE)
#ifdef PM_WALL_LANES_H
#undef PM_WALL_LANES_H
#else
#define PM_WALL_LANES_H
#endif

#ifdef PM_THREAD_LANES
#include "Core/MPM/Transfer/ThreadTransfers.h"
#else
#include "Core/MPM/Contact/FacetPicks.h"
#include "Core/MPM/Transfer/TransferLanes.h"
#endif

#include "Core/Materials/Law.h"

HWY_BEFORE_NAMESPACE();
// Walls act thrice. The grid nodes at and behind a facet get Coulomb contact, once particles that
// touch the wall reach them; that carries most of the load. The nodes in front get their part of it
// from the stress beside the wall, or the first layer would be crushed to hold them. A particle
// that would still pass through a facet is put back in front of it.
namespace pm::HWY_NAMESPACE {

/// In cells: the gap kept between a particle and a wall.
constexpr double skin = 0.02;

/// In cells. A particle this near a wall touches it, and a node this near is the wall's own. From
/// farther off a body would hover; with only the nodes behind, the grid would drive a liquid into
/// it.
constexpr double contactRange = 0.5;

template <int D>
PM_PORTABLE Floats heightOver(const mpm::Plane& plane, const Vec<Floats, D>& point) {
  return sumOver<D>([&](int a) { return point[a] * plane.normal[a]; }) + plane.offset;
}

PM_PORTABLE inline Floats sideOf(Floats height) {
  return select(height < 0.0, Floats(-1.0), Floats(1.0));
}

template <int D>
PM_PORTABLE Floats depthInside(const mpm::WallFacet& facet, const Vec<Floats, D>& point) {
  Floats inside = heightOver(facet.edges[0], point);
  for (int edge = 1; edge < D; ++edge) {
    inside = min(inside, heightOver(facet.edges[edge], point));
  }
  return inside;
}

template <int D>
PM_PORTABLE Floats::Mask projectsOnto(const mpm::WallFacet& facet, const Vec<Floats, D>& point) {
  return depthInside(facet, point) > -mpm::facetOverlap;
}

/// Where the way between two points, at these heights on the first one's side, meets the plane;
/// the second point if it does not.
template <int D>
PM_PORTABLE Vec<Floats, D> crossing(const Vec<Floats, D>& from, const Vec<Floats, D>& to,
                                    Floats fromHeight, Floats toHeight) {
  const Floats share = select(toHeight < 0.0, fromHeight / (fromHeight - toHeight), Floats(1.0));
  return makeVec<Floats, D>([&](int a) { return from[a] + share * (to[a] - from[a]); });
}

template <int D>
PM_PORTABLE Vec<Floats, D> velocityOf(const mpm::WallFacet& facet, const Vec<Floats, D>& point) {
  return makeVec<Floats, D>([&](int a) {
    const int b = (a + 1) % 3;
    const int c = (a + 2) % 3;
    return facet.velocity[a] + (c < D ? point[c % D] * facet.spin[b] : Floats(0.0)) -
           (b < D ? point[b % D] * facet.spin[c] : Floats(0.0));
  });
}

/// The friction of material that does not shear at a wall.
constexpr double endlessFriction = 1e6;

/// What a node's material changes of a wall's hold on it.
struct Grip {
  /// A liquid slips within an eighth of a cell, as it does on a solid. A node has half a cell.
  static constexpr double slipsInCell = 16;

  /// What flows would turn a percent's error in its bearing into a jet along the wall. So a node in
  /// front is held by a force within this share of its bearing. Held outright, it would keep voids.
  static constexpr double playOfFlow = 0.5;

  Floats most = 1.0;  ///< The share of its sliding that the wall can take in a step.
  Floats play = 0.0;
  /// Its own strength, which no wall exceeds. Cohesion is a speed, and viscosity a share.
  materials::ShearStrength<Floats> strength = {0.0, endlessFriction, 0.0};

  PM_PORTABLE Floats::Mask shears() const { return strength.friction < 0.01 * endlessFriction; }

  /// From its means of Pressure and all the volume in its field. A liquid has no Coulomb friction.
  PM_PORTABLE void wet(const Vec<Floats, 4>& liquid, Floats volume, Floats step) {
    const Floats& viscosity = liquid[1];
    const Floats share = min(liquid[3] / max(volume, Floats(1e-30)), Floats(1.0));
    most =
        min(select(share > 0.9, Floats(0.0), 1.0 - share) + slipsInCell * share * viscosity * step,
            Floats(1.0));
    // In a narrow gap it would hold the body beyond too.
    play = select(share > 0.9, select(liquid[2] > 0.0, Floats(0.0), Floats(playOfFlow)), play);
  }

  /// From its sums of Strength.
  PM_PORTABLE void limit(const Vec<Floats, 4>& sums, Floats step) {
    const Floats inverse = 1.0 / max(sums[3], Floats(1e-30));
    strength.friction = select(sums[3] > 0.0, sums[0] * inverse, strength.friction);
    play = select(shears(), Floats(playOfFlow), play);
    strength.viscosity = slipsInCell * step * sums[1] * inverse;
  }
};

/// Stops the lanes that are `touching`, and gives the others about the speed `borne`. Returns the
/// share of its sliding that each keeps, or −1 where it is not stopped. It uses up the grip's
/// cohesion.
template <int D>
PM_PORTABLE Floats touch(mpm::WallFacet& facet, Floats::Mask faces, Floats::Mask touching,
                         Floats side, const Vec<Floats, D>& point, Floats mass,
                         Vec<Floats, D>& velocity, Floats borne, Grip& grip) {
  const auto wall = velocityOf(facet, point);
  const auto relative = makeVec<Floats, D>([&](int a) { return velocity[a] - wall[a]; });
  const auto normal = makeVec<Floats, D>([&](int a) { return side * facet.plane.normal[a]; });
  const Floats parting = dot(relative, normal);
  materials::ShearStrength<Floats>& strength = grip.strength;
  const Floats cohesion = select(faces, strength.cohesion, Floats(0.0));
  // Mohr-Coulomb's apex.
  const Floats pull =
      !facet.sticky
          ? Floats(0.0)
          : select(grip.shears(), cohesion / max(strength.friction, Floats(1e-6)), Floats(1e30));
  const Floats push = select(touching, max(-parting, -pull),
                             clamp(-parting, (1.0 - grip.play) * borne, (1.0 + grip.play) * borne));
  const auto sliding = makeVec<Floats, D>([&](int a) { return relative[a] - parting * normal[a]; });
  const Floats speed = max(sqrt(dot(sliding, sliding)), Floats(1e-30));
  const Floats own = max(cohesion + strength.friction * push, Floats(0.0)) / speed +
                     select(touching, strength.viscosity, Floats(0.0));
  const Floats stopped = facet.sticky ? select(grip.shears(), min(own, Floats(1.0)),
                                               select(touching, Floats(1.0), Floats(0.0)))
                                      : min(min(facet.friction * push / speed, grip.most), own);
  strength.cohesion -= min(cohesion, stopped * speed);
  for (int a = 0; a < D; ++a) {
    const Floats lost = stopped * sliding[a] - push * normal[a];
    velocity[a] -= lost;
    addLanesTo(facet.impulse[a], mass * lost);
  }
  return select(touching & (push > -pull), 1.0 - stopped, Floats(-1.0));
}

template <int D>
PM_PORTABLE Vec<Floats, D> nodeCoordinates(int firstNode) {
  constexpr double edge = mpm::Layout{D}.blockEdge();
  Floats number = Floats::countingFrom(firstNode);
  return makeVec<Floats, D>([&](int) {
    const Floats higher = floor(number / edge);
    const Floats coordinate = number - higher * edge;
    number = higher;
    return coordinate;
  });
}

/// The lanes whose way from the material to the node meets a facet, or ends just before one.
template <int D>
PM_OUT_OF_LINE Floats::Mask isWalledOff(const mpm::WallSpan& walls, const Vec<Floats, D>& node,
                                        const Vec<Floats, D>& material) {
  Floats nearest = 1e30;
  for (int i = 0; i < walls.count; ++i) {
    const Floats from = heightOver(walls[i].plane, material);
    const Floats to = sideOf(from) * heightOver(walls[i].plane, node);
    nearest = select(projectsOnto(walls[i], crossing(material, node, abs(from), to)),
                     min(nearest, to), nearest);
  }
  return nearest < contactRange + mpm::facetOverlap;
}

/// Calls stopped(facet, kept) with what touch() returns.
template <int D, class Listener>
PM_PORTABLE void stopNodes(const mpm::StopTask& task, const Vec<Floats, D>& node, Floats mass,
                           const Vec<Floats, 4>& moment, Vec<Floats, 4> bearing, Grip grip,
                           Vec<Floats, D>& velocity, const Listener& stopped) {
  const Floats::Mask reached = moment[3] > 0.0;
  if (!Floats::any(reached)) {
    return;
  }
  const Floats inverseMass = select(reached, 1.0 / moment[3], Floats(0.0));
  const auto material =
      makeVec<Floats, D>([&](int a) { return node[a] - moment[a] * inverseMass; });
  const double reach = task.spline.width / 2.0;
  const Floats mobility = 1.0 / max(mass, Floats(1e-30));
  grip.strength.cohesion = bearing[3] * mobility;
  FacetPicks picks;
  const mpm::WallSpan walls = picks.near(task.walls, node, material, reach);
  Floats::Mask isFree = grip.shears();
  bool hasLooked = !Floats::any(isFree);
  for (int i = 0; i < walls.count; ++i) {
    mpm::WallFacet& facet = walls[i];
    const Floats materialHeight = heightOver(facet.plane, material);
    const Floats side = sideOf(materialHeight);
    const Floats nodeHeight = side * heightOver(facet.plane, node);
    const Floats::Mask near = reached & (nodeHeight < reach);
    if (!Floats::any(near)) {
      continue;
    }
    const auto met = crossing(material, node, abs(materialHeight), nodeHeight);
    auto faces = near & projectsOnto(facet, met);
    // In a corner the way to the node crosses one face only, but the material faces both. Beyond a
    // free edge the node is left alone, or a footing would act a cell wider.
    if (const auto isBeside = near & (!faces) & projectsOnto(facet, material);
        Floats::any(isBeside)) {
      if (!hasLooked) {
        isFree = grip.shears() & !isWalledOff(walls, node, material);
        hasLooked = true;
      }
      faces = faces | (isBeside & !(isFree & (nodeHeight < contactRange + mpm::facetOverlap)));
    }
    if (!Floats::any(faces)) {
      continue;
    }
    const auto normal = makeVec<Floats, D>([&](int a) { return side * facet.plane.normal[a]; });
    const Floats borne =
        select(faces, max(sumOver<D>([&](int a) { return bearing[a] * normal[a]; }), Floats(0.0)),
               Floats(0.0));
    for (int a = 0; a < D; ++a) {
      bearing[a] -= borne * normal[a];
    }
    const auto behind = faces & (nodeHeight < contactRange + mpm::facetOverlap);
    // The slopes of MLS fade sooner than the weights by which the bearing was spread.
    const Floats far = (nodeHeight - contactRange) / (reach - contactRange);
    stopped(facet, touch(facet, faces, behind, side, node, mass, velocity,
                         (1.0 - far * far) * borne * mobility, grip));
  }
}

/// Corrects `move`, which starts at `start`. `mass` is 0 in the lanes that are padding.
template <int D>
PM_OUT_OF_LINE void stopParticles(const mpm::WallSpan& all, const Vec<Floats, D>& start,
                                  Floats step, Floats mass, Floats friction, Vec<Floats, D>& move,
                                  Vec<Floats, D>& velocity) {
  // In a sharp corner one facet pushes a particle through another; in the end it rides along.
  constexpr int pushes = 3;
  // A wall moves less than this in a step.
  constexpr double wallTravel = 0.5;
  FacetPicks picks;
  const mpm::WallSpan walls = picks.near(
      all, start, makeVec<Floats, D>([&](int a) { return start[a] + move[a]; }), wallTravel);
  bool pushed = true;
  for (int pass = 0; pass <= pushes && pushed; ++pass) {
    pushed = false;
    for (int i = 0; i < walls.count; ++i) {
      mpm::WallFacet& facet = walls[i];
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
          (endHeight < skin / 2) & (projectsOnto(facet, met) | projectsOnto(facet, end));
      if (!Floats::any(hit)) {
        continue;
      }
      pushed = true;
      for (int a = 0; a < D; ++a) {
        const Floats corrected = move[a] + (skin - endHeight) * side * facet.plane.normal[a];
        move[a] = select(hit, pass < pushes ? corrected : step * wall[a], move[a]);
      }
      Grip grip;
      grip.strength.friction = friction;
      touch(facet, hit, hit, side, end, mass, velocity, 0.0, grip);
    }
  }
}

/// The lanes that touch a facet.
template <int D>
PM_PORTABLE Floats::Mask touchesWall(const mpm::WallSpan& walls, const Vec<Floats, D>& position) {
  Floats nearest = contactRange;
  for (int i = 0; i < walls.count; ++i) {
    const mpm::WallFacet& facet = walls[i];
    const Floats height = abs(heightOver(facet.plane, position));
    if (Floats::any(height < nearest)) {
      nearest = min(nearest, max(height, -depthInside(facet, position)));
    }
  }
  return nearest < contactRange;
}

/// The weights, taken out and back, are nearly a triweight bell of this radius.
PM_PORTABLE inline double fullnessRange(mpm::Spline spline) {
  return 2.8 * ::sqrt(2 / spline.inverseInertia());
}

/// For each axis, the nearest of the facets that face mostly along it.
template <int D>
struct NearWalls {
  static constexpr double range = mpm::Layout{D}.homeStart() + 1;

  PM_PORTABLE NearWalls(const mpm::WallSpan& walls, const Vec<Floats, D>& position) {
    for (int axis = 0; axis < D; ++axis) {
      distances[axis] = range;
      heights[axis] = 0.0;
      normals[axis] = zeros<D>();
    }
    for (int i = 0; i < walls.count; ++i) {
      const mpm::WallFacet& facet = walls[i];
      const int axis = facet.axis;
      const Floats height = heightOver(facet.plane, position);
      const Floats distance = abs(height) + max(-depthInside(facet, position), Floats(0.0));
      if (const Floats::Mask isNearer = distance < distances[axis]; Floats::any(isNearer)) {
        distances[axis] = min(distances[axis], distance);
        heights[axis] = select(isNearer, height, heights[axis]);
        for (int a = 0; a < D; ++a) {
          normals[axis][a] = select(isNearer, Floats(facet.plane.normal[a]), normals[axis][a]);
        }
      }
    }
  }

  /// The share of the facet along `axis` that is not the same wall as a nearer one.
  PM_PORTABLE Floats novelty(int axis) const {
    Floats share = 1.0;
    for (int other = 0; other < D; ++other) {
      const auto isNearer =
          other < axis ? !(distances[axis] < distances[other]) : distances[other] < distances[axis];
      share *= select(isNearer, 1.0 - abs(dot(normals[axis], normals[other])), Floats(1.0));
    }
    return share;
  }

  /// To the particle from the facet along `axis`, or 0. One that only carries on a nearer facet may
  /// have the particle just behind its plane.
  PM_PORTABLE Floats wayAlong(int axis) const {
    return select(novelty(axis) > 0.1, heights[axis] * normals[axis][axis], Floats(0.0));
  }

  /// How full the grid seems from a particle in material that fills all the room up to the walls.
  PM_PORTABLE Floats fullness(mpm::Spline spline) const {
    const Floats end = fullnessRange(spline);
    Floats full = 1.0;
    for (int axis = 0; axis < D; ++axis) {
      const Floats x = min(distances[axis] / end, Floats(1.0));
      const Floats square = x * x;
      const Floats hidden =
          0.5 - x * (35.0 / 32 - square * (35.0 / 32 - square * (21.0 / 32 - 5.0 / 32 * square)));
      full *= 1.0 - hidden * novelty(axis);
    }
    return full;
  }

  Vec<Floats, D> distances;
  Vec<Floats, D> heights;
  Vec<Floats, D> normals[D];
};

template <int D>
PM_OUT_OF_LINE Floats fullnessBeside(const mpm::WallSpan& walls, mpm::Spline spline,
                                     const Vec<Floats, D>& position) {
  FacetPicks picks;
  return NearWalls<D>(picks.near(walls, position, position, fullnessRange(spline)), position)
      .fullness(spline);
}

/// Scatters the walls' answer to the particles' stress, and the particles' strength there. Stress
/// and cohesion are given times volume and step, and viscosity over density.
template <int D>
PM_OUT_OF_LINE void leanOnWalls(const mpm::RunTask& task, const mpm::WallSpan& walls, int count,
                                const Vec<Floats, D>& position, const Mat<Floats, D>& stress,
                                const materials::ShearStrength<Floats>& strength) {
  const NearWalls<D> near(walls, position);
  const auto inTile = [&](const Vec<Floats, D>& place) {
    return makeVec<Floats, D>([&](int a) {
      return clamp(place[a], Floats(task.spline.lead()),
                   Floats(mpm::Layout{D}.tileEdge() - 1.001 - task.spline.lead()));
    });
  };
  const bool hasStrength = task.to[mpm::Strength] != nullptr;
  Floats wholeArea = 0.0;
  for (int axis = 0; axis < D; ++axis) {
    const Vec<Floats, D>& normal = near.normals[axis];
    const Floats pressure = -sumOver<D>([&](int a) {
      return normal[a] * sumOver<D>([&](int b) { return stress(a, b) * normal[b]; });
    });
    // The particles within a cell share the wall's area, the nearer the more.
    const Floats area = 2.0 * max(1.0 - near.distances[axis], Floats(0.0)) * near.novelty(axis);
    const Floats push = area * max(pressure, Floats(0.0)) * sideOf(near.heights[axis]);
    wholeArea += area;
    if (Floats::any((hasStrength ? area : abs(push)) > 0.0)) {
      const auto foot =
          makeVec<Floats, D>([&](int a) { return position[a] - near.heights[axis] * normal[a]; });
      scatter(task.spline, task.to[mpm::Bearing], count, inTile(foot), area * strength.cohesion,
              makeVec<Floats, D>([&](int a) { return push * normal[a]; }),
              scaledIdentity<Floats, D>(0.0));
    }
  }
  if (hasStrength && Floats::any(wholeArea > 0.0)) {
    Vec<Floats, D> value = zeros<D>();
    value[0] = wholeArea * strength.friction;
    value[1] = wholeArea * strength.viscosity;
    scatter(task.spline, task.to[mpm::Strength], count, position, wholeArea, value,
            scaledIdentity<Floats, D>(0.0));
  }
}

}  // namespace pm::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
