#pragma once

#include <vtkPolyData.h>
#include <vtkSmartPointer.h>
#include <vtkTable.h>

#include "Core/Simulation/Frame.h"
#include "Filters/Orientation.h"

namespace pm {

/// A frame as the solvers' ports show it, in the user's axes.
struct FrameOutput {
  vtkSmartPointer<vtkPolyData> particles;
  vtkSmartPointer<vtkPolyData> walls;
  vtkSmartPointer<vtkPolyData> bonds;
  std::size_t bytes = 0;
};

/// Frees the frame's arrays as it copies them.
FrameOutput outputOf(Frame frame, const Model& model, const Orientation& orientation);

/// A table of the first `rows` columns of each array.
vtkSmartPointer<vtkTable> tableOf(const std::vector<Array>& arrays, Eigen::Index rows,
                                  const Orientation& orientation);

}  // namespace pm
