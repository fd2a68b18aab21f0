#pragma once

#include <vector>

namespace pm::statics {

/// The rows of a symmetric pattern, in an order in which its factors fill in little.
std::vector<int> dissectionOrder(const std::vector<int>& starts, const std::vector<int>& columns);

}  // namespace pm::statics
