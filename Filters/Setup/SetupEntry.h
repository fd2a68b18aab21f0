#pragma once

#include "Filters/Common/Declaration.h"
#include "Filters/Setup/vtkParticleParameters.h"

namespace pm {

/// Null for none.
inline Declaration declarationOf(vtkParticleParameters* parameters) {
  Declaration object;
  if (parameters != nullptr) {
    object["Kind"] = parameters->GetKind();
    for (const auto& [name, values] : parameters->GetValues()) {
      object[name] = values.size() == 1 ? Declaration(values[0]) : Declaration(values);
    }
    if (*parameters->GetArrayName() != 0) {
      object["ArrayName"] = parameters->GetArrayName();
    }
  }
  return object;
}

/// What a set-up filter fills in, and the parts that its base class has ready for it.
struct SetupEntry {
  Declaration declaration;
  Declaration parameters;  ///< Null if none were set.
  std::vector<double> schedule;

  Declaration region() const {
    return parameters.is_null() ? Declaration{{"Kind", "WholeBody"}} : parameters;
  }
};

}  // namespace pm
