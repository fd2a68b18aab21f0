#pragma once

#include <vtkDataSet.h>

#include "Core/Model/Model.h"
#include "Filters/Common/Orientation.h"

namespace pm {

std::vector<vtkIdType> cellsOfDimension(vtkDataSet* data, int dimension);
bool hasCell(vtkDataSet* data, bool (*isOfKind)(int type));

/// For Shape::mesh: the pieces' own cells as triangles or tetrahedra. Empty unless all are a
/// volume mesh or, in 2D, quadratic cells; plain polygons only outline a shape.
std::function<SimplexMesh()> meshOf(const std::vector<vtkDataSet*>& pieces,
                                    const Orientation& orientation);

}  // namespace pm
