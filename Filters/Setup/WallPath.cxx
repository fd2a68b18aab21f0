#include "Filters/Setup/WallPath.h"

#include "Core/Math/RigidFit.h"
#include "Core/Model/Error.h"
#include "Filters/Geometry/SeedGeometry.h"

namespace pm {

void WallPath::add(double time, vtkDataObject* geometry) {
  const SeedGeometry shape(geometry);
  const vtkSmartPointer<vtkDataSet> whole = merged(piecesOf(geometry));
  Eigen::Matrix3Xd points(3, whole->GetNumberOfPoints());
  for (vtkIdType id = 0; id < points.cols(); ++id) {
    whole->GetPoint(id, points.col(id).data());
  }
  if (legs_.empty()) {
    first_ = points;
    pose_.setIdentity();
    legs_.push_back({time});
    return;
  }
  const double tolerance =
      std::max(1e-3 * shape.bounds().diagonal().norm(), 4 * shape.rounding().maxCoeff());
  const bool hasSamePoints = points.cols() == first_.cols();
  const Eigen::Isometry3d change =
      hasSamePoints ? rigidFit(pose_ * first_, points, 3) : Eigen::Isometry3d::Identity();
  pose_ = change * pose_;
  if (!hasSamePoints || (pose_ * first_ - points).colwise().norm().maxCoeff() > tolerance) {
    throw Error("Input changes its ", hasSamePoints ? "shape" : "number of points", " at time ",
                time,
                ", and a wall is rigid. Make each part that moves on its own a wall, or turn off ",
                "FollowInput.");
  }
  moves_ = moves_ || (points - first_).cwiseAbs().maxCoeff() > shape.rounding().maxCoeff();
  legs_.back() = Path::Leg::between(legs_.back().start, time, change);
  legs_.push_back({time});
}

Declaration WallPath::declaration() const {
  Declaration rows = Declaration::array();
  for (const auto& [start, velocity, spin] : legs_) {
    rows.push_back({start, velocity.x(), velocity.y(), velocity.z(), spin.x(), spin.y(), spin.z()});
  }
  return rows;
}

}  // namespace pm
