#include "Filters/Results/InputFrames.h"

#include <vtkStreamingDemandDrivenPipeline.h>

#include <algorithm>
#include <cmath>

namespace pm {

std::vector<double> frameTimesOf(vtkInformation* input) {
  auto* const steps = vtkStreamingDemandDrivenPipeline::TIME_STEPS();
  std::vector<double> times(std::max(input->Length(steps), 1), 0);
  input->Get(steps, times.data());
  return times;
}

int frameAskedFor(const std::vector<double>& times, vtkInformation* output) {
  const double asked = output->Get(vtkStreamingDemandDrivenPipeline::UPDATE_TIME_STEP());
  const auto nearest = std::min_element(times.begin(), times.end(), [&](double a, double b) {
    return std::abs(a - asked) < std::abs(b - asked);
  });
  return static_cast<int>(nearest - times.begin());
}

bool isBehind(vtkDataObject* data, const std::vector<double>& times, int frame) {
  vtkInformation* given = data->GetInformation();
  return frame > 0 && given->Has(vtkDataObject::DATA_TIME_STEP()) != 0 &&
         given->Get(vtkDataObject::DATA_TIME_STEP()) <= times[frame - 1];
}

}  // namespace pm
