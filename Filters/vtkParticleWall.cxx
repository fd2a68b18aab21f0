#include "vtkParticleWall.h"

#include <vtkObjectFactory.h>

#include "Filters/SetupEntry.h"

vtkStandardNewMacro(vtkParticleWall);

void vtkParticleWall::Describe(pm::SetupEntry& entry) {
  entry.declaration = {{"Declares", "Wall"},
                       {"Friction", this->Friction},
                       {"Restitution", this->Restitution},
                       {"Outlet", this->Outlet},
                       {"Sticky", this->Sticky},
                       {"Velocity", this->Velocity},
                       {"AngularVelocity", this->AngularVelocity},
                       {"Pivot", this->Pivot},
                       {"Schedule", entry.schedule}};
  pm::readWall(entry.declaration);
}
