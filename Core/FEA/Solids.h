#pragma once

#include "Core/FEA/Elements/MixedElement.h"
#include "Core/FEA/Scene.h"

namespace pm::fea {

/// The material of each cell, and what it has been through.
template <int D>
class Solids {
 public:
  using Results = std::array<PointResult, D + 1>;

  /// It refers to `scene`. Unless it `yields`, metals stay elastic.
  Solids(const Scene& scene, bool isLinear, bool yields);

  void respond(int cell, const Points& displacements, statics::Response& response) const;
  /// As Structure::stiffenByStress.
  void stiffenByStress(int cell, const Points& displacements, Eigen::MatrixXd& tangent) const;
  Results resultsOf(int cell, const Points& displacements) const;

  bool isNearlyIncompressible() const;
  bool hasHistory() const { return !states_.empty(); }
  bool hasYielded() const;
  void commit(const Points& displacements);
  void transferState(const Archive& archive);

 private:
  CellLaw lawOf(int cell) const;
  bool isMetal(int cell) const { return hasHistory() && metals_[cell][materials::Metal::Mu] > 0; }
  bool isPlain(int cell) const;
  template <class Visit>
  void forEachPlainPoint(int cell, const Points& displacements, const Visit& visit) const;

  const Scene& scene_;
  bool isLinear_;
  std::vector<std::vector<materials::Knot>> knots_;  // By body.
  // These two are empty unless something can yield.
  std::vector<std::array<double, materials::Metal::constantCount>> metals_;
  std::vector<PlasticState> states_;
};

}  // namespace pm::fea
