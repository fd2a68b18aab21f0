#include "Filters/Geometry/VisibleCells.h"

#include <vtkAppendFilter.h>
#include <vtkCellData.h>
#include <vtkExtractCells.h>
#include <vtkImageData.h>
#include <vtkMatrix3x3.h>
#include <vtkPointData.h>
#include <vtkPolyData.h>
#include <vtkStructuredGrid.h>
#include <vtkUnsignedCharArray.h>
#include <vtkUnstructuredGrid.h>

#include <algorithm>

#include "Filters/Geometry/SeedGeometry.h"

namespace pm {
namespace {

using Marks = vtkDataSetAttributes;

bool isMarked(vtkDataSet* data, int kind, vtkIdType index, int marks) {
  vtkUnsignedCharArray* ghosts = data->GetAttributes(kind)->GetGhostArray();
  return ghosts != nullptr && (ghosts->GetValue(index) & marks) != 0;
}

// The same cells and arrays, less the marks.
vtkSmartPointer<vtkDataSet> withExplicitPoints(vtkDataSet* data) {
  auto* image = vtkImageData::SafeDownCast(data);
  auto copy = vtk::TakeSmartPointer(data->NewInstance());
  copy->ShallowCopy(data);
  if (image != nullptr) {
    vtkNew<vtkPoints> points;
    points->SetDataTypeToDouble();
    for (vtkIdType point = 0; point < data->GetNumberOfPoints(); ++point) {
      points->InsertNextPoint(data->GetPoint(point));
    }
    vtkNew<vtkStructuredGrid> grid;
    grid->SetExtent(image->GetExtent());
    grid->SetPoints(points);
    grid->GetPointData()->ShallowCopy(data->GetPointData());
    grid->GetCellData()->ShallowCopy(data->GetCellData());
    grid->SetFieldData(data->GetFieldData());
    copy = grid;
  }
  copy->GetPointData()->RemoveArray(Marks::GhostArrayName());
  copy->GetCellData()->RemoveArray(Marks::GhostArrayName());
  if (data->IsA("vtkRectilinearGrid") != 0) {
    // Voxels stay voxels: hexahedra are split otherwise, and stored FEA runs have this mesh.
    vtkNew<vtkAppendFilter> append;
    append->SetOutputPointsPrecision(vtkAlgorithm::DOUBLE_PRECISION);
    append->SetInputData(copy);
    append->Update();
    copy = append->GetOutput();
    copy->SetFieldData(data->GetFieldData());
  }
  return copy;
}

vtkSmartPointer<vtkDataSet> ownPointsOf(vtkDataSet* data) {
  auto own = vtkSmartPointer<vtkPolyData>::New();
  own->SetPoints(vtk::TakeSmartPointer(
      vtkPoints::New(vtkPointSet::SafeDownCast(data)->GetPoints()->GetDataType())));
  own->SetFieldData(data->GetFieldData());
  own->GetPointData()->CopyAllocate(data->GetPointData());
  std::vector<bool> isGhost(data->GetNumberOfPoints());
  vtkNew<vtkIdList> ids;
  for (vtkIdType cell = 0; cell < data->GetNumberOfCells(); ++cell) {
    data->GetCellPoints(cell, ids);
    for (const vtkIdType point : *ids) {
      isGhost[point] = !isOwnAndVisible(data, cell);
    }
  }
  for (vtkIdType point = 0; point < data->GetNumberOfPoints(); ++point) {
    if (!isGhost[point] &&
        !isMarked(data, vtkDataObject::POINT, point, Marks::DUPLICATEPOINT | Marks::HIDDENPOINT)) {
      own->GetPointData()->CopyData(data->GetPointData(), point,
                                    own->GetPoints()->InsertNextPoint(data->GetPoint(point)));
    }
  }
  return own->GetNumberOfPoints() < data->GetNumberOfPoints() ? own.Get() : data;
}

}  // namespace

bool isBlanked(vtkDataSet* data, vtkIdType cell) {
  if (isMarked(data, vtkDataObject::CELL, cell, Marks::HIDDENCELL | Marks::REFINEDCELL)) {
    return true;
  }
  if (data->GetPointData()->GetGhostArray() == nullptr) {
    return false;
  }
  vtkNew<vtkIdList> ids;
  data->GetCellPoints(cell, ids);
  return std::any_of(ids->begin(), ids->end(), [&](vtkIdType point) {
    return isMarked(data, vtkDataObject::POINT, point, Marks::HIDDENPOINT);
  });
}

bool isOwnAndVisible(vtkDataSet* data, vtkIdType cell) {
  // The pieces of an image are joined by their extents, and keep marks that no longer hold.
  return !isBlanked(data, cell) &&
         (data->IsA("vtkImageData") != 0 ||
          !isMarked(data, vtkDataObject::CELL, cell, Marks::DUPLICATECELL));
}

vtkSmartPointer<vtkDataSet> extracted(vtkDataSet* data, const std::vector<vtkIdType>& cells) {
  vtkNew<vtkExtractCells> extract;
  extract->SetInputData(withExplicitPoints(data));
  extract->SetCellIds(cells.data(), static_cast<vtkIdType>(cells.size()));
  extract->Update();
  return extract->GetOutput();
}

vtkSmartPointer<vtkDataSet> visiblePartOf(vtkDataSet* data) {
  auto* image = vtkImageData::SafeDownCast(data);
  const bool isTurned =
      image != nullptr && (!image->GetDirectionMatrix()->IsIdentity() ||
                           *std::min_element(image->GetSpacing(), image->GetSpacing() + 3) < 0);
  if (!isTurned && data->GetPointData()->GetGhostArray() == nullptr &&
      data->GetCellData()->GetGhostArray() == nullptr) {
    return data;
  }
  if (data->IsA("vtkPointSet") != 0 && data->GetNumberOfPoints() > 0 && isBarePoints(data)) {
    return ownPointsOf(data);
  }
  std::vector<vtkIdType> cells;
  for (vtkIdType cell = 0; cell < data->GetNumberOfCells(); ++cell) {
    if (isOwnAndVisible(data, cell)) {
      cells.push_back(cell);
    }
  }
  const bool isWhole = static_cast<vtkIdType>(cells.size()) == data->GetNumberOfCells();
  return isWhole && !isTurned ? vtk::MakeSmartPointer(data) : extracted(data, cells);
}

}  // namespace pm
