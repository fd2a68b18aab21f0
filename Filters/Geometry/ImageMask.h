#pragma once

#include <vtkImageData.h>
#include <vtkPolyData.h>
#include <vtkSmartPointer.h>

namespace pm {

/// The boundary of an image's non-zero voxels that are not blanked: quads, or lines for a flat
/// image. A value on a point stands for the voxel around it, as far as the image reaches. The mask
/// is the active scalars, or else the first array with one component; with neither, all is inside.
vtkSmartPointer<vtkPolyData> maskBoundary(vtkImageData* image);

}  // namespace pm
