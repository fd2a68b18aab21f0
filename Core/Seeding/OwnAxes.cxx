#include "Core/Seeding/OwnAxes.h"

#include <Eigen/Eigenvalues>

#include "Core/Seeding/Interior.h"

namespace pm {
namespace {

// Faces with less than this share of the surface are taken for the facets of a curve.
constexpr double leastFlatShare = 0.1;
constexpr double parallelCosine = 1 - 1e-5;

// The direction that most of these area vectors have. Of equals it takes the first, since the order
// of facets stays as a model is moved.
std::optional<Vector3> flatDirection(const Points& areas, double total) {
  constexpr int trials = 64;
  std::optional<Vector3> best;
  double most = leastFlatShare * total;
  double passed = 0;
  double nextTrial = 0;
  for (const Vector3& trial : areas) {
    if ((passed += trial.norm()) <= nextTrial) {
      continue;
    }
    nextTrial = passed + total / trials;
    const Vector3 unit = trial.normalized();
    Vector3 sum = Vector3::Zero();
    for (const Vector3& area : areas) {
      const double along = area.dot(unit);
      if (along * along > parallelCosine * area.squaredNorm()) {
        sum += std::copysign(1.0, along) * area;
      }
    }
    if (sum.norm() > 1.001 * most) {
      most = sum.norm();
      best = sum.normalized();
    }
  }
  return best;
}

// The same, or else the principal axis of the normals that stands out from the others, or else the
// first hint that is not too short. The normals lie in the space of the columns of `basis`.
std::optional<Vector3> leadingDirection(const Points& areas, const Eigen::Matrix3Xd& basis,
                                        const std::function<Points()>& findHints) {
  double total = 0;
  Matrix3 spread = Matrix3::Zero();
  for (const Vector3& area : areas) {
    total += area.norm();
    spread += area * area.normalized().transpose();
  }
  if (const auto flat = flatDirection(areas, total)) {
    return flat;
  }
  // The direction that is left out of a plane gets the lowest eigenvalue.
  const Matrix3 within = basis * basis.transpose();
  Eigen::SelfAdjointEigenSolver<Matrix3> solver;
  solver.computeDirect(within * spread * within / total);
  const Vector3& values = solver.eigenvalues();
  const double lowGap = basis.cols() == 3 ? values[1] - values[0] : 0;
  if (!(std::max(lowGap, values[2] - values[1]) > 0.02)) {
    const Points hints = findHints();
    const auto hint = std::find_if(hints.begin(), hints.end(), [&](const Vector3& way) {
      return (within * way).norm() > 0.02;
    });
    return hint != hints.end() ? std::optional((within * *hint).normalized()) : std::nullopt;
  }
  return solver.eigenvectors().col(lowGap > values[2] - values[1] ? 0 : 2);
}

Vector3 snapped(const Vector3& direction) {
  const Vector3 axis = direction.array().round();
  return (direction - axis).norm() < 1e-5 ? axis : direction;
}

// From the middle of the surface to that of each part that is held or loaded, over the size.
Points waysToConstraints(const Model& model, const std::vector<Seed*>& seeds) {
  Points ways;
  const Solid& first = *seeds.front()->solid;
  const double size = std::pow(first.surfaceArea(), 1.0 / (first.dimension() - 1));
  const auto middleOf = [&](const Seed& seed, const Region& region) -> std::optional<Vector3> {
    Eigen::Vector4d moments = Eigen::Vector4d::Zero();
    for (const SurfacePatch& patch :
         surfaceIn(*seed.solid, region, seed.body.shape.rounding, size / 8)) {
      moments += (patch.area + 1e-30) * patch.centre.homogeneous();
    }
    return moments.w() > 0 ? std::optional(moments.hnormalized().eval()) : std::nullopt;
  };
  const auto addFor = [&](const auto& actions) {
    for (const auto& action : actions) {
      for (const Target& target : action.targets) {
        for (const Seed* seed : seeds) {
          const auto middle = &seed->body == &model.bodies[target.body]
                                  ? middleOf(*seed, target.region)
                                  : std::nullopt;
          if (middle) {
            ways.emplace_back((*middle - middleOf(*seed, everywhere()).value_or(*middle)) / size);
          }
        }
      }
    }
  };
  addFor(model.supports);
  addFor(model.loads);
  return ways;
}

Matrix3 axesOf(Points areas, int dimension, const std::function<Points()>& hints) {
  const auto leading = leadingDirection(areas, Matrix3::Identity().leftCols(dimension), hints);
  if (!leading) {
    return Matrix3::Identity();
  }
  const Vector3 first = snapped(*leading);
  Matrix3 axes;
  if (dimension == 2) {
    const Vector3 across = Vector3(first.x(), first.y(), 0) * (first.y() < 0 ? -1 : 1);
    axes << across.cross(Vector3::UnitZ()), across, Vector3::UnitZ();
    return axes;
  }
  for (Vector3& area : areas) {
    area -= area.dot(first) * first;
  }
  Eigen::Matrix3Xd plane(3, 2);
  plane << first.unitOrthogonal(), first.cross(first.unitOrthogonal());
  Vector3 second = leadingDirection(areas, plane, hints).value_or(plane.col(0));
  second = snapped((second - second.dot(first) * first).normalized());
  axes << first, second, first.cross(second);
  return (axes.array().round() == axes.array()).all() ? Matrix3::Identity() : axes;
}

// Nothing if its inside cannot be turned.
std::optional<Solid> solidIn(const Matrix3& axes, const Seed& seed) {
  const Shape& shape = seed.body.shape;
  Shape turned{turnedBy(axes.transpose(), shape.boundary), {}, shape.rounding};
  turned.cracks = turnedBy(axes.transpose(), shape.cracks);
  turned.interior = shape.interior ? shape.interior->turned(axes.transpose()) : nullptr;
  if (shape.interior && !turned.interior) {
    return std::nullopt;
  }
  return Solid(turned, seed.solid->dimension());
}

void alignTogether(const std::vector<Seed*>& seeds, const Model* model) {
  const int dimension = seeds.front()->solid->dimension();
  Points areas;
  for (const Seed* seed : seeds) {
    for (const Facet& facet : seed->solid->boundary()) {
      areas.push_back(areaVector(facet, dimension));
    }
  }
  const Matrix3 axes =
      seeds.front()->rules == SeedingRules::Current
          ? axesOf(std::move(areas), dimension,
                   [&] { return model != nullptr ? waysToConstraints(*model, seeds) : Points(); })
          : Matrix3::Identity();
  bool turns = !axes.isIdentity(0);
  for (Seed* seed : seeds) {
    seed->turned = turns ? solidIn(axes, *seed) : std::nullopt;
    turns = seed->turned.has_value();
  }
  Box bounds;
  for (Seed* seed : seeds) {
    if (!turns) {
      seed->turned.reset();
    }
    seed->axes = turns ? axes : Matrix3::Identity();
    bounds.extend(seed->aligned().bounds());
  }
  for (Seed* seed : seeds) {
    seed->latticeBounds = bounds;
  }
}

}  // namespace

void alignGroups(std::vector<Seed>& seeds, const std::vector<Seam>& seams, const Model* model) {
  for (const std::vector<int>& group : bondedGroups(seeds.size(), seams)) {
    std::vector<Seed*> members(group.size());
    std::transform(group.begin(), group.end(), members.begin(),
                   [&](int body) { return &seeds[body]; });
    if ((seams.empty() || group.size() > 1) && isBondedSolid(*members.front())) {
      alignTogether(members, model);
    }
  }
}

}  // namespace pm
