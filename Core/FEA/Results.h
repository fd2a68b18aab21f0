#pragma once

#include "Core/FEA/Singularities.h"
#include "Core/FEA/Solids.h"

namespace pm::fea {

/// Turns displacements into what an engineer reads on the mesh.
template <int D>
class Results {
 public:
  /// It refers to its arguments.
  Results(const Scene& scene, const Solids<D>& solids, const NodalConstraints& constraints,
          const Particles& nodes, bool isJudged);

  Frame describe(const Points& displacements, const Vector3& gravity, int threads,
                 std::vector<std::string>& warnings) const;

 private:
  using ByCell = std::vector<typename Solids<D>::Results>;

  std::vector<ParticleState> atNodes(const ByCell& results, Eigen::MatrixXd& plasticStrains) const;
  void judgeMesh(const ByCell& results, Frame& frame) const;
  void judgeStrength(const ByCell& results, const std::vector<ParticleState>& states, Frame& frame,
                     std::vector<std::string>& warnings) const;

  const Scene& scene_;
  const Solids<D>& solids_;
  const Particles& nodes_;
  std::vector<int> freeCells_;
  std::optional<Singularities> singularities_;  // Only if it is judged.
  // By node; 0 if there is no such limit, and empty if no body has one.
  Eigen::ArrayXd yieldStresses_;
  Eigen::ArrayXd tensileStrengths_;
  Eigen::ArrayXd compressiveStrengths_;
};

}  // namespace pm::fea
