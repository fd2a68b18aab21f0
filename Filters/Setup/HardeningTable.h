#pragma once

#include <vtkTable.h>

#include "Core/Model/Model.h"

namespace pm {

/// Plastic strain, stress, plastic strain, stress, …
std::vector<double> readHardeningCurve(vtkTable* table);

/// To each metal that has none of its own. Throws if the curve is not empty, and there is none.
void giveHardeningCurve(Model& model, const std::vector<double>& curve);

}  // namespace pm
