#pragma once

#include <string>
#include <vector>

namespace pm {

namespace dem {
struct Kernels;
struct ContactKernels;
}  // namespace dem
namespace mpm {
struct Kernels;
}

/// C −= A·Bᵀ for matrices that are stored by columns, a stride apart. Of C only the entries on and
/// below its diagonal count; those above may change or not.
struct LowerProduct {
  double* c;
  const double* a;
  const double* b;
  std::ptrdiff_t strideOfC;
  std::ptrdiff_t stride;  ///< Of A and B.
  int rows;
  int columns;
  int depth;
};

/// A lower trapezoid and some vectors as long as its columns, all stored by columns.
struct PanelSolve {
  const double* panel;
  double* vectors;
  std::ptrdiff_t rows;
  int columns;
  int vectorCount;
};

/// The solvers' inner loops, as compiled for one instruction set.
struct KernelSet {
  std::string name;
  const dem::Kernels& dem;
  const dem::ContactKernels& contact;
  const mpm::Kernels& mpm;
  void (*subtract)(const LowerProduct&);
  /// Solves with the panel's triangle, and subtracts what follows from the rows below it.
  void (*forward)(const PanelSolve&);
  /// The transpose of that.
  void (*backward)(const PanelSolve&);
};

/// The fastest set that this CPU can run.
const KernelSet& fastestKernelSet();

/// For tests and benchmarks: all that it can run, the fastest first. The last runs on any CPU.
const std::vector<KernelSet>& supportedKernelSets();

}  // namespace pm
