#include "Filters/Setup/vtkGroundBetweenSurfaces.h"

#include <vtkInformation.h>
#include <vtkInformationVector.h>
#include <vtkObjectFactory.h>
#include <vtkStreamingDemandDrivenPipeline.h>

#include "Core/Seeding/Stratum.h"
#include "Filters/Geometry/Terrain.h"
#include "Filters/Parallel/Gathering.h"
#include "Filters/Parallel/Guard.h"

vtkStandardNewMacro(vtkGroundBetweenSurfaces);

vtkGroundBetweenSurfaces::vtkGroundBetweenSurfaces() {
  this->SetNumberOfInputPorts(2);
  this->SetNumberOfOutputPorts(2);
}

int vtkGroundBetweenSurfaces::FillInputPortInformation(int /*port*/, vtkInformation* info) {
  info->Set(vtkAlgorithm::INPUT_REQUIRED_DATA_TYPE(), "vtkDataSet");
  info->Append(vtkAlgorithm::INPUT_REQUIRED_DATA_TYPE(), "vtkCompositeDataSet");
  return 1;
}

// Or the extent of the first raster would be asked of the second.
int vtkGroundBetweenSurfaces::RequestInformation(vtkInformation* /*request*/,
                                                 vtkInformationVector** /*inputs*/,
                                                 vtkInformationVector* outputs) {
  for (const int port : {0, 1}) {
    outputs->GetInformationObject(port)->Remove(vtkStreamingDemandDrivenPipeline::WHOLE_EXTENT());
  }
  return 1;
}

int vtkGroundBetweenSurfaces::RequestData(vtkInformation* request, vtkInformationVector** inputs,
                                          vtkInformationVector* outputs) {
  const pm::Ranks ranks = pm::ranksFor(request, outputs);
  pm::guarded(this, ranks, [&] {
    const auto facetsOf = [&](const char* name, int port) {
      const auto whole = pm::wholeOf(vtkDataObject::GetData(inputs[port]), ranks);
      return pm::about(name, [&] { return pm::terrainFacetsOf(whole); });
    };
    const std::vector<pm::Facet> top = facetsOf("Input", 0);
    const std::vector<pm::Facet> base = facetsOf("Base", 1);
    if (ranks.isFirst()) {
      vtkPolyData::GetData(outputs, 0)->ShallowCopy(pm::polyDataOf(pm::stratumBetween(top, base)));
      vtkPolyData::GetData(outputs, 1)->ShallowCopy(pm::polyDataOf(base));
    }
  });
  return 1;
}
