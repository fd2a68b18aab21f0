#include "Filters/Parallel/ChangingExtent.h"

#include <vtkImageData.h>
#include <vtkInformation.h>
#include <vtkInformationKey.h>
#include <vtkIntArray.h>
#include <vtkStreamingDemandDrivenPipeline.h>

#include <algorithm>

namespace pm {
namespace {

using Extents = vtkStreamingDemandDrivenPipeline;

// Under MPI, VTK keeps a second copy of the extent asked for. With the old one there, the rank that
// has the image would run the filter again, alone, and wait for the others for ever.
void askForExtent(vtkInformation* port, const int* extent) {
  port->Set(Extents::UPDATE_EXTENT(), extent, 6);
  if (port->Has(vtkDataObject::ALL_PIECES_EXTENT()) != 0) {
    port->Set(vtkDataObject::ALL_PIECES_EXTENT(), extent, 6);
  }
}

// On each port downstream, it holds the whole extent that the filter's input had when last seen.
class InputExtentKey final : public vtkInformationKey {
 public:
  InputExtentKey() : vtkInformationKey("INPUT_EXTENT", "ParticleMechanics") {}

  void remember(vtkInformation* port, const int* extent) {
    vtkNew<vtkIntArray> values;
    std::copy_n(extent, 6, values->WritePointer(0, 6));
    this->SetAsObjectBase(port, values);
  }

  void ShallowCopy(vtkInformation* from, vtkInformation* to) override {
    this->SetAsObjectBase(to, this->GetAsObjectBase(from));
  }

  // Each filter's own executive calls this, before the filter runs.
  void CopyDefaultInformation(vtkInformation* request, vtkInformation* input,
                              vtkInformation* output) override {
    const int* extent = input->Get(Extents::WHOLE_EXTENT());
    if (extent == nullptr) {
      return;
    }
    if (request->Has(Extents::REQUEST_INFORMATION()) != 0) {
      this->remember(output, extent);
      // A filter that has not run since the extent changed still asks for the old one.
      output->Set(Extents::UNRESTRICTED_UPDATE_EXTENT(), 1);
    } else if (request->Has(Extents::REQUEST_DATA()) != 0 && !this->holds(output, extent) &&
               this->holds(output, output->Get(Extents::WHOLE_EXTENT()))) {
      // The input has changed, and this filter has no extent of its own.
      this->remember(output, extent);
      output->CopyEntry(input, Extents::WHOLE_EXTENT());
      askForExtent(output, extent);
      output->CopyEntry(input, vtkDataObject::ORIGIN());
      output->CopyEntry(input, vtkDataObject::SPACING());
    }
  }

 private:
  bool holds(vtkInformation* port, const int* extent) {
    auto* held = vtkIntArray::SafeDownCast(this->GetAsObjectBase(port));
    return held != nullptr && extent != nullptr &&
           std::equal(extent, extent + 6, held->GetPointer(0));
  }
};

}  // namespace

void announceImage(vtkImageData* image, vtkInformation* port) {
  static auto* const key = new InputExtentKey;  // It outlives every port, also at exit.
  key->remember(port, image->GetExtent());
  port->Set(Extents::WHOLE_EXTENT(), image->GetExtent(), 6);
  askForExtent(port, image->GetExtent());
  port->Set(Extents::UNRESTRICTED_UPDATE_EXTENT(), 1);
  port->Set(vtkDataObject::ORIGIN(), image->GetOrigin(), 3);
  port->Set(vtkDataObject::SPACING(), image->GetSpacing(), 3);
}

}  // namespace pm
