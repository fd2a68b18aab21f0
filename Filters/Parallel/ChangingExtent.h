#pragma once

class vtkImageData;
class vtkInformation;

// VTK settles extents before a filter sees its data, and the filters downstream copy them then. For
// an image whose extent follows its input, a pipeline key carries the new one down with the data.
namespace pm {

/// To be called in RequestInformation with the last image, and in RequestData with the new one.
void announceImage(vtkImageData* image, vtkInformation* port);

}  // namespace pm
