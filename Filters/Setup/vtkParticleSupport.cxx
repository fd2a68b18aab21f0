#include "Filters/Setup/vtkParticleSupport.h"

#include <vtkObjectFactory.h>

#include "Filters/Setup/SetupEntry.h"

vtkStandardNewMacro(vtkParticleSupport);

void vtkParticleSupport::Describe(pm::SetupEntry& entry) {
  entry.declaration = {
      {"Declares", "Support"},
      {"Region", entry.region()},
      {"FixedAxes", {this->FixedAxes[0] != 0, this->FixedAxes[1] != 0, this->FixedAxes[2] != 0}},
      {"Displacement", this->Displacement},
      {"Schedule", entry.schedule}};
  pm::readSupport(entry.declaration);
  pm::readRegion(entry.declaration);
}
