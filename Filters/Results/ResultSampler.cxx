#include "Filters/Results/ResultSampler.h"

#include <vtkCellType.h>
#include <vtkIdList.h>

#include <algorithm>
#include <limits>

#include "Filters/Geometry/HigherOrderCells.h"
#include "Filters/Geometry/SeedMesh.h"

namespace pm {
namespace {

bool hasShapeFunctions(int type) {
  return type != VTK_POLYGON && type != VTK_TRIANGLE_STRIP && type != VTK_POLYHEDRON &&
         type != VTK_CONVEX_POINT_SET && type != VTK_QUADRATIC_POLYGON;
}

// Triangles, tetrahedra and wedges have their centre low along the axes that form a simplex.
Vector3 clampedToCell(const Vector3& parametric, const Vector3& centre) {
  Vector3 clamped = parametric.cwiseMax(0).cwiseMin(1);
  const int simplexAxes = centre.x() > 0.35 ? 0 : centre.z() == centre.x() ? 3 : 2;
  clamped.head(simplexAxes) /= std::max(clamped.head(simplexAxes).sum(), 1.0);
  return clamped;
}

// In a skewed cell the clamped point is not the nearest. This slides it towards the cell's nodes.
Vector3 nearestInCell(Vector3 parametric, const Matrix3& jacobian, Vector3 miss,
                      const Eigen::Matrix3Xd& nodes) {
  for (int round = 0; round < 3; ++round) {
    for (const auto& node : nodes.colwise()) {
      const Vector3 way = jacobian * (node - parametric);
      const double share =
          way.isZero(0) ? 0 : std::clamp(-miss.dot(way) / way.squaredNorm(), 0.0, 1.0);
      parametric += share * (node - parametric);
      miss += share * way;
    }
  }
  return parametric;
}

}  // namespace

Vector3 ResultSampler::Sample::of(const Points& values) const {
  Vector3 sum = Vector3::Zero();
  for (const std::vector<Share>* part : {&shares, &beyond}) {
    for (const Share& share : *part) {
      sum += share.weight * values[share.particle];
    }
  }
  return sum;
}

Eigen::VectorXd ResultSampler::Sample::of(const Quantity& quantity) const {
  if (quantity.onCells) {
    return quantity.values.col(cell);
  }
  Eigen::VectorXd sum = Eigen::VectorXd::Zero(quantity.values.rows());
  for (const Share& share : shares) {
    sum += share.weight * quantity.values.col(share.particle);
  }
  return sum;
}

ResultSampler::ResultSampler(const Result& result) : result_(result) {
  vtkDataSet* data = result.data;
  if (result.cellDimension >= 2) {
    cells_ = cellsOfDimension(data, result.cellDimension);
  }
  const auto interpolates = [&](vtkIdType cell) {
    return hasShapeFunctions(data->GetCellType(cell));
  };
  if (cells_.empty() || !std::all_of(cells_.begin(), cells_.end(), interpolates)) {
    fit_.emplace(result.restPositions);
    return;
  }
  std::vector<Facet> extents;
  vtkNew<vtkIdList> ids;
  for (const vtkIdType cell : cells_) {
    data->GetCellPoints(cell, ids);
    Box bounds;
    for (const vtkIdType point : *ids) {
      bounds.extend(result.restPositions[point]);
    }
    extents.push_back(segment(bounds.min(), bounds.max()));
  }
  tree_.emplace(extents);
}

ResultSampler::Sample ResultSampler::at(const Vector3& place) {
  if (fit_) {
    Sample sample{fit_->sharesAt(place)};
    const int nearest = sample.shares.front().particle;
    sample.distance = std::max((fit_->points()[nearest] - place).norm() - fit_->spacing(), 0.0);
    vtkNew<vtkIdList> around;
    result_.data->GetPointCells(nearest, around);
    sample.cell = around->GetNumberOfIds() > 0 ? around->GetId(0) : 0;
    return sample;
  }
  Sample best{{}, {}, -1, std::numeric_limits<double>::infinity()};
  for (const auto& [distance, item] : tree_->nearest(place, 48)) {
    if (distance >= best.distance) {
      break;
    }
    Sample sample = inCell(cells_[item], place);
    if (best.cell < 0 || sample.distance < best.distance) {
      best = std::move(sample);
    }
  }
  return best;
}

// VTK's own search works on the displaced points, splits some curved cells into flat ones, and does
// not reach outside a cell.
ResultSampler::Sample ResultSampler::inCell(vtkIdType id, const Vector3& place) {
  result_.data->GetCell(id, cell_);
  const vtkIdType count = cell_->GetNumberOfPoints();
  Eigen::Matrix3Xd nodes(3, count);
  for (int i = 0; i < count; ++i) {
    nodes.col(i) = result_.restPositions[cell_->GetPointId(i)] - place;
  }
  Vector3 centre;
  cell_->GetParametricCenter(centre.data());
  Vector3 parametric = centre;
  Eigen::VectorXd weights(count);
  Eigen::MatrixX3d slopes = Eigen::MatrixX3d::Zero(count, 3);
  Matrix3 jacobian;
  Vector3 miss;
  const auto stepFrom = [&](Vector3 from) -> Vector3 {
    cell_->InterpolateFunctions(from.data(), weights.data());
    findSlopes(cell_, from, slopes);
    jacobian = nodes.lazyProduct(slopes);
    if (result_.cellDimension == 2) {
      jacobian.col(2) = jacobian.col(0).cross(jacobian.col(1)).normalized();
    }
    miss = nodes * weights;
    const Vector3 step =
        -(jacobian.inverse() * miss).cwiseProduct(Vector3(1, 1, result_.cellDimension - 2));
    return step.allFinite() ? step : Vector3::Zero();
  };
  Vector3 step = stepFrom(parametric);
  for (int round = 0; round < 8; ++round) {
    const Vector3 next = clampedToCell(parametric + step, centre);
    if ((next - parametric).norm() < 1e-9) {
      break;
    }
    step = stepFrom(parametric = next);
  }
  if (step.norm() > 1e-7) {
    step = stepFrom(nearestInCell(parametric, jacobian, miss, parametricHullOf(cell_)));
  }
  Sample sample{{}, {}, id, miss.norm() < 1e-7 * jacobian.col(0).norm() ? 0 : miss.norm()};
  for (int i = 0; i < count; ++i) {
    const auto point = static_cast<int>(cell_->GetPointId(i));
    sample.shares.push_back({point, weights[i]});
    sample.beyond.push_back({point, slopes.row(i).dot(step)});
  }
  return sample;
}

}  // namespace pm
