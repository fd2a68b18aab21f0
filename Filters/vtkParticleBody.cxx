#include "vtkParticleBody.h"

#include <vtkObjectFactory.h>

#include "Filters/SetupEntry.h"

vtkStandardNewMacro(vtkParticleBody);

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
                       {"InitialAngularVelocity", this->InitialAngularVelocity}};
  pm::readBody(entry.declaration);
}
