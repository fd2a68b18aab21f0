#pragma once

#include <vtkDataObject.h>

#include "Core/Stepping/Start.h"
#include "Filters/Common/Orientation.h"

namespace pm {

/// From the Particles or Bonds of a solver, live or read back from a file.
std::shared_ptr<const Start> readStart(vtkDataObject* data, const Orientation& orientation);

}  // namespace pm
