#include "Filters/Results/ResultOrigin.h"

#include <vtkFieldData.h>
#include <vtkInformation.h>
#include <vtkInformationObjectBaseKey.h>
#include <vtkIntArray.h>

namespace pm {
namespace {

constexpr const char* carrierName = "TimeIsLoadFactor";

struct Holder : vtkObject {
  explicit Holder(ResultOrigin held) : origin(std::move(held)) { this->InitializeObjectBase(); }
  ResultOrigin origin;
};

vtkInformationObjectBaseKey* originKey() {
  static auto* const key = vtkInformationObjectBaseKey::MakeKey("ORIGIN", "ParticleMechanics");
  return key;
}

}  // namespace

vtkSmartPointer<vtkAbstractArray> arrayFor(ResultOrigin origin) {
  auto array = vtkSmartPointer<vtkIntArray>::New();
  array->SetName(carrierName);
  array->InsertNextValue(origin.isStatic ? 1 : 0);
  array->GetInformation()->Set(originKey(), vtk::TakeSmartPointer(new Holder(std::move(origin))));
  return array;
}

const ResultOrigin* originOf(vtkDataObject* data) {
  vtkAbstractArray* array = data->GetFieldData()->GetAbstractArray(carrierName);
  auto* holder =
      array != nullptr ? dynamic_cast<Holder*>(array->GetInformation()->Get(originKey())) : nullptr;
  return holder != nullptr ? &holder->origin : nullptr;
}

}  // namespace pm
