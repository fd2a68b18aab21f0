#pragma once

#include <vtkDataObject.h>

#include <string>

namespace pm {

/// A hash of the points, cells and arrays in a data set or composite. Unlike a modification time,
/// it stays the same when the filters upstream run again and give the same data.
std::string fingerprintOf(vtkDataObject* data);

}  // namespace pm
