#pragma once

#include <functional>

class vtkAlgorithm;
class vtkDataObject;
class vtkExecutive;
class vtkInformation;

// A source may fail on one rank only, as a reader does that only the first rank runs. VTK would
// then skip the filters after it there, and the other ranks would wait in them for ever.
//
// And VTK asks all inputs for their times before it updates any, so a source that feeds two of them
// at different times would give both the same.
namespace pm {

/// The time at which a filter wants the input with this information, when it is asked for `asked`.
/// The inputs before it have arrived.
using InputTime = std::function<double(int port, vtkInformation* input, double asked)>;

/// An executive that runs its filter all the same. Given `timeOf`, it updates one input at a time.
vtkExecutive* newRankExecutive(InputTime timeOf = {});

/// Whether a source failed on this rank on the way to this run of the filter.
bool hasUpstreamFailed(vtkAlgorithm* filter);

/// The first input as it arrived, before the update of a second could run its source again.
vtkDataObject* firstInputOf(vtkAlgorithm* filter);

/// The first time that an input offers, at which geometry is read.
double firstTimeOf(vtkInformation* input);

}  // namespace pm
