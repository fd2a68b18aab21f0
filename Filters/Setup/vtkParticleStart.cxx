#include "Filters/Setup/vtkParticleStart.h"

#include <vtkObjectFactory.h>

#include "Core/Model/Error.h"
#include "Filters/Setup/SetupEntry.h"

vtkStandardNewMacro(vtkParticleStart);

std::vector<double> vtkParticleStart::TimesToRead(const std::vector<double>& offered) {
  if (offered.empty()) {
    return {0};
  }
  const auto isNearer = [&](double a, double b) {
    return std::abs(a - this->Time) < std::abs(b - this->Time);
  };
  return {this->Time < 0 || this->Time > offered.back()
              ? offered.back()
              : *std::min_element(offered.begin(), offered.end(), isNearer)};
}

void vtkParticleStart::Describe(pm::SetupEntry& entry) {
  if (std::isnan(this->Time)) {
    throw pm::Error("Time is nan. Give the time of a frame, or -1 for the last.");
  }
  entry.declaration = {{"Declares", "Start"}};
}
