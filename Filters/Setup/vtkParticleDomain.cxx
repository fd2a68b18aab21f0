#include "Filters/Setup/vtkParticleDomain.h"

#include <vtkObjectFactory.h>
#include <vtkOutlineSource.h>

#include "Filters/Common/Declaration.h"

vtkStandardNewMacro(vtkParticleDomain);

void vtkParticleDomain::Declare(vtkPolyData* output) {
  const pm::Declaration declaration = {
      {"Declares", "Domain"},
      {"Bounds", this->Bounds},
      {"Periodic", {this->Periodic[0] != 0, this->Periodic[1] != 0, this->Periodic[2] != 0}},
      {"StrainRate", this->StrainRate},
      {"TargetStress", this->TargetStress},
      {"StrainStart", this->StrainStart}};
  pm::readDomain(declaration);
  vtkNew<vtkOutlineSource> outline;
  outline->SetBounds(this->Bounds);
  outline->SetOutputPointsPrecision(vtkAlgorithm::DOUBLE_PRECISION);
  outline->Update();
  output->ShallowCopy(outline->GetOutput());
  pm::declare(output, declaration);
}
