#include "Core/Implicit/Assembly.h"

#include <random>

#include "Core/Implicit/RigidMotion.h"
#include "Core/Implicit/Sweeps.h"
#include "Core/Math/DisjointSets.h"
#include "Core/Platform/HugePages.h"

namespace pm::statics {
namespace {

template <int D>
BlockMatrix<D, D> sumOf(const BlockMatrix<D, D>& a, const BlockMatrix<D, D>& b) {
  BlockMatrix<D, D> sum;
  sum.columnCount = a.columnCount;
  reserveLarge(sum.blocks, a.blocks.size() + b.blocks.size());
  for (int row = 0; row < a.rowCount(); ++row) {
    int other = b.starts[row];
    const auto addUpTo = [&](int column) {
      for (; other < b.starts[row + 1] && b.columns[other] < column; ++other) {
        sum.add(b.columns[other], b.blocks[other]);
      }
    };
    for (int entry = a.starts[row]; entry < a.starts[row + 1]; ++entry) {
      addUpTo(a.columns[entry]);
      sum.add(a.columns[entry], a.blocks[entry]);
      if (other < b.starts[row + 1] && b.columns[other] == a.columns[entry]) {
        sum.blocks.back() += b.blocks[other++];
      }
    }
    addUpTo(a.columnCount);
    sum.endRow();
  }
  return sum;
}

template <int D>
Eigen::VectorXd timesMassesIn(const BlockMatrix<1, 1>& masses, const Eigen::VectorXd& motion,
                              int threads) {
  Eigen::VectorXd result(motion.size());
  parallelForEach(masses.rowCount(), threads, [&](Eigen::Index row) {
    Eigen::Matrix<double, D, 1> sum = Eigen::Matrix<double, D, 1>::Zero();
    for (int entry = masses.starts[row]; entry < masses.starts[row + 1]; ++entry) {
      sum += masses.blocks[entry](0) * motion.segment<D>(Eigen::Index{D} * masses.columns[entry]);
    }
    result.segment<D>(D * row) = sum;
  });
  return result;
}

}  // namespace

template <int D>
Assembly<D>::Assembly(const Structure& structure, int threads, Order order)
    : structure_(structure), joints_(structure.nodes().count()) {
  std::iota(joints_.begin(), joints_.end(), 0);
  for (const std::vector<int>& tie : structure.constraints().ties) {
    for (const int node : tie) {
      joints_[node] = tie.front();
    }
  }
  for (int node = 0; node < structure.nodes().count(); ++node) {
    if (joints_[node] == node) {
      joints_[node] = static_cast<int>(firstNodes_.size());
      firstNodes_.push_back(node);
      restPositions_.push_back(structure.nodes().restPositions[node]);
    } else {
      joints_[node] = joints_[joints_[node]];
    }
  }
  jointsByNode_.resize(firstNodes_.size());
  std::iota(jointsByNode_.begin(), jointsByNode_.end(), 0);
  // A lattice or grid comes in rows, which one thread solves a quarter faster than tiles.
  if (order == Order::InTiles && !structure.parents().empty()) {
    reorderJoints(tiledOrder(structure, joints_, restPositions_));
  }
  free_.setOnes(D * static_cast<Eigen::Index>(firstNodes_.size()));
  for (const Hold& hold : structure.constraints().holds) {
    free_[rowOf(hold.particle) + hold.axis] = 0;
  }
  for (const int node : structure.nodesOnAxis()) {
    free_[rowOf(node)] = 0;
  }
  findPattern(threads);
  findRefinement();
}

template <int D>
void Assembly<D>::reorderJoints(const std::vector<int>& order) {
  const std::vector<int> nodes = firstNodes_;
  for (int joint = 0; joint < static_cast<int>(order.size()); ++joint) {
    jointsByNode_[order[joint]] = joint;
    firstNodes_[joint] = nodes[order[joint]];
    restPositions_[joint] = structure_.nodes().restPositions[firstNodes_[joint]];
  }
  for (int& joint : joints_) {
    joint = jointsByNode_[joint];
  }
}

template <int D>
void Assembly<D>::findPattern(int threads) {
  std::vector<std::vector<int>> elementsAt(firstNodes_.size());
  std::vector<int> nodes;
  for (int element = 0; element < structure_.elementCount(); ++element) {
    structure_.listNodes(element, nodes);
    for (const int node : nodes) {
      elementsAt[joints_[node]].push_back(element);
    }
  }
  std::vector<bool> isListed(structure_.elementCount());
  for (const std::vector<int>& elements : elementsAt) {
    for (const int element : elements) {
      if (!isListed[element]) {
        isListed[element] = true;
        elementOrder_.push_back(element);
      }
    }
  }
  tangent_.columnCount = static_cast<int>(firstNodes_.size());
  std::vector<std::vector<int>> rows(tangent_.columnCount);
  parallelForEach(tangent_.columnCount, threads, [&](int joint) {
    std::vector<int> row = {joint};
    std::vector<int> own;
    for (const int element : elementsAt[joint]) {
      structure_.listNodes(element, own);
      for (const int node : own) {
        row.push_back(joints_[node]);
      }
    }
    std::sort(row.begin(), row.end());
    rows[joint].assign(row.begin(), std::unique(row.begin(), row.end()));
  });
  for (const std::vector<int>& row : rows) {
    tangent_.starts.push_back(tangent_.starts.back() + static_cast<int>(row.size()));
  }
  tangent_.columns.resize(tangent_.starts.back());
  parallelForEach(tangent_.columnCount, threads, [&](int joint) {
    const std::vector<int> row = std::move(rows[joint]);
    std::copy(row.begin(), row.end(), tangent_.columns.begin() + tangent_.starts[joint]);
  });
}

template <int D>
void Assembly<D>::findRefinement() {
  const std::vector<std::array<int, 2>> parents = structure_.parents();
  if (parents.empty()) {
    return;
  }
  std::vector<int> corners;
  for (const int node : firstNodes_) {
    corners.push_back(parents[node][0] == node ? refinement_.columnCount++ : -1);
  }
  for (const int node : firstNodes_) {
    const auto [low, high] =
        std::minmax(corners[joints_[parents[node][0]]], corners[joints_[parents[node][1]]]);
    const Eigen::Matrix<double, D, D> moves = free_.segment<D>(rowOf(node)).asDiagonal();
    refinement_.add(low, (low == high ? 1 : 0.5) * moves);
    if (low != high) {
      refinement_.add(high, 0.5 * moves);
    }
    refinement_.endRow();
  }
}

template <int D>
typename Assembly<D>::State Assembly<D>::evaluate(Eigen::VectorXd displacements, int threads) {
  State state = sum(std::move(displacements), &Structure::respond, false, threads);
  for (const Term<D>* term : terms_) {
    state.forces += term->forcesAt(state.displacements, threads);
  }
  return state;
}

template <int D>
BlockMatrix<D, D>& Assembly<D>::tangentAt(const Eigen::VectorXd& displacements, int threads) {
  sum(displacements, &Structure::respond, true, threads);
  BlockMatrix<D, D>* whole = &tangent_;
  for (const Term<D>* term : terms_) {
    if (const BlockMatrix<D, D> own = term->tangentAt(displacements, threads);
        !own.blocks.empty()) {
      withTerms_ = sumOf(*whole, own);
      whole = &withTerms_;
    }
  }
  return *whole;
}

template <int D>
BlockMatrix<D, D> Assembly<D>::stressStiffnessAt(const Eigen::VectorXd& displacements,
                                                 int threads) {
  sum(displacements, &Structure::stiffenByStress, true, threads);
  return tangent_;
}

template <int D>
BlockMatrix<1, 1> Assembly<D>::masses() const {
  using Mass = BlockMatrix<1, 1>::Block;
  if (structure_.elementCount() == 0 || structure_.massOf(0).size() == 0) {
    BlockMatrix<1, 1> lumped{tangent_.columnCount, {0}, {}, {}};
    for (int joint = 0; joint < lumped.columnCount; ++joint) {
      lumped.add(joint, Mass::Zero());
      lumped.endRow();
    }
    for (int node = 0; node < structure_.nodes().count(); ++node) {
      lumped.blocks[joints_[node]](0) += structure_.nodes().masses[node];
    }
    return lumped;
  }
  BlockMatrix<1, 1> all{tangent_.columnCount, tangent_.starts, tangent_.columns,
                        std::vector<Mass>(tangent_.columns.size(), Mass::Zero())};
  std::vector<int> nodes;
  for (int element = 0; element < structure_.elementCount(); ++element) {
    structure_.listNodes(element, nodes);
    const Eigen::MatrixXd own = structure_.massOf(element);
    for (Eigen::Index a = 0; a < own.rows(); ++a) {
      for (Eigen::Index b = 0; b < own.cols(); ++b) {
        all.blocks[all.entryAt(joints_[nodes[a]], joints_[nodes[b]])](0) += own(b, a);
      }
    }
  }
  return all;
}

// Each row is added up by one thread, in the order of the elements.
template <int D>
typename Assembly<D>::State Assembly<D>::sum(Eigen::VectorXd displacements, Respond respond,
                                             bool withTangent, int threads) {
  if (withTangent) {
    reserveLarge(tangent_.blocks, tangent_.columns.size());
    tangent_.blocks.resize(tangent_.columns.size());
    tangent_.forEachEntry(threads, [&](int, int, int entry) { tangent_.blocks[entry].setZero(); });
  }
  const int batchSize = threads > 1 ? 512 : 16;
  constexpr int rowsInStripe = 32;
  const Points moved = displacementsOfNodes(displacements);
  State state{std::move(displacements), Eigen::VectorXd::Zero(free_.size())};
  std::vector<Response> responses(batchSize);
  std::vector<std::vector<int>> nodes(batchSize);
  const int elementCount = static_cast<int>(elementOrder_.size());
  for (int first = 0; first < elementCount; first += batchSize) {
    const int count = std::min(batchSize, elementCount - first);
    parallelFor(count, threads, [&](int i) {
      structure_.listNodes(elementOrder_[first + i], nodes[i]);
      const auto size = D * static_cast<Eigen::Index>(nodes[i].size());
      responses[i].energy = 0;
      responses[i].isIdle = false;
      responses[i].gradient.setZero(size);
      responses[i].tangent.setZero(withTangent ? size : 0, withTangent ? size : 0);
      (structure_.*respond)(elementOrder_[first + i], moved, responses[i]);
    });
    parallelFor(threads, threads, [&](int part) {
      for (int i = 0; i < count; ++i) {
        const auto size = static_cast<Eigen::Index>(nodes[i].size());
        for (Eigen::Index a = 0; a < size && !responses[i].isIdle; ++a) {
          const int row = joints_[nodes[i][a]];
          if (row / rowsInStripe % threads != part) {
            continue;
          }
          state.forces.template segment<D>(rowOf(nodes[i][a])) +=
              responses[i].gradient.segment<D>(D * a);
          for (Eigen::Index b = 0; withTangent && b < size; ++b) {
            tangent_.blocks[tangent_.entryAt(row, joints_[nodes[i][b]])] +=
                responses[i].tangent.block<D, D>(D * a, D * b);
          }
        }
      }
    });
    for (int i = 0; i < count; ++i) {
      state.energy += responses[i].energy;
    }
  }
  return state;
}

template <int D>
Points Assembly<D>::displacementsOfNodes(const Eigen::VectorXd& displacements) const {
  Points moved(joints_.size(), Vector3::Zero());
  for (int node = 0; node < static_cast<int>(moved.size()); ++node) {
    moved[node].head<D>() = displacements.segment<D>(rowOf(node));
  }
  return moved;
}

template <int D>
Points Assembly<D>::positionsOfJoints(const Eigen::VectorXd& displacements) const {
  Points positions = restPositions_;
  for (std::size_t joint = 0; joint < positions.size() && !structure_.isLinear(); ++joint) {
    positions[joint].head<D>() += displacements.segment<D>(rowOf(firstNodes_[joint]));
  }
  return positions;
}

template <int D>
double Assembly<D>::steepness(const Eigen::VectorXd& motion) const {
  double squared = 0;
  const double least = std::pow(structure_.leastSpacing(), 2);
  for (Eigen::Index row = 0; row < tangent_.rowCount(); ++row) {
    for (int entry = tangent_.starts[row]; tangent_.columns[entry] < row; ++entry) {
      const Eigen::Index column = tangent_.columns[entry];
      const double distance =
          std::max((restPositions_[row] - restPositions_[column]).squaredNorm(), least);
      const double change =
          (motion.segment<D>(D * row) - motion.segment<D>(D * column)).squaredNorm();
      if (change > squared * distance && distance > 0) {
        squared = change / distance;
      }
    }
  }
  return std::sqrt(squared);
}

template <int D>
std::vector<typename Assembly<D>::LoosePart> Assembly<D>::looseParts() const {
  DisjointSets parts(firstNodes_.size());
  tangent_.forEachEntry([&](int row, int column, int) { parts.join(row, column); });
  std::vector<LoosePart> loose;
  for (const std::vector<int>& joints : parts.sets()) {
    LoosePart part{firstNodes_[joints.front()], {}, {}};
    Points positions;
    for (const int joint : joints) {
      part.node = std::min(part.node, firstNodes_[joint]);
      positions.push_back(restPositions_[joint]);
      for (int axis = 0; axis < D; ++axis) {
        part.rows.push_back(D * joint + axis);
      }
    }
    Eigen::VectorXd free = free_(part.rows);
    if (structure_.isAxisymmetric()) {
      free.reshaped(D, Eigen::AutoSize).row(0).setZero();  // A ring can only slide along its axis.
    }
    part.motions = freeMotions(positions, free, D);
    if (part.motions.cols() > 0) {
      loose.push_back(std::move(part));
    }
  }
  std::sort(loose.begin(), loose.end(), [](auto& a, auto& b) { return a.node < b.node; });
  return loose;
}

template class Assembly<2>;
template class Assembly<3>;

Eigen::VectorXd timesMasses(const BlockMatrix<1, 1>& masses, const Eigen::VectorXd& motion,
                            int threads) {
  return (motion.size() == 2L * masses.rowCount() ? timesMassesIn<2>
                                                  : timesMassesIn<3>)(masses, motion, threads);
}

Eigen::VectorXd scatteredVector(Eigen::Index size) {
  std::minstd_rand random(1);
  Eigen::VectorXd vector(size);
  for (double& value : vector) {
    value = static_cast<double>(random()) / std::minstd_rand::modulus - 0.5;
  }
  return vector;
}

}  // namespace pm::statics
