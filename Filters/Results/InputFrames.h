#pragma once

#include <vtkDataObject.h>
#include <vtkInformation.h>

#include <vector>

// For filters that go through their input's frames in turn.
namespace pm {

/// Just 0 for an input without times.
std::vector<double> frameTimesOf(vtkInformation* input);

/// The frame nearest to the time that an output is asked for.
int frameAskedFor(const std::vector<double>& times, vtkInformation* output);

/// Whether the data are of an earlier frame than `frame`, as a solver gives that was stopped.
bool isBehind(vtkDataObject* data, const std::vector<double>& times, int frame);

}  // namespace pm
