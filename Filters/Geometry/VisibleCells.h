#pragma once

#include <vtkDataSet.h>
#include <vtkSmartPointer.h>

#include <vector>

namespace pm {

/// Whether a cell is hidden, is refined in another block, or has a hidden point.
bool isBlanked(vtkDataSet* data, vtkIdType cell);

/// Whether it is neither that, nor a ghost of another piece's cell.
bool isOwnAndVisible(vtkDataSet* data, vtkIdType cell);

/// The data set itself, or a grid without the ghost and hidden cells or bare points that it has.
/// An image whose axes are turned or mirrored also becomes a grid, since VTK's voxels ignore that.
vtkSmartPointer<vtkDataSet> visiblePartOf(vtkDataSet* data);

/// With their points in double precision if they are implicit.
vtkSmartPointer<vtkDataSet> extracted(vtkDataSet* data, const std::vector<vtkIdType>& cells);

}  // namespace pm
