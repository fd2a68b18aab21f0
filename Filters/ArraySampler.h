#pragma once

#include <vtkDataSet.h>

#include "Core/Model/Model.h"

// A seed's arrays as functions of place, in the user's axes.
namespace pm {

/// The point (or else cell) array of that name, or an empty function if there is none.
///
/// Within cells it is interpolated. Inside a closed surface, where there are none, it is the value
/// at the nearest point of the surface, continued by the array's linear trend: a linear grading is
/// then exact. Bare points have their own values.
Field fieldOf(vtkDataSet* seed, bool isBarePoints, const std::string& name);

/// Where the array lies from `low` to `high`. An integer array is taken as labels, not
/// interpolated.
Region arrayRegion(vtkDataSet* seed, bool isBarePoints, const std::string& name, double low,
                   double high);

}  // namespace pm
