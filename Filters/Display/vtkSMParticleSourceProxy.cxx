#include "Filters/Display/vtkSMParticleSourceProxy.h"

#include <vtkObjectFactory.h>
#include <vtkSMProperty.h>
#include <vtkSMPropertyIterator.h>
#include <vtkSmartPointer.h>

vtkStandardNewMacro(vtkSMParticleSourceProxy);

void vtkSMParticleSourceProxy::PostUpdateData(bool usesCache) {
  this->Superclass::PostUpdateData(usesCache);
  const auto properties = vtk::TakeSmartPointer(this->NewPropertyIterator());
  for (properties->Begin(); properties->IsAtEnd() == 0; properties->Next()) {
    vtkSMProperty* property = properties->GetProperty();
    if (property->GetInformationOnly() != 0 &&
        std::string(properties->GetKey()) != "TimestepValues") {
      this->UpdatePropertyInformation(property);
    }
  }
}
