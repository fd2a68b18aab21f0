#pragma once

#include <vtkAlgorithm.h>
#include <vtkDataObject.h>
#include <vtkSmartPointer.h>

namespace pm {

/// The data on one of a filter's connections. ParaView's CSV reader makes 0 of an empty cell, so a
/// table that comes straight from it is read from its file again, as Particle Table Reader would.
vtkSmartPointer<vtkDataObject> asSaved(vtkDataObject* data, vtkAlgorithm* filter, int port,
                                       int connection = 0);

}  // namespace pm
