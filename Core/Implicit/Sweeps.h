#pragma once

#include "Core/Implicit/Structure.h"

// Gauss-Seidel on several threads, with the result of one.
namespace pm::statics {

/// An order of joints in compact tiles, in which consecutive tiles seldom share an element.
/// `joints` gives each node's.
std::vector<int> tiledOrder(const Structure& structure, const std::vector<int>& joints,
                            const Points& positions);

/// Runs of a matrix's rows, in stages. Those of one stage are not coupled.
class Sweeps {
 public:
  /// For a symmetric pattern, as in BlockMatrix.
  Sweeps(const std::vector<int>& starts, const std::vector<int>& columns);

  /// These call visit(first row, end) after it is done for all earlier rows that those are coupled
  /// to; or all later ones.
  using Visit = std::function<void(int, int)>;
  void forward(int threads, const Visit& visit) const;
  void backward(int threads, const Visit& visit) const;

 private:
  struct Stage {
    std::vector<std::array<int, 2>> runs;
    int entries = 0;

    void take(int threads, const Visit& visit) const;
  };
  std::vector<Stage> stages_;
};

}  // namespace pm::statics
