#pragma once

#include <vtkAbstractArray.h>
#include <vtkDataObject.h>
#include <vtkSmartPointer.h>

#include "Core/Model/Model.h"
#include "Filters/Common/Orientation.h"

namespace pm {

/// What a solver's output was computed from.
struct ResultOrigin {
  Model model;
  Orientation orientation;
  bool isStatic;
};

/// A field array that takes the origin down the pipeline, though not into a file.
vtkSmartPointer<vtkAbstractArray> arrayFor(ResultOrigin origin);

/// Null unless the data come from a solver in this process.
const ResultOrigin* originOf(vtkDataObject* data);

}  // namespace pm
