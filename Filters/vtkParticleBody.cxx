#include "vtkParticleBody.h"

#include <vtkInformation.h>
#include <vtkObjectFactory.h>

#include "Filters/SetupEntry.h"

vtkStandardNewMacro(vtkParticleBody);

vtkMTimeType vtkParticleBody::GetMTime() {
  return std::max(this->Superclass::GetMTime(),
                  this->InsertionRegion != nullptr ? this->InsertionRegion->GetMTime() : 0);
}

int vtkParticleBody::FillInputPortInformation(int port, vtkInformation* info) {
  this->Superclass::FillInputPortInformation(port, info);
  info->Append(vtkAlgorithm::INPUT_REQUIRED_DATA_TYPE(), "vtkTable");
  return 1;
}

void vtkParticleBody::Describe(pm::SetupEntry& entry) {
  if (entry.parameters.is_null()) {
    entry.parameters = pm::defaultMaterial().parameters;
    entry.parameters["Kind"] = pm::defaultMaterial().name;
  }
  entry.declaration = {{"Declares", "Body"},
                       {"Material", entry.parameters},
                       {"Thickness", this->Thickness},
                       {"PlaneState", this->PlaneState == 0 ? "Stress" : "Strain"},
                       {"BondToTouching", this->BondToTouching},
                       {"InitialVelocity", this->InitialVelocity},
                       {"InitialAngularVelocity", this->InitialAngularVelocity},
                       {"Copies", this->Copies},
                       {"RandomSeed", this->RandomSeed}};
  if (this->Copies > 0) {
    entry.declaration.update({{"InsertionRate", this->InsertionRate},
                              {"InsertionStart", this->InsertionStart},
                              {"InsertionRegion", pm::declarationOf(this->InsertionRegion)},
                              {"RandomRotation", this->RandomRotation}});
  }
  pm::readBody(entry.declaration);
}
