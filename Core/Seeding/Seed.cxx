#include "Core/Seeding/Seed.h"

#include <algorithm>
#include <cmath>

#include "Core/Model/Error.h"

namespace pm {
namespace {

double quantile(std::vector<double> values, double share) {
  const auto place = values.begin() + static_cast<int>(share * static_cast<double>(values.size()));
  std::nth_element(values.begin(), place, values.end());
  return *place;
}

// The area or volume of one site of the lattice that has this many nearest neighbours.
double latticeCell(double spacing, double neighbours, int dimension) {
  if (dimension == 2) {
    return spacing * spacing * (neighbours > 4 ? std::sqrt(3.0) / 2 : 1);
  }
  const double factor = neighbours > 8 ? std::sqrt(0.5) : neighbours > 6 ? 4 / std::sqrt(27.0) : 1;
  return spacing * spacing * spacing * factor;
}

void measurePoints(Seed& seed, int dimension) {
  const Points& points = seed.body.shape.points;
  if (points.size() < 2) {
    return;
  }
  const BoxTree tree(points);
  std::vector<double> gaps;
  std::vector<double> coordinations;
  std::vector<double> cells;
  for (std::size_t i = 0; i < points.size(); i += points.size() / 2000 + 1) {
    const auto near = tree.nearest(points[i], 13);
    const double gap = near[1].distance;
    gaps.push_back(gap);
    coordinations.push_back(static_cast<double>(std::count_if(
        near.begin() + 1, near.end(), [&](auto& other) { return other.distance <= 1.05 * gap; })));
    // Among random points the median ball out to the k-th neighbour holds k − ⅓ of them.
    const double ball = std::pow(near.back().distance, dimension) * M_PI * (dimension + 1) / 3;
    cells.push_back(ball / (static_cast<double>(near.size() - 1) - 1.0 / 3));
  }
  const double gap = quantile(gaps, 0.5);
  if (gap <= seed.body.shape.rounding / 16) {
    throw Error("Most of its points lie on top of another. Merge them with the Clean filter.");
  }
  const bool regular = quantile(gaps, 0.9) - quantile(gaps, 0.1) <= 0.05 * gap;
  seed.isScattered = !regular;
  seed.pointCell =
      regular ? latticeCell(gap, quantile(coordinations, 0.9), dimension) : quantile(cells, 0.5);
  seed.pointSpacing = regular ? gap : std::pow(seed.pointCell, 1.0 / dimension);
}

}  // namespace

Vector3 SeededBody::centreOfMass() const {
  Eigen::Vector4d moments = Eigen::Vector4d::Zero();
  for (int i = 0; i < count(); ++i) {
    moments += (ownership.owns(i) ? masses[i] : 0) * positions[i].homogeneous();
  }
  ownership.ranks.add(moments.data(), moments.size());
  return moments.hnormalized();
}

Seed::Seed(const Body& seedBody, int dimension)
    : body(seedBody),
      depth(dimension == 2 ? seedBody.thickness : 1),
      isRing(dimension == 2 && seedBody.planeState == PlaneState::Axisymmetric) {
  if (body.shape.isBarePoints()) {
    measurePoints(*this, dimension);
    return;
  }
  solid.emplace(body.shape, dimension);
  latticeBounds = solid->bounds();
  if (!solid->hasVolume()) {
    throw Error("The geometry encloses no ", dimension == 2 ? "area" : "volume",
                ". Use a closed outline or surface, once, with some room inside.");
  }
}

std::vector<CutCell> Seed::cut(const Tiling& tiling, int threads, AtGaps atGaps) const {
  Box window = subdomain.window;
  if (turned) {
    const auto clamped = [&](const Vector3& corner) -> Vector3 {
      return corner.cwiseMax(solid->bounds().min()).cwiseMin(solid->bounds().max());
    };
    window = Box(clamped(window.min()), clamped(window.max()))
                 .transformed(Eigen::Affine3d(axes.transpose()));
  }
  std::vector<CutCell> cells = cutCells(aligned(), tiling, threads, window,
                                        rules == SeedingRules::Current ? atGaps : AtGaps::Join);
  double found = 0;
  for (const CutCell& cell : cells) {
    found += (subdomain.owns(axes * cell.centroid) ? cell.share : 0) *
             tiling.step.head(solid->dimension()).prod();
  }
  if (subdomain.ranks.sum(found) < 0.9 * aligned().roughVolume()) {
    throw Error("It is too small or too thin for this resolution. Set Spacing or CellSize to ",
                "about ", 2 * solid->roughVolume() / solid->surfaceArea(), " or less.");
  }
  return cells;
}

SeededBody Seed::pointsInWindow() const {
  SeededBody points;
  std::vector<int> numbers;
  for (int number = 0; number < static_cast<int>(body.shape.points.size()); ++number) {
    if (subdomain.takes(body.shape.points[number])) {
      numbers.push_back(number);
      points.positions.push_back(body.shape.points[number]);
    }
  }
  points.ownership =
      subdomain.assignOwners(points.positions, [&](int i) { return RowKey(numbers[i], 0, 0); });
  return points;
}

SeededBody Seed::barePoints(double spacing, int dimension) const {
  SeededBody points = pointsInWindow();
  points.spacing = pointSpacing > 0 ? pointSpacing : spacing;
  const double volume = depth * (pointCell > 0 ? pointCell : std::pow(spacing, dimension));
  points.volumes = body.fields.count("Volume") != 0
                       ? parameterAt(body, "Volume", points.positions)
                       : Eigen::ArrayXd::Constant(points.count(), volume);
  points.radii = points.spacing / 2 * (points.volumes / volume).pow(1.0 / dimension);
  for (int i = 0; i < points.count() && isRing; ++i) {
    points.radii[i] = points.spacing / 2;
    points.volumes[i] *=
        body.fields.count("Volume") != 0 ? 1 : depthAt(points.positions[i]) / depth;
  }
  return points;
}

Eigen::ArrayXd Seed::halfWidthsOfPoints(int dimension) const {
  const Points& points = body.shape.points;
  const Eigen::ArrayXd widths =
      body.fields.count("Volume") != 0
          ? (parameterAt(body, "Volume", points) / depth).pow(1.0 / dimension).eval()
          : Eigen::ArrayXd::Constant(static_cast<Eigen::Index>(points.size()), pointSpacing);
  return widths * (isScattered ? 0.75 : 0.5 + 1e-6);
}

Eigen::ArrayXd Seed::grainRadii(const Points& places, double spacing) const {
  const bool hasGrains = type().hasGrains();
  const Eigen::ArrayXd typed =
      parameterAt(body, hasGrains ? "GrainSize" : "Radius", places) * (hasGrains ? 0.5 : 1);
  return (typed == 0).select((pointSpacing > 0 ? pointSpacing : spacing) / 2, typed);
}

std::vector<Seed> seedsOf(const Model& model) {
  std::vector<Seed> seeds;
  seeds.reserve(model.bodies.size());
  for (const Body& body : model.bodies) {
    about(text("Body ", seeds.size()), [&] { seeds.emplace_back(body, model.dimension); });
    seeds.back().rules = model.seedingRules;
  }
  return seeds;
}

}  // namespace pm
