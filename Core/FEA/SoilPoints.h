#pragma once

#include "Core/FEA/Elements/MixedElement.h"
#include "Core/FEA/Scene.h"
#include "Core/Implicit/Soils.h"

namespace pm::fea {

/// The strength of the cells of soil, and what their Gauss points hold beside a PlasticState.
template <int D>
class SoilPoints final : public statics::Soils {
 public:
  using ElementAt = std::function<MixedElement<D>(int cell, const Points& displacements)>;

  /// If `isReduced`, the flow is associated and nothing softens.
  SoilPoints(const Scene& scene, bool isReduced, ElementAt elementAt);

  /// Leaves that of another material as it is.
  void complete(int cell, CellLaw& law) const;
  /// Once the cells have committed their PlasticStates.
  void commit();
  void transferState(const Archive& archive);

 private:
  using Law = materials::SoilLaw;
  using Constants = std::array<double, Law::constantCount>;

  void anticipate(double share, const Points& guess, int threads) override;
  bool revise(const Points& displacements, int threads) override;
  void reduceStrength(double factor) override;
  double factorByDavis(double associated) const override;

  bool isSoil(int cell) const { return typed_[cell][Law::Mu] > 0; }
  static std::size_t firstPointOf(int cell) { return (D + 1) * static_cast<std::size_t>(cell); }

  bool isReduced_;
  ElementAt elementAt_;
  std::vector<Constants> typed_;  // These two by cell.
  std::vector<Constants> constants_;
  std::vector<SoilState> committed_;  // With what the last increment withheld.
  std::vector<SoilState> trial_;
  Eigen::MatrixXd lastMisfits_;  // Of the last revision in this increment, by Gauss point.
  double stride_ = 1;
};

}  // namespace pm::fea
