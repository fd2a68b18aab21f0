#pragma once

#include "Core/Model/Model.h"
#include "Core/Seeding/Interior.h"

namespace pm {

/// Shells or bodies that overlap by less than this only touch.
double touchingDepth(double rounding, const Box& bounds);

/// Gives the shape an interior that lies within `bounds`. Its boundary becomes those parts of the
/// interior's facets that have it on one side only, and is empty if nothing is left.
void trim(Shape& shape, InteriorPointer interior, const Box& bounds, int dimension, int threads);

}  // namespace pm
