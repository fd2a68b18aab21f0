#include "Core/Seeding/Stratum.h"

#include <map>

#include "Core/Math/HeightField.h"
#include "Core/Model/Error.h"

namespace pm {
namespace {

// A vertical line through the stratum.
struct Borehole {
  Vector3 top;
  Vector3 base;

  std::array<double, 3> key() const { return {top.x(), top.y(), top.z()}; }
};

Vector3 shadowsOf(const std::vector<Facet>& facets) {
  Vector3 shadows = Vector3::Zero();
  for (const Facet& facet : facets) {
    shadows += areaVector(facet, 3).cwiseAbs();
  }
  return shadows;
}

// The part of a triangle of boreholes in which the stratum is thicker than `least`.
std::vector<Borehole> thickPartOf(const std::array<Borehole, 3>& corners, int axis, double least) {
  const auto excessOf = [&](const Borehole& own) { return own.top[axis] - own.base[axis] - least; };
  std::vector<Borehole> part;
  for (int corner = 0; corner < 3; ++corner) {
    const Borehole& from = corners[corner];
    const Borehole& to = corners[(corner + 1) % 3];
    if (excessOf(from) > 0) {
      part.push_back(from);
    }
    if ((excessOf(from) > 0) != (excessOf(to) > 0)) {
      // From the thick end, so that both triangles at an edge get the same bits.
      const Borehole& thick = excessOf(from) > 0 ? from : to;
      const Borehole& thin = excessOf(from) > 0 ? to : from;
      const double share =
          std::clamp(excessOf(thick) / (excessOf(thick) - excessOf(thin)), 0.01, 0.99);
      Borehole& cut = part.emplace_back(Borehole{thick.top + share * (thin.top - thick.top),
                                                 thick.base + share * (thin.base - thick.base)});
      cut.base[axis] = std::min(cut.base[axis], cut.top[axis] - least);
    }
  }
  return part;
}

}  // namespace

std::vector<Facet> stratumBetween(const std::vector<Facet>& top, const std::vector<Facet>& base) {
  int axis = 0;
  shadowsOf(top).maxCoeff(&axis);
  const Vector3 up = Vector3::Unit(axis);
  // The finer surface gives the triangles.
  const bool followsTop = shadowsOf(top)[axis] * static_cast<double>(base.size()) <=
                          shadowsOf(base)[axis] * static_cast<double>(top.size());
  const HeightField other(followsTop ? base : top, up, 3);
  std::vector<std::array<Borehole, 3>> triangles;
  double thickest = 0;
  for (Facet facet : followsTop ? top : base) {
    const double shadow = areaVector(facet, 3)[axis];
    if (other.isEmpty() || shadow == 0 || other.at(centreOf(facet, 3)).distance > 0) {
      continue;
    }
    if (shadow < 0) {
      std::swap(facet[1], facet[2]);
    }
    std::array<Borehole, 3>& boreholes = triangles.emplace_back();
    for (int corner = 0; corner < 3; ++corner) {
      Borehole& own = boreholes[corner] = {facet[corner], facet[corner]};
      (followsTop ? own.base : own.top)[axis] = other.at(facet[corner]).height;
      thickest = std::max(thickest, own.top[axis] - own.base[axis]);
    }
  }
  if (!(thickest > 0)) {
    throw Error("Input lies nowhere above Base, along ", "xyz"[axis], ". Swap them, or check that ",
                "both cover the same ground in the same coordinates.");
  }

  // Where the two surfaces are the same but for rounding, there is no ground.
  constexpr double leastShare = 0.002;
  std::vector<Facet> boundary;
  std::map<std::array<std::array<double, 3>, 2>, std::array<Borehole, 2>> rim;
  for (const std::array<Borehole, 3>& triangle : triangles) {
    const std::vector<Borehole> part = thickPartOf(triangle, axis, leastShare * thickest);
    for (std::size_t i = 0; i < part.size(); ++i) {
      const Borehole& from = part[i];
      const Borehole& to = part[(i + 1) % part.size()];
      if (i > 0 && i + 1 < part.size()) {
        boundary.push_back({part[0].top, from.top, to.top});
        boundary.push_back({part[0].base, to.base, from.base});
      }
      if (rim.erase({to.key(), from.key()}) == 0) {
        rim[{from.key(), to.key()}] = {from, to};
      }
    }
  }
  for (const auto& [key, ends] : rim) {
    boundary.push_back({ends[0].base, ends[1].base, ends[1].top});
    boundary.push_back({ends[0].base, ends[1].top, ends[0].top});
  }
  return boundary;
}

}  // namespace pm
