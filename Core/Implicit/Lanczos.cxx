#include "Core/Implicit/Lanczos.h"

#include <Eigen/Eigenvalues>

#include "Core/Implicit/Assembly.h"
#include "Core/Platform/Interruption.h"

namespace pm::statics {
namespace {

// Appends what is new in the block, given the lengths that its columns had before they were first
// made orthogonal. Returns the new size.
Eigen::Index extendBasis(Eigen::MatrixXd& basis, Eigen::Index size, Eigen::MatrixXd block,
                         const Eigen::VectorXd& lengths) {
  const Eigen::Index first = size;
  for (Eigen::Index i = 0; i < block.cols(); ++i) {
    const auto recent = basis.middleCols(first, size - first);
    block.col(i) -= recent * (recent.transpose() * block.col(i));
    if (block.col(i).norm() > 1e-11 * lengths[i]) {
      block.col(i) -= basis.leftCols(size) * (basis.leftCols(size).transpose() * block.col(i));
      basis.col(size++) = block.col(i).normalized();
    }
  }
  return size;
}

}  // namespace

Eigenpairs largestEigenpairs(const std::function<Eigen::MatrixXd(const Eigen::MatrixXd&)>& times,
                             Eigen::Index size, int count, int blockSize) {
  constexpr double tolerance = 1e-5;  // Of a vector; that of its value is the square.
  const Eigen::Index most = 4L * count + 40L * blockSize;
  Eigen::MatrixXd basis(size, most + blockSize);
  Eigen::MatrixXd projected = Eigen::MatrixXd::Zero(basis.cols(), basis.cols());
  Eigen::MatrixXd block = times(scatteredVector(size * blockSize).reshaped(size, blockSize));
  Eigen::Index first = 0;
  Eigen::Index end = extendBasis(basis, 0, block, block.colwise().norm());
  Eigen::Index nextLook = count + blockSize;
  while (end > 0) {
    allowInterruption();
    const Eigen::Index width = end - first;
    block = times(basis.middleCols(first, width));
    const Eigen::VectorXd lengths = block.colwise().norm();
    auto weights = projected.block(0, first, end, width);
    weights.noalias() = basis.leftCols(end).transpose() * block;
    block.noalias() -= basis.leftCols(end) * weights;
    const Eigen::Index next = end > most ? end : extendBasis(basis, end, block, lengths);
    if (next == end || end >= nextLook) {
      nextLook = end + end / 16;
      const Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd> ritz(
          Eigen::MatrixXd(projected.topLeftCorner(end, end).transpose()));
      const Eigen::VectorXd values = ritz.eigenvalues().reverse();
      const Eigen::MatrixXd vectors = ritz.eigenvectors().rowwise().reverse();
      const double noise = 1e-12 * values.cwiseAbs().maxCoeff();
      Eigen::Index found = 0;
      while (found < std::min<Eigen::Index>(count, end) && values[found] > noise &&
             (block * vectors.col(found).tail(width)).norm() < tolerance * values[found] + noise) {
        ++found;
      }
      if (found == count || next == end) {
        return {values.head(found), basis.leftCols(end) * vectors.leftCols(found)};
      }
    }
    first = end;
    end = next;
  }
  return {Eigen::VectorXd(), Eigen::MatrixXd(size, 0)};
}

}  // namespace pm::statics
