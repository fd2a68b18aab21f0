#pragma once

#include <vtkPolyData.h>
#include <vtkSmartPointer.h>

namespace pm {

/// For the last declaration of a set-up: a support's cones, one for each fixed axis, or a load's
/// arrows. The point array Direction says which way each points.
vtkSmartPointer<vtkPolyData> markersOf(vtkDataObject* setup);

}  // namespace pm
