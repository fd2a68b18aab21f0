#include "Filters/Setup/vtkParticleInteraction.h"

#include <vtkObjectFactory.h>

#include "Filters/Common/Declaration.h"

vtkStandardNewMacro(vtkParticleInteraction);

void vtkParticleInteraction::Declare(vtkPolyData* output) {
  const pm::Declaration declaration = {{"Declares", "Interaction"},
                                       {"First", this->First},
                                       {"Second", this->Second},
                                       {"Friction", this->Friction},
                                       {"Restitution", this->Restitution},
                                       {"RollingFriction", this->RollingFriction},
                                       {"TwistingFriction", this->TwistingFriction},
                                       {"SurfaceEnergy", this->SurfaceEnergy}};
  pm::readInteraction(declaration);
  pm::declare(output, declaration);
}
