#pragma once

#include <vtkDataObject.h>

#include "Filters/Common/Declaration.h"

namespace pm {

/// Follows a geometry that moves rigidly, one time after another.
class WallPath {
 public:
  /// Throws if it has changed its shape since the first time.
  void add(double time, vtkDataObject* geometry);

  bool moves() const { return moves_; }

  /// As the key Path of a wall's declaration.
  Declaration declaration() const;

 private:
  Eigen::Matrix3Xd first_;
  Eigen::Isometry3d pose_;
  std::vector<Path::Leg> legs_;
  bool moves_ = false;
};

}  // namespace pm
