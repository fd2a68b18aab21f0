#pragma once

#include "Core/Implicit/Structure.h"
#include "Core/Math/BlockMatrix.h"

namespace pm::statics {

/// Forces on the joints beside those of the elements: of inertia, or of contact.
template <int D>
class Term {
 public:
  virtual ~Term() = default;
  virtual Eigen::VectorXd forcesAt(const Eigen::VectorXd& displacements, int threads) const = 0;
  virtual BlockMatrix<D, D> tangentAt(const Eigen::VectorXd& displacements, int threads) const = 0;
};

/// A structure as one system of equations. Tied nodes are one joint; vectors have D rows a joint.
template <int D>
class Assembly {
 public:
  /// In tiles, threads can share the solver's sweeps over a mesh.
  enum class Order { InTiles, ByNode };

  /// It refers to `structure`.
  Assembly(const Structure& structure, int threads, Order order = Order::InTiles);

  struct State {
    Eigen::VectorXd displacements;
    Eigen::VectorXd forces;  ///< Those that it takes to hold the structure there.
    double energy = 0;
  };

  /// It refers to `term`, which the energy leaves out.
  void add(const Term<D>& term) { terms_.push_back(&term); }

  State evaluate(Eigen::VectorXd displacements, int threads);

  /// Valid until the next call.
  BlockMatrix<D, D>& tangentAt(const Eigen::VectorXd& displacements, int threads);

  /// See Structure::stiffenByStress.
  BlockMatrix<D, D> stressStiffnessAt(const Eigen::VectorXd& displacements, int threads);

  /// A row for each joint.
  BlockMatrix<1, 1> masses() const;

  /// The tangent's, without blocks until it is first assembled.
  const BlockMatrix<D, D>& pattern() const { return tangent_; }

  /// What the tangent takes once it is assembled.
  double tangentBytes() const {
    return static_cast<double>(tangent_.columns.size() * sizeof(typename BlockMatrix<D, D>::Block));
  }

  Eigen::Index rowOf(int node) const { return Eigen::Index{D} * joints_[node]; }
  /// The joints in the order of their first nodes, in which checkpoints hold them.
  const std::vector<int>& jointsByNode() const { return jointsByNode_; }
  Points displacementsOfNodes(const Eigen::VectorXd& displacements) const;
  Points positionsOfJoints(const Eigen::VectorXd& displacements) const;

  /// 0 for a held axis, else 1.
  const Eigen::VectorXd& free() const { return free_; }

  /// From the corners of a quadratic mesh to all joints; has no rows for other structures.
  const BlockMatrix<D, D>& refinement() const { return refinement_; }

  /// The largest difference in `motion` between joined joints, over their distance.
  double steepness(const Eigen::VectorXd& motion) const;

  /// A connected part that the supports leave free to move.
  struct LoosePart {
    int node;
    std::vector<Eigen::Index> rows;
    Eigen::MatrixXd motions;  ///< Columns, on those rows.
  };
  std::vector<LoosePart> looseParts() const;

 private:
  void reorderJoints(const std::vector<int>& order);
  void findPattern(int threads);
  void findRefinement();
  using Respond = void (Structure::*)(int, const Points&, Response&) const;
  State sum(Eigen::VectorXd displacements, Respond respond, bool withTangent, int threads);

  const Structure& structure_;
  std::vector<int> joints_;
  std::vector<int> firstNodes_;
  std::vector<int> jointsByNode_;
  std::vector<int> elementOrder_;  // By their first joints, so that rows stay in the cache.
  Points restPositions_;
  Eigen::VectorXd free_;
  BlockMatrix<D, D> tangent_;
  BlockMatrix<D, D> refinement_;
  std::vector<const Term<D>*> terms_;
  BlockMatrix<D, D> withTerms_;
};

/// The masses of the joints times a vector with D rows for each.
Eigen::VectorXd timesMasses(const BlockMatrix<1, 1>& masses, const Eigen::VectorXd& motion,
                            int threads);

/// A vector with some of every mode in it, the same on every call.
Eigen::VectorXd scatteredVector(Eigen::Index size);

}  // namespace pm::statics
