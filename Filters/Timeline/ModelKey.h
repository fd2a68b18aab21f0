#pragma once

#include <set>
#include <string>

class vtkDataObject;

namespace pm {

/// A hash of all that a solver reads of a set-up, to the last bit, given the arrays that it reads.
/// It stays the same however ranks have cut the geometry into pieces.
std::string modelKeyOf(vtkDataObject* data, const std::set<std::string>& arraysRead);

}  // namespace pm
