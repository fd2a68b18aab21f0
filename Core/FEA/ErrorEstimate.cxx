#include "Core/FEA/ErrorEstimate.h"

#include <algorithm>

#include "Core/FEA/Constraints.h"
#include "Core/FEA/Elements/Element.h"
#include "Core/Materials/StVenantKirchhoff.h"
#include "Core/Platform/Interruption.h"

namespace pm::fea {
namespace {

template <int D>
ErrorEstimate estimateIn(const Scene& scene, const std::vector<Hold>& holds,
                         const Points& displacements) {
  constexpr int nodeCount = Element<D>::nodeCount;
  const SimplexMesh& mesh = scene.mesh;
  ErrorEstimate estimate{std::vector<CellStress>(mesh.cells.cols()), {}};
  std::vector<Eigen::Matrix<double, 9, D + 1>> atPoints(mesh.cells.cols());
  Eigen::Matrix<double, 9, Eigen::Dynamic> means(9, mesh.nodes.size());
  means.setZero();
  std::vector<int> counts(mesh.nodes.size());
  const auto ownAt = [&](int cell, int node) {
    return atPoints[cell].lazyProduct(Element<D>::trendAt(node)).eval();
  };
  const std::vector<int> freeCells = freeCellsOf(mesh, holds, D);
  for (const int cell : freeCells) {
    allowInterruption();
    const Element<D> element(mesh, cell);
    const auto moved = element.relative(displacements);
    for (int point = 0; point <= D; ++point) {
      const auto local = element.at(Element<D>::gaussPoint(point));
      const materials::StVenantKirchhoff<D> law(
          scene.moduli[cell], moved.lazyProduct(local.gradients.transpose()), true);
      atPoints[cell].col(point) = law.output().stress.reshaped();
      estimate.cells[cell].volume += scene.depthOf(cell) * local.volume / (D + 1);
    }
    estimate.cells[cell].stress = atPoints[cell].norm() / std::sqrt(D + 1);
    for (int i = 0; i < nodeCount; ++i) {
      const int node = element.node(i);
      means.col(node) += (ownAt(cell, i) - means.col(node)) / ++counts[node];
    }
  }
  for (const int cell : freeCells) {
    // The middle nodes alone: the corners would overstate the mean over the cell.
    double sum = 0;
    for (int i = D + 1; i < nodeCount; ++i) {
      sum += (ownAt(cell, i) - means.col(mesh.cells(i, cell))).squaredNorm();
    }
    estimate.cells[cell].error = std::sqrt(sum / edgeCount(D));
  }
  for (const auto& mean : means.colwise()) {
    estimate.nodeStresses.push_back(mean.norm());
  }
  return estimate;
}

}  // namespace

ErrorEstimate estimateError(const Scene& scene, const std::vector<Hold>& holds,
                            const Points& displacements) {
  return scene.model.dimension == 2 ? estimateIn<2>(scene, holds, displacements)
                                    : estimateIn<3>(scene, holds, displacements);
}

}  // namespace pm::fea
