#pragma once

#include <Eigen/Core>
#include <functional>

namespace pm::statics {

struct Eigenpairs {
  Eigen::VectorXd values;  ///< In falling order.
  Eigen::MatrixXd vectors;
};

/// The largest positive eigenvalues of a symmetric operator, by the block Lanczos method with full
/// orthogonalisation. A block finds a value that is repeated up to `blockSize` times, as those of
/// symmetric bodies are. It gives fewer than `count` if no more stand out from 0.
Eigenpairs largestEigenpairs(const std::function<Eigen::MatrixXd(const Eigen::MatrixXd&)>& times,
                             Eigen::Index size, int count, int blockSize);

}  // namespace pm::statics
