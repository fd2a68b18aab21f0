#pragma once

#include "Core/Parallel/Ranks.h"

class vtkInformation;
class vtkInformationVector;

namespace pm {

/// ParaView's MPI ranks, if the request is for a piece on each of them; else this process alone.
Ranks ranksFor(vtkInformation* request, vtkInformationVector* outputs);

/// How many of the ranks run on this machine.
int ranksOnThisMachine(const Ranks& ranks);

}  // namespace pm
