#include "Filters/Setup/vtkParticleWaterTable.h"

#include <vtkObjectFactory.h>

#include "Filters/Setup/SetupEntry.h"

vtkStandardNewMacro(vtkParticleWaterTable);

void vtkParticleWaterTable::Describe(pm::SetupEntry& entry) {
  entry.declaration = {{"Declares", "WaterTable"}, {"Density", this->Density}};
  pm::readWaterTable(entry.declaration);
}
