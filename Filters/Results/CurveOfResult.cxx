#include "Filters/Results/CurveOfResult.h"

#include <vtkIdList.h>

#include "Core/Analysis/BeamTheory.h"
#include "Filters/Results/ResultSampler.h"

namespace pm {
namespace {

// Foreign meshes have no masses, and may be far finer in one place than in another.
Eigen::VectorXd massesOf(const Result& result) {
  if (result.isOurs || result.cellDimension < 2) {
    return result.weights("Mass");
  }
  Eigen::VectorXd masses = Eigen::VectorXd::Zero(result.data->GetNumberOfPoints());
  vtkNew<vtkIdList> ids;
  for (vtkIdType cell = 0; cell < result.data->GetNumberOfCells(); ++cell) {
    result.data->GetCellPoints(cell, ids);
    const auto count = static_cast<double>(ids->GetNumberOfIds());
    Eigen::Matrix3Xd offsets(3, ids->GetNumberOfIds());
    for (Eigen::Index i = 0; i < offsets.cols(); ++i) {
      offsets.col(i) = result.restPositions[ids->GetId(i)];
    }
    offsets.colwise() -= Vector3(offsets.rowwise().sum() / count);
    // Like cells have sizes in the ratio of the roots of these invariants.
    const Matrix3 spread = offsets.lazyProduct(offsets.transpose()) / count;
    const double squared = result.cellDimension == 3
                               ? spread.determinant()
                               : spread.trace() * spread.trace() - spread.squaredNorm();
    for (const vtkIdType point : *ids) {
      masses[point] += std::sqrt(std::max(squared, 1e-200)) / count;
    }
  }
  return masses;
}

}  // namespace

std::vector<Array> curveOf(const Result& result, CurveLine& line) {
  if (result.cellDimension < 2) {
    return deflectionCurve(result.restPositions, result.displacements, massesOf(result), line, {},
                           result.piece);
  }
  ResultSampler sampler(result);
  // A line along a curved face passes just outside the cells.
  const double slack = 1e-3 * boundsOf(result.restPositions).diagonal().norm();
  const Interpolation inCells = [&](const Vector3& place) -> std::optional<Vector3> {
    const ResultSampler::Sample sample = sampler.at(place);
    return sample.distance <= slack ? std::optional(sample.of(result.displacements)) : std::nullopt;
  };
  return deflectionCurve(result.restPositions, result.displacements, massesOf(result), line,
                         sampler.hasCells() ? inCells : Interpolation());
}

void addBeamTheory(const ResultOrigin& origin, const CurveLine& line, double time,
                   std::vector<Array>& curve) {
  const Orientation& orientation = origin.orientation;
  BeamQuery query{orientation.vectorToModel((line.end - line.start).normalized()),
                  orientation.vectorToModel(line.direction),
                  {},
                  time,
                  origin.isStatic};
  for (const auto& position : findArray(curve, "Position").colwise()) {
    query.places.push_back(orientation.pointToModel(position));
  }
  for (Array& column : beamTheory(origin.model, query)) {
    curve.push_back(std::move(column));
  }
}

}  // namespace pm
