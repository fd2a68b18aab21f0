#include "Core/Implicit/Multigrid.h"

#include <Eigen/Cholesky>
#include <Eigen/SparseCholesky>

#include "Core/Implicit/Assembly.h"
#include "Core/Implicit/RigidMotion.h"
#include "Core/Implicit/Sweeps.h"

namespace pm::statics {
namespace {

// Thrown from deep in the hierarchy, and caught at its top.
struct NotDefinite {};

class Factors final : public Preconditioner {
 public:
  template <int B>
  explicit Factors(const BlockMatrix<B, B>& matrix) : scales_(B * matrix.rowCount()) {
    std::vector<Eigen::Triplet<double>> entries;
    matrix.forEachEntry([&](int row, int column, int entry) {
      for (int i = 0; i < B; ++i) {
        for (int j = 0; j < B && B * column + j <= B * row + i; ++j) {
          entries.emplace_back(B * row + i, B * column + j, matrix.blocks[entry](i, j));
        }
        if (row == column) {
          scales_[B * row + i] = 1 / std::sqrt(matrix.blocks[entry](i, i));
        }
      }
    });
    factor(entries);
  }

  Eigen::VectorXd solve(const Eigen::VectorXd& forces) const override {
    return scales_.cwiseProduct(factors_.solve(scales_.cwiseProduct(forces)));
  }

 private:
  void factor(std::vector<Eigen::Triplet<double>>& entries) {
    for (auto& entry : entries) {
      entry = {entry.row(), entry.col(),
               entry.value() * scales_[entry.row()] * scales_[entry.col()]};
    }
    Eigen::SparseMatrix<double> lower(scales_.size(), scales_.size());
    lower.setFromTriplets(entries.begin(), entries.end());
    factors_.compute(lower);
    if (factors_.info() != Eigen::Success || !(factors_.vectorD().array() > 1e-14).all()) {
      throw NotDefinite();
    }
  }

  Eigen::VectorXd scales_;
  Eigen::SimplicialLDLT<Eigen::SparseMatrix<double>> factors_;
};

// Each row's neighbours whose coupling is not far below that of its strongest.
template <int B>
std::vector<std::vector<int>> strongNeighbours(const BlockMatrix<B, B>& matrix, int threads) {
  constexpr double leastShare = 0.15;
  std::vector<double> scales(matrix.rowCount());
  for (int row = 0; row < matrix.rowCount(); ++row) {
    scales[row] = 1 / std::sqrt(matrix.blocks[matrix.entryAt(row, row)].norm());
  }
  std::vector<std::vector<int>> strong(matrix.rowCount());
  parallelForEach(matrix.rowCount(), threads, [&](int row) {
    const auto strength = [&](int entry) {
      return matrix.columns[entry] == row
                 ? 0
                 : matrix.blocks[entry].norm() * scales[matrix.columns[entry]];
    };
    double strongest = 0;
    for (int entry = matrix.starts[row]; entry < matrix.starts[row + 1]; ++entry) {
      strongest = std::max(strongest, strength(entry));
    }
    strong[row].reserve(matrix.starts[row + 1] - matrix.starts[row]);
    for (int entry = matrix.starts[row]; entry < matrix.starts[row + 1]; ++entry) {
      if (strength(entry) > leastShare * strongest) {
        strong[row].push_back(matrix.columns[entry]);
      }
    }
  });
  return strong;
}

// Rows with their neighbours, and then the rest beside those. A row with no neighbour is in none.
std::vector<std::vector<int>> aggregate(const std::vector<std::vector<int>>& strong) {
  std::vector<std::vector<int>> groups;
  std::vector<int> groupOf(strong.size(), -1);
  const auto isTaken = [&](int row) { return groupOf[row] >= 0; };
  for (int row = 0; row < static_cast<int>(strong.size()); ++row) {
    if (!isTaken(row) && !strong[row].empty() &&
        std::none_of(strong[row].begin(), strong[row].end(), isTaken)) {
      groups.push_back(strong[row]);
      groups.back().push_back(row);
      for (const int member : groups.back()) {
        groupOf[member] = static_cast<int>(groups.size()) - 1;
      }
    }
  }
  for (int row = 0; row < static_cast<int>(strong.size()); ++row) {
    if (!isTaken(row) && !strong[row].empty()) {
      groups[groupOf[*std::find_if(strong[row].begin(), strong[row].end(), isTaken)]].push_back(
          row);
    }
  }
  return groups;
}

// One V-cycle: Gauss-Seidel forward, the coarser level, and Gauss-Seidel backward.
template <int B, int C>
class Level final : public Preconditioner {
 public:
  Level(const BlockMatrix<B, B>& matrix, int threads)
      : matrix_(matrix),
        threads_(threads),
        sweeps_(matrix.starts, matrix.columns),
        diagonals_(matrix.rowCount()),
        inverses_(matrix.rowCount()) {
    parallelForEach(matrix.rowCount(), threads, [&](int row) {
      diagonals_[row] = matrix.entryAt(row, row);
      const Eigen::LLT<Block> factors(matrix.blocks[diagonals_[row]]);
      if (factors.info() != Eigen::Success) {
        throw NotDefinite();
      }
      for (int i = 0; i < B; ++i) {
        inverses_[row].col(i) = factors.solve(Eigen::Matrix<double, B, 1>::Unit(i));
      }
    });
  }

