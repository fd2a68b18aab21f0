#pragma once

#include <vtkGenericCell.h>
#include <vtkNew.h>

#include <optional>

#include "Core/Analysis/ScatteredFit.h"
#include "Filters/Results/Result.h"

namespace pm {

/// Interpolates a result at places of its undeformed body: in a mesh by the cells' own shape
/// functions, and among particles by a fit.
class ResultSampler {
 public:
  /// It refers to `result`.
  explicit ResultSampler(const Result& result);

  struct Sample {
    std::vector<Share> shares;
    std::vector<Share> beyond = {};  ///< Outside a mesh: what continuing it linearly adds.
    vtkIdType cell = -1;
    double distance = 0;  ///< From the body.

    /// Displacement is smooth enough to continue outside a mesh. Stress is taken at its surface.
    Vector3 of(const Points& values) const;
    Eigen::VectorXd of(const Quantity& quantity) const;
  };

  Sample at(const Vector3& place);
  bool hasCells() const { return tree_.has_value(); }

 private:
  Sample inCell(vtkIdType id, const Vector3& place);

  const Result& result_;
  std::vector<vtkIdType> cells_;
  std::optional<BoxTree> tree_;
  std::optional<ScatteredFit> fit_;
  vtkNew<vtkGenericCell> cell_;
};

}  // namespace pm
