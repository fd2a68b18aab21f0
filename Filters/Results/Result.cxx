#include "Filters/Results/Result.h"

#include <vtkCellData.h>
#include <vtkIdList.h>
#include <vtkPointData.h>
#include <vtkPointSet.h>

#include <algorithm>
#include <map>
#include <optional>

#include "Core/Model/Error.h"
#include "Filters/Geometry/SeedGeometry.h"
#include "Filters/Parallel/Gathering.h"

namespace pm {
namespace {

// Side sets and node sets come as blocks of their own, often without the arrays.
vtkSmartPointer<vtkDataSet> mainBlocks(vtkDataObject* source, int& dimension) {
  std::map<int, std::vector<vtkDataSet*>> byDimension;
  const std::vector<vtkSmartPointer<vtkDataSet>> pieces = visiblePiecesOf(source);
  for (vtkDataSet* piece : pieces) {
    byDimension[dimensionOf(piece)].push_back(piece);
  }
  dimension = byDimension.rbegin()->first;
  return merged(byDimension.rbegin()->second);
}

Eigen::MatrixXd averagedOnPoints(vtkDataSet* data, const Eigen::MatrixXd& onCells) {
  Eigen::MatrixXd sums = Eigen::MatrixXd::Zero(onCells.rows(), data->GetNumberOfPoints());
  Eigen::VectorXd counts = Eigen::VectorXd::Zero(sums.cols());
  vtkNew<vtkIdList> ids;
  for (vtkIdType cell = 0; cell < onCells.cols(); ++cell) {
    data->GetCellPoints(cell, ids);
    for (const vtkIdType point : *ids) {
      sums.col(point) += onCells.col(cell);
      ++counts[point];
    }
  }
  return sums * counts.cwiseMax(1).cwiseInverse().asDiagonal();
}

// Made parts have flat faces, on which many points lie until they are displaced.
double pointsOnBounds(const Points& points, double tolerance) {
  const Box bounds = boundsOf(points);
  double count = 0;
  for (const Vector3& point : points) {
    const Eigen::Array3d gaps = (point - bounds.min()).cwiseMin(bounds.max() - point);
    count += static_cast<double>((gaps <= tolerance && bounds.sizes().array() > tolerance).count());
  }
  return count;
}

// ParaView's Exodus readers displace the mesh by default, and Elmer writes it so.
bool isUsuallyDisplaced(vtkDataSet* data, const std::string& name) {
  vtkCellData* cells = data->GetCellData();
  return cells->HasArray("object_id") + cells->HasArray("ObjectId") +
                 cells->HasArray("GeometryIds") >
             0 ||
         (name == "displacement" && data->GetPointData()->HasArray("stress_xx") != 0);
}

std::optional<bool> looksDisplaced(const Points& given, const Points& takenBack,
                                   const Box& expected, double slack) {
  const Box bounds = boundsOf(given);
  const Box back = boundsOf(takenBack);
  const auto misfit = [&](const Box& box) {
    return (box.min() - expected.min()).lpNorm<1>() + (box.max() - expected.max()).lpNorm<1>();
  };
  if (!expected.isEmpty() &&
      std::max(misfit(bounds), misfit(back)) > 3 * std::min(misfit(bounds), misfit(back)) + slack) {
    return misfit(back) < misfit(bounds);
  }
  const double tolerance = 1e-6 * bounds.diagonal().norm();
  const double asGiven = pointsOnBounds(given, tolerance);
  const double asTakenBack = pointsOnBounds(takenBack, tolerance);
  if (std::max(asGiven, asTakenBack) > 1.5 * std::min(asGiven, asTakenBack) + 4) {
    return asTakenBack > asGiven;
  }
  return std::nullopt;
}

}  // namespace

Result::Result(vtkDataObject* source, const ResultOptions& options,
               std::vector<std::string>& warnings, const Box& expected, double slack) {
  checkParameter("LengthScale", options.lengthScale, positive);
  data = mainBlocks(source, cellDimension);
  isOurs = data->GetPointData()->HasArray("BodyId") != 0 &&
           data->GetPointData()->HasArray("Displacement") != 0;
  const Quantity found = findDisplacement(
      data,
      isOurs && options.displacementArray.empty() ? "Displacement" : options.displacementArray,
      warnings);
  const Eigen::MatrixXd moves =
      options.lengthScale * (found.onCells ? averagedOnPoints(data, found.values) : found.values);
  displacementName = found.name;
  Points takenBack;
  for (vtkIdType point = 0; point < data->GetNumberOfPoints(); ++point) {
    restPositions.emplace_back(options.lengthScale * Vector3(data->GetPoint(point)));
    displacements.emplace_back(moves.col(point));
    takenBack.emplace_back(restPositions.back() - displacements.back());
    if (!(takenBack.back().array().abs() < 1e30).all()) {
      throw Error("Point ", point, " has no finite position. Remove such points with Threshold.");
    }
  }

  std::optional<bool> isDisplaced;
  if (options.positions != Positions::Automatic) {
    isDisplaced = options.positions == Positions::Displaced;
  } else {
    isDisplaced = isOurs ? true : looksDisplaced(restPositions, takenBack, expected, slack);
  }
  if (!isDisplaced) {
    isDisplaced = isUsuallyDisplaced(data, found.name);
    if (moves.cwiseAbs().maxCoeff() > 1e-3 * boundsOf(restPositions).diagonal().norm()) {
      warnings.push_back(text("The points are taken as ",
                              *isDisplaced ? "already displaced" : "undeformed",
                              ", as is usual with such arrays, but their shape does not tell. Set "
                              "Positions to confirm it."));
    }
  }
  if (*isDisplaced) {
    restPositions = std::move(takenBack);
  }
}

std::optional<Result> Result::ofPieces(vtkDataObject* source, const Ranks& ranks,
                                       const ResultOptions& options,
                                       std::vector<std::string>& warnings) {
  auto* set = vtkPointSet::SafeDownCast(source);
  const auto has = [&](const char* name) { return set->GetPointData()->GetArray(name) != nullptr; };
  const bool isEmpty = set != nullptr && set->GetNumberOfPoints() == 0;
  const bool areParticles = set != nullptr && has("ParticleId") && has("BodyId") &&
                            has("Displacement") && set->GetPointGhostArray() == nullptr &&
                            set->GetMaxCellSize() < 2;
  if (!ranks.areSeveral() || ranks.any(!areParticles && !isEmpty) || !ranks.any(!isEmpty)) {
    const auto whole = wholeOf(source, ranks, GatherOn::FirstRank);
    return ranks.isFirst() ? std::optional(Result(whole, options, warnings)) : std::nullopt;
  }
  Result result = isEmpty ? Result() : Result(source, options, warnings);
  result.data = set;
  result.isOurs = true;
  result.piece.ranks = ranks;
  for (vtkIdType point = 0; point < set->GetNumberOfPoints(); ++point) {
    result.piece.ids.push_back(
        static_cast<int>(set->GetPointData()->GetArray("ParticleId")->GetComponent(point, 0)));
  }
  return result;
}

Eigen::VectorXd Result::weights(const char* arrayName) const {
  Eigen::VectorXd weights = Eigen::VectorXd::Ones(data->GetNumberOfPoints());
  vtkDataArray* array = isOurs ? data->GetPointData()->GetArray(arrayName) : nullptr;
  for (vtkIdType point = 0; array != nullptr && point < weights.size(); ++point) {
    weights[point] = std::fmax(array->GetComponent(point, 0), 1e-100);
  }
  return weights;
}

}  // namespace pm
