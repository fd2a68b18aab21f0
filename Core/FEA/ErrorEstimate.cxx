#include "Core/FEA/ErrorEstimate.h"

#include <algorithm>

#include "Core/FEA/Constraints.h"
#include "Core/FEA/Elements/Element.h"
#include "Core/Platform/Interruption.h"

namespace pm::fea {

template <int D>
ErrorEstimate estimateError(const SimplexMesh& mesh, const std::vector<int>& freeCells,
                            const std::vector<typename Solids<D>::Results>& results) {
  constexpr int nodeCount = Element<D>::nodeCount;
  ErrorEstimate estimate{std::vector<CellStress>(mesh.cells.cols()), {}};
  std::vector<Eigen::Matrix<double, 9, D + 1>> atPoints(mesh.cells.cols());
  Eigen::Matrix<double, 9, Eigen::Dynamic> means(9, mesh.nodes.size());
  means.setZero();
  std::vector<int> counts(mesh.nodes.size());
  const auto ownAt = [&](int cell, int node) {
    return atPoints[cell].lazyProduct(Element<D>::trendAt(node)).eval();
  };
  for (const int cell : freeCells) {
    for (int point = 0; point <= D; ++point) {
      atPoints[cell].col(point) = results[cell][point].stress.reshaped();
      estimate.cells[cell].volume += results[cell][point].volume;
    }
    estimate.cells[cell].stress = atPoints[cell].norm() / std::sqrt(D + 1);
    for (int i = 0; i < nodeCount; ++i) {
      const int node = mesh.cells(i, cell);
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

template ErrorEstimate estimateError<2>(const SimplexMesh&, const std::vector<int>&,
                                        const std::vector<Solids<2>::Results>&);
template ErrorEstimate estimateError<3>(const SimplexMesh&, const std::vector<int>&,
                                        const std::vector<Solids<3>::Results>&);

namespace {

template <int D>
ErrorEstimate estimateIn(const Scene& scene, const std::vector<Hold>& holds,
                         const Points& displacements) {
  const Solids<D> solids(scene, {});
  const std::vector<int> freeCells = freeCellsOf(scene.mesh, holds, D);
  std::vector<typename Solids<D>::Results> results(scene.bodies.size());
  for (const int cell : freeCells) {
    allowInterruption();
    results[cell] = solids.resultsOf(cell, displacements);
  }
  return estimateError<D>(scene.mesh, freeCells, results);
}

}  // namespace

ErrorEstimate estimateError(const Scene& scene, const std::vector<Hold>& holds,
                            const Points& displacements) {
  return scene.model.dimension == 2 ? estimateIn<2>(scene, holds, displacements)
                                    : estimateIn<3>(scene, holds, displacements);
}

}  // namespace pm::fea
