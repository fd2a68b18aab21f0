#pragma once

class vtkImageData;
class vtkInformation;

// VTK settles extents before a filter sees its data. An image whose extent follows its input must
// tell the filters downstream that took over the last one.
namespace pm {

void describeImage(vtkImageData* image, vtkInformation* port);
void announceImage(vtkImageData* image, vtkInformation* ownPort);

/// VTK still lists a consumer after it is destroyed. This has those downstream take themselves off
/// the list, and must be called whenever one may be new.
void watchConsumers(vtkInformation* ownPort);

}  // namespace pm
