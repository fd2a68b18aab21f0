#pragma once

// All that the C++ does differently from one version of VTK to another.

#if __has_include(<vtkCellTypeUtilities.h>)  // From VTK 9.6, in ParaView 6.1.
#include <vtkCellTypeUtilities.h>
namespace pm {
using CellTypes = vtkCellTypeUtilities;
}
#else
#include <vtkCellTypes.h>
namespace pm {
using CellTypes = vtkCellTypes;
}
#endif
