#pragma once

#include "Core/Analysis/DeflectionCurve.h"
#include "Filters/Results/Result.h"
#include "Filters/Results/ResultOrigin.h"

namespace pm {

/// The result's deflection curve. It fills in what `line` left open.
std::vector<Array> curveOf(const Result& result, CurveLine& line);

/// Adds the columns of beam theory to a curve along `line`, for the model at a time.
void addBeamTheory(const ResultOrigin& origin, const CurveLine& line, double time,
                   std::vector<Array>& curve);

}  // namespace pm
