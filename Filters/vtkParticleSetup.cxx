#include "vtkParticleSetup.h"

#include <vtkInformation.h>

#include <algorithm>

#include "Core/Model/Error.h"
#include "Filters/Guard.h"
#include "Filters/SeedGeometry.h"
#include "Filters/SetupEntry.h"

namespace {

void requireFit(vtkDataObject* input, const pm::Declaration& declaration) {
  const bool isWall = pm::declares(declaration, "Wall");
  for (const pm::Declaration& earlier : pm::declarationsOf(input)) {
    if (pm::declares(earlier, "Wall") != isWall) {
      throw pm::Error(
          "One geometry cannot be both a wall and a body, and a wall takes no supports or loads. "
          "Apply this filter to the geometry's own source.");
    }
  }
  if ((isWall || pm::declares(declaration, "Body")) && pm::blocksHaveDeclarations(input)) {
    throw pm::Error(
        "Input is a group whose blocks are set up already. Apply this filter to the blocks before "
        "grouping them.");
  }
}

}  // namespace

vtkMTimeType vtkParticleSetup::GetMTime() {
  return std::max(this->Superclass::GetMTime(),
                  this->Parameters != nullptr ? this->Parameters->GetMTime() : 0);
}

void vtkParticleSetup::AddScheduleValue(double value) {
  this->Schedule.push_back(value);
  this->Modified();
}

void vtkParticleSetup::ClearSchedule() {
  this->Schedule.clear();
  this->Modified();
}

void vtkParticleSetup::SetParameters(vtkParticleParameters* parameters) {
  this->Parameters = parameters;
  this->Modified();
}

int vtkParticleSetup::FillInputPortInformation(int /*port*/, vtkInformation* info) {
  // A composite is one body, so it must not be handed over block by block.
  info->Set(vtkAlgorithm::INPUT_REQUIRED_DATA_TYPE(), "vtkDataSet");
  info->Append(vtkAlgorithm::INPUT_REQUIRED_DATA_TYPE(), "vtkCompositeDataSet");
  return 1;
}

int vtkParticleSetup::RequestData(vtkInformation* /*request*/, vtkInformationVector** inputs,
                                  vtkInformationVector* outputs) {
  vtkDataObject* input = vtkDataObject::GetData(inputs[0]);
  vtkDataObject* output = vtkDataObject::GetData(outputs);
  // Returning 0 would leave the filters downstream showing their last result.
  pm::guarded(this, [&] {
    pm::SetupEntry entry{{}, pm::declarationOf(this->Parameters), this->Schedule};
    this->Describe(entry);
    pm::piecesOf(input);
    requireFit(input, entry.declaration);
    output->ShallowCopy(input);
    pm::declare(output, entry.declaration);
  });
  return 1;
}
