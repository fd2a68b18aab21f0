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

void vtkParticleParameters::AddCurveValue(double value) {
  this->Values["Curve"].push_back(value);
  this->Modified();
}

void vtkParticleParameters::AddHardeningValue(double value) {
  this->Values["HardeningCurve"].push_back(value);
  this->Modified();
}

// An empty one is left out of the declaration, which is then as earlier releases stored it.
void vtkParticleParameters::ClearHardeningCurve() {
  if (this->Values.erase("HardeningCurve") > 0) {
    this->Modified();
  }
}

void vtkParticleParameters::Set(const char* name, const std::vector<double>& values) {
  if (name != nullptr && this->Values[name] != values) {
    this->Values[name] = values;
    this->Modified();
  }
}
