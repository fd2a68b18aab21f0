#pragma once

#include "Core/Math/Geometry.h"

// Orders in which to eliminate the rows of a symmetric matrix, so that its factors stay sparse.
namespace pm::statics {

/// As in a BlockMatrix.
struct Pattern {
  std::vector<int> starts;
  std::vector<int> columns;
};

std::vector<int> minimumDegreeOrder(const Pattern& pattern);

/// Nested dissection (George 1973) by planes through the rows' `positions`. It takes longer to
/// find, and is the better one for a large solid.
std::vector<int> dissectionOrder(const Pattern& pattern, const Points& positions);

}  // namespace pm::statics