  // A damped Jacobi step on each column, which rounds off the steps between aggregates.
  BlockMatrix<B, C> smoothed(const BlockMatrix<B, C>& rough) const {
    Eigen::VectorXd mode = scatteredVector(Eigen::Index{B} * matrix_.rowCount());
    double largestEigenvalue = 0;
    for (int round = 0; round < 6; ++round) {
      const Eigen::VectorXd forces = matrix_.times(mode, threads_);
      const double energy = forces.dot(mode);
      for (int row = 0; row < matrix_.rowCount(); ++row) {
        part(mode, row) = inverses_[row] * part(forces, row);
      }
      largestEigenvalue = forces.dot(mode) / energy;
    }
    BlockMatrix<B, C> result = product(matrix_, rough, threads_);
    result.forEachEntry(threads_, [&](int row, int, int entry) {
      result.blocks[entry] = -4 / (3 * largestEigenvalue) * (inverses_[row] * result.blocks[entry]);
    });
    rough.forEachEntry(threads_, [&](int row, int column, int entry) {
      result.blocks[result.entryAt(row, column)] += rough.blocks[entry];
    });
    return result;
  }

  const BlockMatrix<C, C>& coarsen(BlockMatrix<B, C> prolongation) {
    up_ = std::move(prolongation);
    down_ = up_.transposed();
    coarse_ = product(down_, product(matrix_, up_, threads_), threads_);
    // A coarse unknown that moves nothing gets an equation of its own.
    for (int row = 0; row < coarse_.rowCount(); ++row) {
      auto diagonal = coarse_.blocks[coarse_.entryAt(row, row)].diagonal().array();
      diagonal =
          (diagonal == 0).select(diagonal.maxCoeff() > 0 ? diagonal.maxCoeff() : 1, diagonal);
    }
    return coarse_;
  }

  Eigen::VectorXd solve(const Eigen::VectorXd& forces) const override {
    const int rows = matrix_.rowCount();
    Eigen::VectorXd x(forces.size());
    sweeps_.forward(threads_, [&](int first, int end) {
      for (int row = first; row < end; ++row) {
        part(x, row) = inverses_[row] *
                       (part(forces, row) - matrix_.sum(matrix_.starts[row], diagonals_[row], x));
      }
    });
    Eigen::VectorXd residual(forces.size());
    parallelForEach(rows, threads_, [&](int row) {
      part(residual, row) = -matrix_.sum(diagonals_[row] + 1, matrix_.starts[row + 1], x);
    });
    x += up_.times(next->solve(down_.times(residual, threads_)), threads_);
    sweeps_.backward(threads_, [&](int first, int end) {
      for (int row = end - 1; row >= first; --row) {
        part(x, row) +=
            inverses_[row] *
            (part(forces, row) - matrix_.sum(matrix_.starts[row], matrix_.starts[row + 1], x));
      }
    });
    return x;
  }

  std::unique_ptr<Preconditioner> next;

