#include "Filters/Geometry/ArraySampler.h"

#include <vtkCellData.h>
#include <vtkCellLocator.h>
#include <vtkExtractCells.h>
#include <vtkGenericCell.h>
#include <vtkIdList.h>
#include <vtkPointData.h>
#include <vtkStaticPointLocator.h>
#include <vtkUnstructuredGrid.h>

#include <limits>
#include <memory>
#include <mutex>

#include "Core/Math/BoxTree.h"
#include "Core/Model/Error.h"
#include "Core/Platform/Interruption.h"
#include "Filters/Geometry/Boundary.h"

namespace pm {
namespace {

Eigen::MatrixXd valuesOf(vtkDataArray* array) {
  Eigen::MatrixXd values(array->GetNumberOfComponents(), array->GetNumberOfTuples());
  for (Eigen::Index i = 0; i < values.cols(); ++i) {
    array->GetTuple(i, values.col(i).data());
  }
  return values;
}

// The point of a data set's cells that is nearest to a place.
// It keeps its last answer, so the threads that ask a region must take turns.
class NearestCell {
 public:
  explicit NearestCell(vtkDataSet* data) : weights(std::max(data->GetMaxCellSize(), 1)) {
    locator_->SetDataSet(data);
    locator_->BuildLocator();
  }

  double find(Vector3 place) {
    allowInterruption();
    int part = 0;
    Vector3 parametric;
    point = place;
    id = locator_->FindCell(place.data(), 0, cell, part, parametric.data(), weights.data());
    if (id >= 0 && cell->GetCellDimension() == 3) {
      return 0;
    }
    double squaredDistance = 0;
    locator_->FindClosestPoint(place.data(), point.data(), cell, id, part, squaredDistance);
    if (id < 0) {
      throw Error("The cells that carry the array are degenerate. Mend them with Clean to Grid.");
    }
    Vector3 unused;
    cell->EvaluatePosition(point.data(), unused.data(), part, parametric.data(), squaredDistance,
                           weights.data());
    return (point - place).norm();
  }

  vtkNew<vtkGenericCell> cell;
  vtkIdType id = -1;
  Vector3 point;
  std::vector<double> weights;

 private:
  vtkNew<vtkCellLocator> locator_;
};

class PointInterpolator {
 public:
  PointInterpolator(vtkDataSet* seed, Eigen::MatrixXd values)
      : nearest_(seed),
        values_(std::move(values)),
        lowest_(values_.rowwise().minCoeff()),
        highest_(values_.rowwise().maxCoeff()) {
    Eigen::Matrix3Xd offsets(3, values_.cols());
    for (Eigen::Index i = 0; i < offsets.cols(); ++i) {
      seed->GetPoint(i, offsets.col(i).data());
    }
    offsets.colwise() -= Vector3(offsets.rowwise().mean());
    Matrix3 spread = offsets.lazyProduct(offsets.transpose());
    spread /= spread.trace();
    const Matrix3 inverse =
        (spread + 1e-12 * Matrix3::Identity()).inverse() / offsets.squaredNorm();
    const Eigen::MatrixX3d moments = values_.lazyProduct(offsets.transpose());
    trend_ = moments.lazyProduct(inverse);
  }

  Eigen::VectorXd at(const Vector3& place) {
    nearest_.find(place);
    Eigen::VectorXd value = Eigen::VectorXd::Zero(values_.rows());
    // Outside the cells, and in a polygon, the weights do not lead to the place itself.
    Vector3 miss = Vector3::Zero();
    for (int i = 0; i < nearest_.cell->GetNumberOfPoints(); ++i) {
      value += nearest_.weights[i] * values_.col(nearest_.cell->GetPointId(i));
      miss += nearest_.weights[i] * (place - Vector3(nearest_.cell->GetPoints()->GetPoint(i)));
    }
    value += trend_.lazyProduct(miss);
    return value.cwiseMax(lowest_).cwiseMin(highest_);
  }

