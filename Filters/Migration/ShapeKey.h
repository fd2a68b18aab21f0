#pragma once

#include "Filters/Timeline/Fingerprint.h"

namespace pm {

/// The second key of commit 103282d. It ignores the names of arrays, and what a float does not
/// resolve.
std::string shapeKeyOf(vtkDataObject* data, const DeclarationMap& hashedPart);

}  // namespace pm
