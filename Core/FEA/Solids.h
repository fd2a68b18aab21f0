#pragma once

#include "Core/FEA/Physics.h"
#include "Core/FEA/SoilPoints.h"

namespace pm::fea {

/// The material of each cell, and what it has been through.
template <int D>
class Solids {
 public:
  using Results = std::array<PointResult, D + 1>;

  /// It refers to `scene`.
  Solids(const Scene& scene, const Physics& physics);
  Solids(const Solids&) = delete;
  void operator=(const Solids&) = delete;

  void respond(int cell, const Points& displacements, statics::Response& response) const;
  /// As Structure::stiffenByStress.
  void stiffenByStress(int cell, const Points& displacements, Eigen::MatrixXd& tangent) const;
  Results resultsOf(int cell, const Points& displacements) const;

  bool isNearlyIncompressible() const;
  bool hasHistory() const { return !states_.empty(); }
  bool hasYielded() const;
  statics::Soils* soils() { return soils_ ? &*soils_ : nullptr; }
  bool hasSoil() const { return soils_.has_value(); }
  std::vector<PlasticState> restingStates(const Points& displacements, bool isLinear) const;
  void commit(const Points& displacements);
  void transferState(const Archive& archive);

 private:
  CellLaw lawOf(int cell) const;
  MixedElement<D> elementAt(int cell, const Points& displacements) const {
    return {{scene_.mesh, cell}, displacements, lawOf(cell), false};
  }
  bool hasState(int cell) const { return hasHistory() && bodiesWithState_[scene_.bodies[cell]]; }
  bool isPlain(int cell) const;
  template <class Visit>
  void forEachPlainPoint(int cell, const Points& displacements, const Visit& visit) const;

  const Scene& scene_;
  bool isLinear_;
  std::vector<std::vector<materials::Knot>> knots_;  // By body.
  std::vector<bool> bodiesWithState_;
  std::optional<SoilPoints<D>> soils_;
  // These two are empty unless some body has a state.
  std::vector<std::array<double, materials::Metal::constantCount>> metals_;
  std::vector<PlasticState> states_;
};

}  // namespace pm::fea
