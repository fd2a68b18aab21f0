#pragma once

// All that the C++ does differently from one version of VTK to another.

#if __has_include(<vtkCellTypeUtilities.h>)  // From VTK 9.6, in ParaView 6.1.
#include <vtkCellTypeUtilities.h>
#else
#include <vtkCellTypes.h>
using vtkCellTypeUtilities = vtkCellTypes;
#endif
