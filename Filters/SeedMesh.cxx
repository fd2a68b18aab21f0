#include "Filters/SeedMesh.h"

#include <vtkAppendFilter.h>
#include <vtkCellTypes.h>
#include <vtkDataSetTriangleFilter.h>
#include <vtkIdList.h>
#include <vtkImageData.h>
#include <vtkUnstructuredGrid.h>

#include <algorithm>

namespace pm {
namespace {

SimplexMesh simplicesOf(vtkSmartPointer<vtkUnstructuredGrid> grid, const Orientation& orientation) {
  const int dimension = orientation.dimension;
  std::vector<vtkIdType> cells = cellsOfDimension(grid, dimension);
  const int wanted = dimension == 2 ? VTK_QUADRATIC_TRIANGLE : VTK_QUADRATIC_TETRA;
  if (!std::all_of(cells.begin(), cells.end(),
                   [&](vtkIdType cell) { return grid->GetCellType(cell) == wanted; })) {
    vtkNew<vtkDataSetTriangleFilter> split;
    split->SetInputData(grid);
    split->Update();
    grid = split->GetOutput();
    cells = cellsOfDimension(grid, dimension);
  }
  SimplexMesh mesh;
  for (vtkIdType point = 0; point < grid->GetNumberOfPoints(); ++point) {
    mesh.nodes.push_back(orientation.pointToModel(Vector3(grid->GetPoint(point))));
  }
  vtkNew<vtkIdList> ids;
  for (std::size_t i = 0; i < cells.size(); ++i) {
    grid->GetCellPoints(cells[i], ids);
    mesh.cells.resize(ids->GetNumberOfIds(), static_cast<Eigen::Index>(cells.size()));
    std::copy(ids->begin(), ids->end(), mesh.cells.col(static_cast<Eigen::Index>(i)).begin());
  }
  return mesh;
}

}  // namespace

std::vector<vtkIdType> cellsOfDimension(vtkDataSet* data, int dimension) {
  std::vector<vtkIdType> cells;
  for (vtkIdType cell = 0; cell < data->GetNumberOfCells(); ++cell) {
    if (vtkCellTypes::GetDimension(data->GetCellType(cell)) == dimension) {
      cells.push_back(cell);
    }
  }
  return cells;
}

std::function<SimplexMesh()> meshOf(const std::vector<vtkDataSet*>& pieces,
                                    const Orientation& orientation) {
  std::vector<vtkSmartPointer<vtkDataSet>> meshed;
  for (vtkDataSet* piece : pieces) {
    const std::vector<vtkIdType> cells = cellsOfDimension(piece, orientation.dimension);
    if (!cells.empty() && vtkImageData::SafeDownCast(piece) == nullptr &&
        (orientation.dimension == 3 || vtkCellTypes::IsLinear(piece->GetCellType(cells[0])) == 0)) {
      meshed.emplace_back(piece);
    }
  }
  if (meshed.empty()) {
    return {};
  }
  return [meshed, orientation] {
    vtkNew<vtkAppendFilter> append;
    append->MergePointsOn();
    append->SetToleranceIsAbsolute(false);
    append->SetTolerance(1e-6);
    for (vtkDataSet* piece : meshed) {
      append->AddInputData(piece);
    }
    append->Update();
    return simplicesOf(append->GetOutput(), orientation);
  };
}

}  // namespace pm
