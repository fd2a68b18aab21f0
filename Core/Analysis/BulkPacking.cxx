#include "Core/Analysis/BulkPacking.h"

#include <optional>

#include "Core/Analysis/Raster.h"
#include "Core/Math/BoxTree.h"

namespace pm::bulk {
namespace {

// Or in 2D its area.
double volumeOf(const Box& box, int dimension) {
  return box.sizes().x() * box.sizes().y() * (dimension == 2 ? 1 : box.sizes().z());
}

// Points that cover the unit cube or square evenly: an additive recurrence on the roots of
// x⁴ = x + 1 and x³ = x + 1.
Vector3 evenPoint(std::int64_t number, int dimension) {
  const double step = 1 / (dimension == 2 ? 1.324717957244746 : 1.2207440846057596);
  const Eigen::Array3d steps(step, step * step, dimension == 2 ? 0 : step * step * step);
  const Eigen::Array3d sum = 0.5 + static_cast<double>(number) * steps;
  return sum - sum.floor();
}

// In the ball or disc of radius 1.
Vector3 evenPointInBall(std::int64_t number, int dimension) {
  const Vector3 unit = evenPoint(number, dimension);
  const double angle = 2 * M_PI * unit.y();
  const double height = 2 * unit.z() - 1;
  const double across = std::sqrt(1 - height * height);
  return (dimension == 2 ? std::sqrt(unit.x()) : std::cbrt(unit.x())) *
         Vector3(across * std::cos(angle), across * std::sin(angle), height);
}

// Of each particle's ball, the share that lies in the region.
std::vector<double> sharesInside(const Snapshot& snapshot) {
  std::vector<double> shares(snapshot.isInside.begin(), snapshot.isInside.end());
  const Periodicity& cell = snapshot.periodicity;
  const int dimension = snapshot.dimension;
  std::vector<int> cut;
  for (int i = 0; i < snapshot.count() && snapshot.region; ++i) {
    const Vector3& place = snapshot.places[i];
    // A convex region holds a ball if it holds the cube around it.
    bool isHeld = true;
    bool isClear = snapshot.region(place) >= snapshot.radii[i];
    for (int corner = 0; corner < 1 << dimension; ++corner) {
      const Vector3 way((corner & 1) * 2 - 1, (corner & 2) - 1,
                        dimension == 2 ? 0 : ((corner & 4) >> 1) - 1);
      const Vector3 free = place + snapshot.radii[i] * way;
      const Vector3 wrapped = cell.wrapped(free);
      isHeld = isHeld && snapshot.region(wrapped) <= 0;
      isClear = isClear &&
                (wrapped == free || snapshot.region(place + wrapped - free) >= snapshot.radii[i]);
    }
    if (!isHeld && !isClear) {
      cut.push_back(i);
    }
  }
  // Each ball has other points, so the errors of many cancel.
  const auto count = static_cast<int>(std::clamp<std::size_t>(100000 / (cut.size() + 1), 32, 8192));
  std::int64_t number = 0;
  for (const int i : cut) {
    int inside = 0;
    for (int point = 0; point < count; ++point) {
      const Vector3 way = snapshot.radii[i] * evenPointInBall(number++, dimension);
      inside += snapshot.region(cell.wrapped(snapshot.places[i] + way)) <= 0 ? 1 : 0;
    }
    shares[i] = 1.0 * inside / count;
  }
  return shares;
}

// The part of the region that lies in the periodic cell, if that has bounds.
struct RegionExtent {
  double volume = 0;
  double narrowest = HUGE_VAL;  // Of the sides of its bounds.
  bool isWholeCell = false;
  Points probes;  // Spread evenly over it.
};

// `centre` is near the region.
std::optional<RegionExtent> extentOf(const Snapshot& snapshot, const Vector3& centre,
                                     double grainRadius) {
  if (!snapshot.region) {
    return std::nullopt;
  }
  const Periodicity& cell = snapshot.periodicity;
  const int dimension = snapshot.dimension;
  const double far = 1e9 * grainRadius;
  Box bounds(Vector3::Zero());
  RegionExtent extent;
  extent.isWholeCell = true;
  for (int axis = 0; axis < dimension; ++axis) {
    // From far away, the distance to a convex region is that to the face of its bounds.
    const auto reach = [&](double sign) {
      return far - snapshot.region(centre + sign * far * Vector3::Unit(axis));
    };
    double& low = bounds.min()[axis] = centre[axis] - reach(-1);
    double& high = bounds.max()[axis] = centre[axis] + reach(1);
    if (cell.wraps(axis)) {
      low = std::max(low, cell.low[axis]);
      high = std::min(high, cell.low[axis] + cell.periods[axis]);
    } else if (high - low > 1e-4 * far) {
      return std::nullopt;
    }
    extent.narrowest = std::min(extent.narrowest, high - low);
    extent.isWholeCell = extent.isWholeCell && cell.wraps(axis) &&
                         high - low > cell.periods[axis] - 1e-3 * grainRadius;
  }
  constexpr int pointCount = 1 << 15;
  constexpr std::size_t mostProbes = 500;
  int inside = 0;
  for (int number = 0; number < pointCount && !bounds.isEmpty(); ++number) {
    const Vector3 point = bounds.min() + evenPoint(number, dimension).cwiseProduct(bounds.sizes());
    if (snapshot.region(point) <= 0) {
      ++inside;
      if (extent.probes.size() < mostProbes) {
        extent.probes.push_back(point);
      }
    }
  }
  extent.volume = volumeOf(bounds, dimension) * inside / pointCount;
  extent.isWholeCell = extent.isWholeCell && inside > 0.999 * pointCount;
  return extent;
}

// The particles that lie in the region or within `margin` of it.
std::vector<int> particlesNear(const Snapshot& snapshot, double margin) {
  // Across a periodic face, one that seems far away may be near.
  const bool wraps = !snapshot.periodicity.periods.isZero();
  std::vector<int> near;
  for (int i = 0; i < snapshot.count(); ++i) {
    if (snapshot.isInside[i] || (snapshot.region && (wraps || snapshot.region(snapshot.places[i]) <=
                                                                  margin + snapshot.radii[i]))) {
      near.push_back(i);
    }
  }
  return near;
}

// Tukey's fences about the particles inside, which leave out those that have strayed.
Box withoutStrays(const Snapshot& snapshot) {
  Box fences(Vector3::Zero());
  for (int axis = 0; axis < snapshot.dimension; ++axis) {
    std::vector<double> values;
    for (int i = 0; i < snapshot.count(); ++i) {
      if (snapshot.isInside[i]) {
        values.push_back(snapshot.places[i][axis]);
      }
    }
    const auto quartile = [&](std::size_t number) {
      const auto at = values.begin() + static_cast<std::ptrdiff_t>(number * values.size() / 4);
      std::nth_element(values.begin(), at, values.end());
      return *at;
    };
    const double low = quartile(1);
    const double high = quartile(3);
    fences.min()[axis] = low - 1.5 * (high - low);
    fences.max()[axis] = high + 1.5 * (high - low);
  }
  return fences;
}

// The nodes of a raster, in the region, whose kernels lie wholly in the bed.
struct BedInterior {
  double cellSize = 0;
  double fraction = 0;
  double solid = 0;
  double core = 0;  // The fraction that the densest twentieth of the solid exceeds.
};

BedInterior interiorAt(const Snapshot& snapshot, const Box& fences, double cellSize) {
  const double margin = 3 * cellSize;
  Points places;
  std::vector<double> solids;
  for (const int i : particlesNear(snapshot, margin)) {
    const Eigen::Array3d beyond =
        (snapshot.places[i] - fences.center()).cwiseAbs() - fences.sizes() / 2;
    if ((beyond <= margin || snapshot.periodicity.periods.array() > 0).all()) {
      places.push_back(snapshot.places[i]);
      solids.push_back(snapshot.solids[i]);
    }
  }
  const Raster raster(boundsOf(places), snapshot.dimension, cellSize, mpm::quadratic,
                      snapshot.periodicity);
  if (raster.counts().prod() > std::min(1e6 + 100.0 * static_cast<double>(places.size()), 1e9)) {
    return {};
  }
  const auto nodeCount = static_cast<int>(raster.counts().prod());
  Eigen::MatrixXf fractions(1, nodeCount);
  raster.spread(places,
                Eigen::MatrixXd::Map(solids.data(), 1, static_cast<Eigen::Index>(solids.size())) /
                    raster.cellVolume(),
                fractions);
  const auto distanceOf = [&](int node) {
    return snapshot.region ? snapshot.region(raster.placeOf(raster.nodeAt(node))) : 0;
  };
  std::vector<int> nodes;
  std::vector<std::pair<double, double>> values;
  // A thin region may lie between two layers of nodes.
  for (const double slack : {0.0, cellSize / 2}) {
    const bool isNeeded = nodes.empty();
    for (int node = 0; node < nodeCount && isNeeded; ++node) {
      if (fractions(node) > 0 && distanceOf(node) <= slack) {
        nodes.push_back(node);
        values.emplace_back(fractions(node), fractions(node));
      }
    }
  }
  // The bed's surface is where the fraction has fallen to half.
  const double atSurface = weightedQuantile(values, 0.5) / 2;
  double sum = 0;
  int count = 0;
  for (const int node : nodes) {
    bool isInterior = true;
    raster.forNodesAround(node, 1, [&](int other) {
      isInterior = isInterior && other >= 0 && fractions(other) > atSurface;
    });
    sum += isInterior ? fractions(node) : 0;
    count += isInterior ? 1 : 0;
  }
  return {cellSize, sum / std::max(count, 1), sum * raster.cellVolume(),
          weightedQuantile(std::move(values), 0.95)};
}

// A dense bed has most interior at cells of one grain. A loose cloud needs wider ones to be whole.
BedInterior interiorOf(const Snapshot& snapshot, double grainRadius, double solid) {
  BedInterior best{2 * grainRadius};
  if (std::none_of(snapshot.isInside.begin(), snapshot.isInside.end(),
                   [](bool is) { return is; })) {
    return best;
  }
  const Box fences = withoutStrays(snapshot);
  const Vector3 sides = fences.sizes();
  const double narrowest = snapshot.dimension == 2 ? sides.head<2>().minCoeff() : sides.minCoeff();
  const double widest = std::max(narrowest / 6, 2 * grainRadius);
  for (double size = 2 * grainRadius; size <= widest && best.solid < solid / 2; size *= 1.5) {
    const BedInterior interior = interiorAt(snapshot, fences, size);
    best = interior.solid > best.solid || size == 2 * grainRadius ? interior : best;
    // So dense a bed has no pores to bridge.
    if (best.fraction > 0.5) {
      break;
    }
  }
  return best;
}

// Whether next to none of the probes is farther than `pore` from a particle's surface.
bool isFilled(const Snapshot& snapshot, const Points& probes, double pore) {
  const std::vector<int> near = particlesNear(snapshot, pore);
  Points places;
  for (const int i : near) {
    places.push_back(snapshot.places[i]);
  }
  const BoxTree tree(places);
  const auto isVoid = [&](const Vector3& probe) {
    const std::vector<BoxTree::Neighbour> nearest = tree.nearest(probe, 8);
    return std::all_of(nearest.begin(), nearest.end(), [&](const BoxTree::Neighbour& one) {
      return one.distance > pore + snapshot.radii[near[one.item]];
    });
  };
  return 50 * std::count_if(probes.begin(), probes.end(), isVoid) <=
         static_cast<std::ptrdiff_t>(probes.size());
}

Packing packingIn(const Snapshot& snapshot, const std::optional<RegionExtent>& extent,
                  double grainRadius) {
  const std::vector<double> shares = sharesInside(snapshot);
  Packing packing;
  double solid = 0;
  double mass = 0;
  Box around;
  for (int i = 0; i < snapshot.count(); ++i) {
    if (shares[i] > 0) {
      solid += shares[i] * snapshot.solids[i];
      packing.solidVolume += shares[i] * snapshot.solids[i] * snapshot.depths[i];
      mass += shares[i] * snapshot.masses[i];
      const Vector3 reach = snapshot.radii[i] * Vector3(1, 1, snapshot.dimension - 2);
      around.extend(Box(snapshot.places[i] - reach, snapshot.places[i] + reach));
    }
  }
  if (!(packing.solidVolume > 0)) {
    return {};
  }
  const bool hasVolume = extent && extent->volume > 0;
  // For too few particles to have an interior, if the region has no bounds either.
  const double ofBounds = volumeOf(around, snapshot.dimension);
  packing.fraction = solid / (hasVolume ? extent->volume : ofBounds);
  if (!hasVolume || !extent->isWholeCell) {
    const BedInterior interior = interiorOf(snapshot, grainRadius, solid);
    // The most that the kernel makes of one grain.
    const double loneGrain =
        snapshot.dimension == 2 ? M_PI / 4 * 0.75 * 0.75 : M_PI / 6 * std::pow(0.75, 3);
    if (interior.solid > 0 &&
        !(hasVolume && isFilled(snapshot, extent->probes, interior.cellSize / 2))) {
      packing.fraction = interior.fraction;
    } else if (!hasVolume && interior.core > 1.2 * loneGrain) {
      // The bounds of a shallow heap are mostly empty.
      packing.fraction = std::max(packing.fraction, interior.core);
    }
  }
  packing.bulkDensity = packing.fraction * mass / packing.solidVolume;
  packing.fraction = std::min(packing.fraction, 1.0);
  return packing;
}

}  // namespace

Packing packingOf(const Snapshot& snapshot, double grainRadius) {
  const Vector3& nearest = *std::min_element(
      snapshot.places.begin(), snapshot.places.end(), [&](const Vector3& a, const Vector3& b) {
        return snapshot.region && snapshot.region(a) < snapshot.region(b);
      });
  const std::optional<RegionExtent> extent = extentOf(snapshot, nearest, grainRadius);
  Packing packing = packingIn(snapshot, extent, grainRadius);
  // A flat region cuts next to nothing out of the particles, and is given some thickness.
  const double margin = 0.1 * grainRadius;
  if (extent && (extent->narrowest < margin || extent->volume == 0)) {
    Snapshot thicker = snapshot;
    thicker.region = [&](const Vector3& place) { return snapshot.region(place) - margin; };
    const double solidVolume = packing.solidVolume;
    packing = packingIn(thicker, extentOf(thicker, nearest, grainRadius), grainRadius);
    packing.solidVolume = solidVolume;
  }
  return packing;
}

}  // namespace pm::bulk
