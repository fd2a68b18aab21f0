#include "Filters/Setup/vtkParticleParameters.h"

#include <vtkObjectFactory.h>

vtkStandardNewMacro(vtkParticleParameters);

void vtkParticleParameters::SetNumber(const char* name, double value) { this->Set(name, {value}); }

void vtkParticleParameters::SetVector(const char* name, double x, double y, double z) {
  this->Set(name, {x, y, z});
}

void vtkParticleParameters::SetBounds(double xMin, double xMax, double yMin, double yMax,
                                      double zMin, double zMax) {
  this->Set("Bounds", {xMin, xMax, yMin, yMax, zMin, zMax});
}

void vtkParticleParameters::Append(const char* name, double value) {
  this->Values[name].push_back(value);
  this->Modified();
}

// An empty curve is left out of the declaration, which is then as earlier releases stored it.
void vtkParticleParameters::Erase(const char* name) {
  if (this->Values.erase(name) > 0) {
    this->Modified();
  }
}

void vtkParticleParameters::Set(const char* name, const std::vector<double>& values) {
  if (name != nullptr && this->Values[name] != values) {
    this->Values[name] = values;
    this->Modified();
  }
}
