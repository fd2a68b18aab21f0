#include "Filters/Results/ParticleArrays.h"

#include <vtkDataArray.h>
#include <vtkPointData.h>

#include "Core/Model/Error.h"

namespace pm {

double fieldValue(vtkDataSet* data, const char* name, double otherwise, vtkIdType tuple) {
  vtkDataArray* array = data->GetFieldData()->GetArray(name);
  return array != nullptr && tuple >= 0 && tuple < array->GetNumberOfTuples()
             ? array->GetComponent(tuple, 0)
             : otherwise;
}

std::vector<double> fieldValues(vtkDataObject* data, const char* name) {
  vtkDataArray* array = data->GetFieldData()->GetArray(name);
  std::vector<double> values(array != nullptr ? array->GetNumberOfValues() : 0);
  for (vtkIdType tuple = 0; !values.empty() && tuple < array->GetNumberOfTuples(); ++tuple) {
    array->GetTuple(tuple, &values[tuple * array->GetNumberOfComponents()]);
  }
  return values;
}

// A piece without points may lack its arrays.
Eigen::MatrixXd pointValues(vtkDataSet* data, const std::string& name, const Ranks& ranks) {
  vtkDataArray* array = data->GetPointData()->GetArray(name.c_str());
  const auto rows =
      static_cast<int>(ranks.largest(array != nullptr ? array->GetNumberOfComponents() : 0));
  if (ranks.any(data->GetNumberOfPoints() > 0 &&
                (array == nullptr || array->GetNumberOfComponents() != rows))) {
    return {};
  }
  Eigen::MatrixXd values(rows, data->GetNumberOfPoints());
  for (vtkIdType point = 0; point < values.cols(); ++point) {
    array->GetTuple(point, values.col(point).data());
  }
  if (!values.allFinite()) {
    throw Error("The point array ", name, " has values that are not finite. Take those points out ",
                "with Threshold.");
  }
  return values;
}

double agreedValue(vtkDataSet* data, const char* name, double otherwise, const Ranks& ranks) {
  return ranks.largest(fieldValue(data, name, otherwise));
}

Orientation recordedOrientationOf(vtkDataSet* particles, const Box& bounds, const Ranks& ranks) {
  const double axis = agreedValue(particles, "NormalAxis", -1, ranks);
  if (axis != 0 && axis != 1 && axis != 2) {
    return {};
  }
  // A Transform may have turned them out of their plane.
  const auto normal = static_cast<int>(axis);
  return bounds.sizes()[normal] == 0 ? Orientation{2, normal, bounds.min()[normal]} : Orientation();
}

Eigen::RowVectorXd massesOf(vtkDataSet* particles, const Ranks& ranks) {
  const Eigen::MatrixXd masses = pointValues(particles, "Mass", ranks);
  if (masses.rows() != 1 || (masses.array() < 0).any()) {
    throw Error("Input needs a point array Mass, of single numbers that are not negative. Connect ",
                "a solver's Particles, or add one with Calculator.");
  }
  return masses;
}

void requireFinite(const Vector3& place, vtkIdType point) {
  if (!place.allFinite()) {
    throw Error("Point ", point, " of Input is not finite. Take it out, or mend its source.");
  }
}

Eigen::RowVectorXd depthsOf(vtkDataSet* particles, int dimension, double leastRadius,
                            const Ranks& ranks) {
  Eigen::RowVectorXd depths = Eigen::RowVectorXd::Ones(particles->GetNumberOfPoints());
  const Eigen::MatrixXd bodies = pointValues(particles, "BodyId", ranks);
  const bool areRings = fieldValue(particles, "Axisymmetric", 0) != 0;
  for (Eigen::Index point = 0; dimension == 2 && point < depths.size(); ++point) {
    const auto body = static_cast<vtkIdType>(bodies.size() > 0 ? bodies(0, point) : 0);
    depths[point] = areRings ? 2 * M_PI * std::max(particles->GetPoint(point)[0], leastRadius)
                             : fieldValue(particles, "Thickness", 1, body);
  }
  return depths;
}

// Of the solvers' particles only grains spin. Those of other programs have no Strain.
bool holdsGrains(vtkDataSet* particles, const Ranks& ranks) {
  const auto has = [&](const char* name) {
    return ranks.any(particles->GetPointData()->HasArray(name) != 0);
  };
  return has("Radius") && agreedValue(particles, "KernelWidth", 0, ranks) == 0 &&
         (has("AngularVelocity") || !has("Strain"));
}

bulk::Periodicity periodicityOf(vtkDataSet* particles, const Orientation& orientation,
                                const Ranks& ranks) {
  // A rank without points may lack the arrays.
  const std::vector<double> flags = ranks.gather(fieldValues(particles, "Periodic"));
  const std::vector<double> bounds = ranks.gather(fieldValues(particles, "DomainBounds"));
  bulk::Periodicity periodicity;
  for (int axis = 0; axis < orientation.dimension && flags.size() >= 3; ++axis) {
    const auto world = static_cast<std::size_t>(orientation.worldAxis(axis));
    if (flags[world] == 0) {
      continue;
    }
    const double period = bounds.size() >= 6 ? bounds[2 * world + 1] - bounds[2 * world] : 0;
    if (!(period > 0 && std::isfinite(period))) {
      throw Error("The field array Periodic of Input needs DomainBounds beside it: six numbers, ",
                  "with each upper bound above its lower one. Keep both arrays, or neither.");
    }
    periodicity.low[axis] = bounds[2 * world];
    periodicity.periods[axis] = period;
  }
  return periodicity;
}

}  // namespace pm
