#include "Filters/Results/vtkParticleDensity.h"

#include <vtkImageData.h>
#include <vtkInformation.h>
#include <vtkInformationVector.h>
#include <vtkObjectFactory.h>
#include <vtkStreamingDemandDrivenPipeline.h>

#include <algorithm>
#include <array>

#include "Filters/Parallel/ChangingExtent.h"
#include "Filters/Parallel/Guard.h"
#include "Filters/Results/DensityImage.h"

namespace {

using Streaming = vtkStreamingDemandDrivenPipeline;

}  // namespace

vtkStandardNewMacro(vtkParticleDensity);

void vtkParticleDensity::AddField(const char* name) {
  this->Fields.emplace_back(name != nullptr ? name : "");
  this->Modified();
}

void vtkParticleDensity::ClearFields() {
  this->Fields.clear();
  this->Modified();
}

int vtkParticleDensity::FillInputPortInformation(int /*port*/, vtkInformation* info) {
  info->Set(vtkAlgorithm::INPUT_REQUIRED_DATA_TYPE(), "vtkPointSet");
  return 1;
}

int vtkParticleDensity::RequestInformation(vtkInformation* /*request*/,
                                           vtkInformationVector** /*inputs*/,
                                           vtkInformationVector* outputs) {
  pm::announceImage(vtkImageData::GetData(outputs), outputs->GetInformationObject(0));
  return 1;
}

int vtkParticleDensity::RequestUpdateExtent(vtkInformation* /*request*/,
                                            vtkInformationVector** inputs,
                                            vtkInformationVector* /*outputs*/) {
  inputs[0]->GetInformationObject(0)->Remove(Streaming::UPDATE_EXTENT());
  return 1;
}

int vtkParticleDensity::RequestData(vtkInformation* request, vtkInformationVector** inputs,
                                    vtkInformationVector* outputs) {
  vtkImageData* output = vtkImageData::GetData(outputs);
  output->Initialize();
  std::vector<std::string> warnings;
  const pm::Ranks ranks = pm::ranksFor(request, outputs);
  pm::guarded(this, ranks, [&] {
    const int width = this->Kernel == 0 ? 0 : this->Kernel + 2;
    output->ShallowCopy(pm::densityImage(vtkDataSet::GetData(inputs[0]),
                                         {this->CellSize, width, this->Fields}, ranks, warnings));
  });
  pm::warn(this, ranks, warnings);
  pm::announceImage(output, outputs->GetInformationObject(0));
  return 1;
}
