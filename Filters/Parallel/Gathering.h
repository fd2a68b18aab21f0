#pragma once

#include <vtkDataObject.h>
#include <vtkSmartPointer.h>

#include "Core/Parallel/Ranks.h"

namespace pm {

enum class GatherOn { AllRanks, FirstRank };

/// The ranks' pieces of a data set, composite or table as one, with its declarations; null on a
/// rank that it is not for. Particles come in order of id, each once. `piece` may be null.
vtkSmartPointer<vtkDataObject> wholeOf(vtkDataObject* piece, const Ranks& ranks,
                                       GatherOn receivers = GatherOn::AllRanks);

}  // namespace pm
