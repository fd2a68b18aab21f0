#include "Core/Implicit/Dissection.h"

#include <Eigen/OrderingMethods>
#include <Eigen/SparseCore>

namespace pm::statics {

std::vector<int> dissectionOrder(const std::vector<int>& starts, const std::vector<int>& columns) {
  const auto count = static_cast<Eigen::Index>(starts.size() - 1);
  const std::vector<float> ones(columns.size(), 1);
  Eigen::SparseMatrix<float> pattern = Eigen::Map<const Eigen::SparseMatrix<float>>(
      count, count, starts.back(), starts.data(), columns.data(), ones.data());
  Eigen::PermutationMatrix<Eigen::Dynamic> order;
  Eigen::AMDOrdering<int>()(pattern.selfadjointView<Eigen::Lower>(), order);
  return {order.indices().begin(), order.indices().end()};
}

}  // namespace pm::statics
