#pragma once

#include <string>

class vtkDataObject;

namespace pm {

/// What commit 103282d stored in a checkpoint where modelKeyOf now stands. It ignores the names of
/// arrays and what a float does not resolve, and is only for opening such files on other ranks.
std::string shapeKeyOf(vtkDataObject* data);

}  // namespace pm
