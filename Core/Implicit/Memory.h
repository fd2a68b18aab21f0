#pragma once

#include <cstddef>

namespace pm::statics {

/// About the peak memory of a search for equilibrium with a tangent of this size. `isQuadratic`
/// if it is first coarsened to the corners of a mesh.
double solverBytes(double tangentBytes, std::size_t rows, bool isQuadratic, int dimension);

}  // namespace pm::statics
