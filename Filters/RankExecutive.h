#pragma once

class vtkAlgorithm;
class vtkExecutive;

// A source may fail on one rank only, as a reader does that only the first rank runs. VTK would
// then skip the filters after it there, and the other ranks would wait in them for ever.
namespace pm {

/// An executive that runs its filter all the same.
vtkExecutive* newRankExecutive();

/// Whether a source failed on this rank on the way to this run of the filter.
bool hasUpstreamFailed(vtkAlgorithm* filter);

}  // namespace pm
