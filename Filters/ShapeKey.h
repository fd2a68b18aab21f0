#pragma once

#include <string>

class vtkDataObject;

namespace pm {

/// A hash of a set-up that stays the same however its geometry was cut into pieces: it ignores the
/// order of cells, points that come twice, the last bits, and arrays that no solver reads.
std::string shapeKeyOf(vtkDataObject* data);

}  // namespace pm
