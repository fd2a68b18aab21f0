#pragma once

#include <set>
#include <string>

#include "Filters/Timeline/Fingerprint.h"

namespace pm {

/// A hash of all that a solver reads of a set-up's geometry, to the last bit, given the arrays that
/// it reads. It stays the same however ranks have cut the geometry into pieces. Users store it.
std::string geometryKeyOf(vtkDataObject* data, const std::set<std::string>& arraysRead,
                          const DeclarationMap& hashedPart);

}  // namespace pm
