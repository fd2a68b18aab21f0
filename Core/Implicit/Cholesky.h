#pragma once

#include <array>

#include "Core/Implicit/Multigrid.h"
#include "Core/Implicit/Orderings.h"

namespace pm::statics {

/// Sparse factors L·Lᵀ of a symmetric matrix of blocks, by the multifrontal method (Liu 1992). It
/// works on dense panels, where Eigen's takes one column at a time.
class Cholesky final : public Preconditioner {
 public:
  /// With a position for each row of blocks it may find a better order.
  explicit Cholesky(Points positions = {}) : positions_(std::move(positions)) {}

  /// Finds the order and the shape of the factors, unless it has them for this pattern.
  template <int D>
  void analyse(const BlockMatrix<D, D>& matrix) {
    if (matrix.starts != pattern_.starts || matrix.columns != pattern_.columns) {
      analyse(matrix.starts, matrix.columns, D);
    }
  }
  /// These two are known once it is analysed.
  double bytes() const { return bytes_; }
  double operations() const { return operations_; }

  /// False if the matrix is not positive definite.
  template <int D>
  bool factor(const BlockMatrix<D, D>& matrix, int threads) {
    analyse(matrix);
    return factor(matrix.blocks.front().data(), threads);
  }

  /// The factors of one tangent precondition the next few. This is how many iterations cost less
  /// than new factors; 0 if these are not to be used again.
  int iterationsWorthTrying() const;
  void retire() { isReusable_ = false; }

  Eigen::VectorXd solve(const Eigen::VectorXd& forces) const override {
    return backward(forward(forces));
  }
  /// The two halves of that, for each column: with L, and with Lᵀ.
  Eigen::MatrixXd forward(const Eigen::MatrixXd& forces) const;
  Eigen::MatrixXd backward(Eigen::MatrixXd halfway) const;

 private:
  // Consecutive columns of L that share their rows. It counts blocks.
  struct Supernode {
    int first = 0;
    int count = 0;
    std::vector<int> below;
    std::vector<int> children;
    int firstDescendant = 0;
    double operations = 0;  // With its descendants.
    Eigen::MatrixXd panel;
    // The update is the square matrix that it leaves to its parent.
    Eigen::Index updateSize = 0;
    Eigen::Index stackSize = 0;  // For its descendants' too.
    bool isAtOddDepth = false;
    const double* update = nullptr;
    Eigen::VectorXd updateOffStack;
  };

  // Updates at odd and even depths lie at its two ends, so a parent's never covers its children's.
  struct UpdateStack {
    void reset(Eigen::Index size);
    double* push(const Supernode& node);
    void pop(const Supernode& node) { used[node.isAtOddDepth ? 1 : 0] -= node.updateSize; }

    Eigen::VectorXd memory;
    std::array<Eigen::Index, 2> used{};
  };

  void analyse(const std::vector<int>& starts, const std::vector<int>& columns, int blockSize);
  std::vector<int> takeOrder(const std::vector<int>& rough);
  void findSupernodes(const std::vector<int>& parents);
  bool factor(const double* blocks, int threads);
  void gatherFront(Supernode& node, const double* blocks);
  void addUpdate(const Supernode& child, Supernode& node, double* update) const;
  bool eliminate(Supernode& node, const double* blocks, UpdateStack& stack, int threads);
  // Calls visit(row of the panel, row of L).
  template <class Visit>
  void forEachRow(const Supernode& node, const Visit& visit) const;

  int size_ = 0;  // Of a block.
  Points positions_;
  Pattern pattern_;
  std::vector<int> order_;      // The row that is eliminated at each turn.
  std::vector<int> turns_;      // The reverse.
  std::vector<Supernode> all_;  // Children come before their parents.
  UpdateStack stack_;
  double bytes_ = 0;
  double operations_ = 0;
  bool isReusable_ = false;
};

}  // namespace pm::statics
