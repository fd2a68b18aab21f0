#pragma once

#include "Core/Math/Geometry.h"

#include "Core/Parallel/Ranks.h"

namespace pm::dem {

/// The share of space that balls fill in the heart of their heap, away from walls and the free
/// surface: in a ball about the median place, 0.7 times the least interquartile range in radius.
/// `shares` gives the part of each ball that is solid. It is 0 for a heap too small to have a
/// heart.
double packingFraction(const Points& centres, const std::vector<double>& radii,
                       const std::vector<double>& shares, int dimension, const Ranks& ranks,
                       int threads);

}  // namespace pm::dem
