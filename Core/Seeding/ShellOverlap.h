#pragma once

#include "Core/Model/Model.h"
#include "Core/Seeding/Interior.h"

namespace pm {

/// Makes a shape the union of the shells that its boundary consists of, given by the surface that
/// they came in. A shell wholly inside another of its own surface is a cavity in it. A shape
/// whose shells do not overlap stays as it is.
void unite(Shape& shape, std::vector<std::vector<Shell>> surfaces, int dimension, int threads);

}  // namespace pm
