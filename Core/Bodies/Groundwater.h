#pragma once

#include "Core/Math/HeightField.h"
#include "Core/Model/Model.h"

namespace pm {

/// The pore pressure under a model's water table, which is hydrostatic along each vertical. Solvers
/// work in effective stress, and take the pressure's gradient as a force on the volume.
class Groundwater {
 public:
  /// Throws unless the table has a level under the model's gravity.
  explicit Groundwater(const Model& model);

  /// Linear about a place, and negative above the table.
  struct Pressure {
    double value;
    Vector3 gradient;
  };
  Pressure at(const Vector3& place) const;

 private:
  Vector3 up_;
  double unitWeight_;
  HeightField table_;
};

}  // namespace pm
