#pragma once

#include <vtkImageData.h>
#include <vtkSmartPointer.h>

#include <string>
#include <vector>
#include "Core/Parallel/Ranks.h"

namespace pm {

struct DensityOptions {
  double cellSize;  ///< These two are 0 for what suits the particles.
  int kernelWidth;
  std::vector<std::string> fields;
};

/// Mass, Density, VolumeFraction, and the fields averaged by mass, but for the stress of
/// grains, which is coarse-grained. The first rank gets the
/// image of all ranks' particles.
vtkSmartPointer<vtkImageData> densityImage(vtkDataSet* particles, const DensityOptions& options,
                                           const Ranks& ranks, std::vector<std::string>& warnings);

}  // namespace pm
