#pragma once

#include "Core/Parallel/Ranks.h"

namespace pm {

/// Which of a body's particles one rank has seeded: its own, and a margin of others'.
/// As it is made, the rank has them all to itself.
struct BodyOwnership {
  /// From this number on, the particles are this rank's.
  struct Home {
    int first;
    int rank;

    template <class Visit>
    void forColumns(Visit& visit) {
      visit("First", first);
      visit("Rank", rank);
    }
  };

  /// The rim of a margin may have particles that the whole body lacks. They are nobody's.
  static constexpr int nobody = -1;

  Ranks ranks;
  int total = 0;             ///< These four are filled if there are several ranks.
  std::vector<int> numbers;  ///< In the whole body; they never fall.
  std::vector<int> owners;
  std::vector<Home> homes;

  bool owns(Eigen::Index particle) const {
    return owners.empty() || owners[particle] == ranks.rank();
  }

  /// Given a value for each particle here, these are over the whole body.
  double sum(const Eigen::ArrayXd& values) const { return ranks.sum(ownOr(values, 0).sum()); }
  double largest(const Eigen::ArrayXd& values) const {
    return ranks.largest(values.size() > 0 ? ownOr(values, -HUGE_VAL).maxCoeff() : -HUGE_VAL);
  }
  double least(const Eigen::ArrayXd& values) const { return -largest(-values); }
  double first(const Eigen::ArrayXd& values) const;

  /// Calls visit(index here, or −1) for each particle of the whole body, in order.
  void forAll(int countHere, const std::function<void(int)>& visit) const;

 private:
  Eigen::ArrayXd ownOr(Eigen::ArrayXd values, double other) const;
};

}  // namespace pm
