#include "Core/Implicit/Memory.h"

namespace pm::statics {

// The coarse levels of the multigrid, and the products that make them, grow with the rows and
// hardly with the width of the stencil. These bytes for a row were measured on beams, plates and
// blocks.
double solverBytes(double tangentBytes, std::size_t rows, bool isQuadratic, int dimension) {
  const double bytesForRow =
      dimension == 2 ? (isQuadratic ? 300 : 600) : (isQuadratic ? 580 : 1900);
  return tangentBytes + bytesForRow * static_cast<double>(rows);
}

}  // namespace pm::statics
