#include "Filters/Setup/vtkParticleLoad.h"

#include <vtkObjectFactory.h>

#include "Filters/Setup/SetupEntry.h"

vtkStandardNewMacro(vtkParticleLoad);

void vtkParticleLoad::Describe(pm::SetupEntry& entry) {
  entry.declaration = {
      {"Declares", "Load"}, {"Region", entry.region()}, {"Schedule", entry.schedule}};
  switch (this->Type) {
    case FORCE:
      entry.declaration.update({{"Type", "Force"}, {"Force", this->Force}});
      break;
    case PRESSURE:
      entry.declaration.update({{"Type", "Pressure"}, {"Pressure", this->Pressure}});
      break;
    case ACCELERATION:
      entry.declaration.update({{"Type", "Acceleration"}, {"Acceleration", this->Acceleration}});
      break;
    case ATTRACTOR:
      entry.declaration.update({{"Type", "Attractor"},
                                {"Center", this->Center},
                                {"Strength", this->Strength},
                                {"Softening", this->Softening}});
      break;
    default:
      entry.declaration["Type"] = std::to_string(this->Type);
  }
  pm::readLoad(entry.declaration);
  pm::readRegion(entry.declaration);
}