 private:
  using Block = typename BlockMatrix<B, B>::Block;

  template <class Vector>
  static auto part(Vector& vector, Eigen::Index row) {
    return vector.template segment<B>(B * row);
  }

  const BlockMatrix<B, B>& matrix_;
  int threads_;
  Sweeps sweeps_;
  std::vector<int> diagonals_;
  std::vector<Block> inverses_;
  BlockMatrix<B, C> up_;
  BlockMatrix<C, B> down_;
  BlockMatrix<C, C> coarse_;
};

// Factors fill in far faster in 3D, where there are 6 rigid motions.
bool isSmall(const Eigen::MatrixXd& motions) {
  return motions.rows() <= (motions.cols() == 3 ? 6000 : 1200);
}

template <int M, int B>
// NOLINTNEXTLINE(misc-no-recursion)
std::unique_ptr<Preconditioner> hierarchy(const BlockMatrix<B, B>& matrix,
                                          const Eigen::MatrixXd& motions, int threads) {
  if (isSmall(motions)) {
    return std::make_unique<Factors>(matrix);
  }
  auto level = std::make_unique<Level<B, M>>(matrix, threads);
  std::vector<std::vector<int>> groups = aggregate(strongNeighbours(matrix, threads));
  if (groups.empty()) {
    return std::make_unique<Factors>(matrix);
  }
  BlockMatrix<M, B> restriction;
  restriction.columnCount = matrix.rowCount();
  Eigen::MatrixXd coarseMotions(M * groups.size(), M);
  for (std::vector<int>& group : groups) {
    std::sort(group.begin(), group.end());
    restriction.columns.insert(restriction.columns.end(), group.begin(), group.end());
    restriction.endRow();
  }
  restriction.blocks.resize(restriction.columns.size());
  parallelForEach(restriction.rowCount(), threads, [&](int row) {
    const std::vector<int>& group = groups[row];
    const auto size = static_cast<Eigen::Index>(group.size());
    Eigen::MatrixXd local(B * size, M);
    for (Eigen::Index i = 0; i < size; ++i) {
      local.middleRows<B>(B * i) = motions.middleRows<B>(Eigen::Index{B} * group[i]);
    }
    coarseMotions.middleRows<M>(Eigen::Index{M} * row) = orthonormalise(local);
    for (Eigen::Index i = 0; i < size; ++i) {
      restriction.blocks[restriction.starts[row] + i] = local.middleRows<B>(B * i).transpose();
    }
  });
  level->next = hierarchy<M>(level->coarsen(level->smoothed(restriction.transposed())),
                             coarseMotions, threads);
  return level;
}

}  // namespace

template <int D>
std::unique_ptr<Preconditioner> multigrid(const BlockMatrix<D, D>& matrix,
                                          const Eigen::MatrixXd& motions,
                                          const BlockMatrix<D, D>& refinement, int threads) try {
  constexpr int motionCount = D == 2 ? 3 : 6;
  if (refinement.rowCount() == 0 || isSmall(motions)) {
    return hierarchy<motionCount>(matrix, motions, threads);
  }
  Eigen::MatrixXd cornerMotions(D * refinement.columnCount, motionCount);
  refinement.forEachEntry([&](Eigen::Index row, Eigen::Index corner, int entry) {
    if (refinement.starts[row + 1] == entry + 1 && refinement.starts[row] == entry) {
      cornerMotions.middleRows<D>(D * corner) = motions.middleRows<D>(D * row);
    }
  });
  auto level = std::make_unique<Level<D, D>>(matrix, threads);
  level->next = hierarchy<motionCount>(level->coarsen(refinement), cornerMotions, threads);
  return level;
} catch (const NotDefinite&) {
  return nullptr;
}

template std::unique_ptr<Preconditioner> multigrid(const BlockMatrix<2, 2>&, const Eigen::MatrixXd&,
                                                   const BlockMatrix<2, 2>&, int);
template std::unique_ptr<Preconditioner> multigrid(const BlockMatrix<3, 3>&, const Eigen::MatrixXd&,
                                                   const BlockMatrix<3, 3>&, int);

}  // namespace pm::statics
