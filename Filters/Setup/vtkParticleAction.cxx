#include "Filters/Setup/vtkParticleAction.h"

#include <vtkDemandDrivenPipeline.h>
#include <vtkInformation.h>
#include <vtkInformationVector.h>

#include "Filters/Parallel/Gathering.h"
#include "Filters/Parallel/Guard.h"
#include "Filters/Setup/Markers.h"

namespace {

bool asksForMarkers(vtkInformation* request) {
  return request->Get(vtkExecutive::FROM_OUTPUT_PORT()) == vtkParticleAction::MARKERS;
}

}  // namespace

vtkTypeBool vtkParticleAction::ProcessRequest(vtkInformation* request,
                                              vtkInformationVector** inputs,
                                              vtkInformationVector* outputs) {
  // Markers take a search of the surface, which a script should not have to wait for.
  if (request->Has(vtkDemandDrivenPipeline::REQUEST_DATA_NOT_GENERATED()) != 0 &&
      !asksForMarkers(request)) {
    outputs->GetInformationObject(MARKERS)->Set(vtkDemandDrivenPipeline::DATA_NOT_GENERATED(), 1);
  }
  return this->Superclass::ProcessRequest(request, inputs, outputs);
}

int vtkParticleAction::FillOutputPortInformation(int port, vtkInformation* info) {
  info->Set(vtkDataObject::DATA_TYPE_NAME(), port == MARKERS ? "vtkPolyData" : "vtkDataObject");
  return 1;
}

int vtkParticleAction::RequestData(vtkInformation* request, vtkInformationVector** inputs,
                                   vtkInformationVector* outputs) {
  if (this->Declare(request, inputs, outputs) && asksForMarkers(request)) {
    const pm::Ranks ranks = pm::ranksFor(request, outputs);
    pm::guarded(this, ranks, [&] {
      if (const auto setup =
              pm::wholeOf(vtkDataObject::GetData(outputs), ranks, pm::GatherOn::FirstRank)) {
        vtkPolyData::GetData(outputs, MARKERS)->ShallowCopy(pm::markersOf(setup));
      }
    });
  }
  return 1;
}