 private:
  NearestCell nearest_;
  Eigen::MatrixXd values_;
  Eigen::VectorXd lowest_;
  Eigen::VectorXd highest_;
  Eigen::MatrixX3d trend_;
};

// Twice the steepest change between a cell's points, as a bound on the array's gradient.
double steepestSlope(vtkDataSet* seed, const Eigen::MatrixXd& values) {
  double steepest = std::numeric_limits<double>::min();
  vtkNew<vtkIdList> ids;
  for (vtkIdType cell = 0; cell < seed->GetNumberOfCells(); ++cell) {
    seed->GetCellPoints(cell, ids);
    for (vtkIdType i = 0; i < ids->GetNumberOfIds(); ++i) {
      const vtkIdType from = ids->GetId(i);
      const vtkIdType to = ids->GetId((i + 1) % ids->GetNumberOfIds());
      const Vector3 start(seed->GetPoint(from));
      const double distance = (Vector3(seed->GetPoint(to)) - start).norm();
      steepest =
          std::max(steepest, distance > 0 ? std::abs(values(to) - values(from)) / distance : 0);
    }
  }
  return 2 * steepest;
}

Region cellRegion(vtkDataSet* seed, vtkDataArray* array, double low, double high) {
  vtkNew<vtkIdList> chosen;
  for (vtkIdType cell = 0; cell < seed->GetNumberOfCells(); ++cell) {
    if (array->GetComponent(cell, 0) >= low && array->GetComponent(cell, 0) <= high) {
      chosen->InsertNextId(cell);
    }
  }
  if (chosen->GetNumberOfIds() == 0) {
    return [](const Vector3&) { return std::numeric_limits<double>::infinity(); };
  }
  vtkNew<vtkExtractCells> extract;
  extract->SetInputData(seed);
  extract->SetCellList(chosen);
  extract->Update();
  return [nearest = std::make_shared<NearestCell>(extract->GetOutput()),
          turn = std::make_shared<std::mutex>()](const Vector3& place) {
    const std::lock_guard lock(*turn);
    return nearest->find(place);
  };
}

void requireFinite(const Eigen::MatrixXd& values) {
  if (!values.allFinite()) {
    throw Error("It holds a value that is not finite. Replace it, with a Calculator for one.");
  }
}

}  // namespace

Field fieldInCells(vtkDataSet* seed, Eigen::MatrixXd values, bool areOnPoints) {
  return [=, seed = vtkSmartPointer<vtkDataSet>(seed),
          values = std::move(values)](const Points& places) {
    requireFinite(values);
    Eigen::MatrixXd samples(values.rows(), places.size());
    if (areOnPoints) {
      PointInterpolator interpolator(seed, values);
      for (Eigen::Index i = 0; i < samples.cols(); ++i) {
        samples.col(i) = interpolator.at(places[i]);
      }
      return samples;
    }
    NearestCell nearest(seed);
    for (Eigen::Index i = 0; i < samples.cols(); ++i) {
      nearest.find(places[i]);
      samples.col(i) = values.col(nearest.id);
    }
    return samples;
  };
}

Field fieldAtPoints(vtkDataSet* seed, Eigen::MatrixXd values) {
  return
      [seed = vtkSmartPointer<vtkDataSet>(seed), values = std::move(values)](const Points& places) {
        requireFinite(values);
        if (static_cast<Eigen::Index>(places.size()) == values.cols()) {
          return values;
        }
        // A rank seeds only some of the points, and some may have given way to another body.
        const BoxTree tree(pointsOf(seed, {}));
        Eigen::MatrixXd samples(values.rows(), places.size());
        for (Eigen::Index i = 0; i < samples.cols(); ++i) {
          samples.col(i) = values.col(tree.nearest(places[i], 1).front().item);
        }
        return samples;
      };
}

Region arrayRegion(vtkDataSet* seed, bool isBarePoints, const std::string& name, double low,
                   double high) {
  vtkDataArray* onPoints = seed->GetPointData()->GetArray(name.c_str());
  vtkDataArray* array =
      onPoints != nullptr ? onPoints : seed->GetCellData()->GetArray(name.c_str());
  if (array == nullptr || array->GetNumberOfComponents() != 1) {
    throw Error("The Region's ArrayName is \"", name,
                "\", and the body has no point or cell array ",
                "of that name with one component. Choose one that it has.");
  }
  if (array->GetDataType() == VTK_FLOAT) {
    low = std::min<double>(low, static_cast<float>(low));
    high = std::max<double>(high, static_cast<float>(high));
  }
  if (onPoints == nullptr) {
    return cellRegion(seed, array, low, high);
  }
  Eigen::MatrixXd values = valuesOf(array);
  about("Array " + name, [&] { requireFinite(values); });
  const Eigen::MatrixXd chosen = (values.array() >= low && values.array() <= high).cast<double>();
  if (isBarePoints) {
    auto locator = vtkSmartPointer<vtkStaticPointLocator>::New();
    locator->SetDataSet(seed);
    locator->BuildLocator();
    return [=](const Vector3& place) {
      return chosen(locator->FindClosestPoint(place.data())) > 0
                 ? 0
                 : std::numeric_limits<double>::infinity();
    };
  }
  if (array->GetDataType() != VTK_FLOAT && array->GetDataType() != VTK_DOUBLE) {
    values = chosen;
    low = high = 1;
  }
  const double slope = steepestSlope(seed, values);
  return [=, field = std::make_shared<PointInterpolator>(seed, values),
          turn = std::make_shared<std::mutex>()](const Vector3& place) {
    const std::lock_guard lock(*turn);
    const double value = field->at(place)[0];
    return std::max({low - value, value - high, 0.0}) / slope;
  };
}

}  // namespace pm
