#include "Filters/Geometry/SeedMesh.h"

#include <vtkAppendFilter.h>
#include <vtkDataSetTriangleFilter.h>
#include <vtkIdList.h>
#include <vtkImageData.h>
#include <vtkStaticCleanUnstructuredGrid.h>
#include <vtkUnstructuredGrid.h>

#include <algorithm>
#include <map>

#include "Filters/Common/VtkVersions.h"
#include "Filters/Geometry/HigherOrderCells.h"

namespace pm {
namespace {

constexpr double weldingShare = 1e-6;  // Of the diagonal.

bool isCurved(int type) {
  return vtkCellTypeUtilities::IsLinear(type) == 0 || isLagrangeOrBezier(type);
}

using NodeSet = std::vector<vtkIdType>;

// The sides that just one of the cells has.
std::vector<NodeSet> freeSidesOf(vtkUnstructuredGrid* grid, int dimension) {
  std::map<NodeSet, int> counts;
  vtkNew<vtkGenericCell> cell;
  for (const vtkIdType id : cellsOfDimension(grid, dimension)) {
    grid->GetCell(id, cell);
    for (int i = 0; i < (dimension == 2 ? cell->GetNumberOfEdges() : cell->GetNumberOfFaces());
         ++i) {
      vtkIdList* ids = (dimension == 2 ? cell->GetEdge(i) : cell->GetFace(i))->GetPointIds();
      NodeSet side(ids->begin(), ids->end());
      std::sort(side.begin(), side.end());
      ++counts[side];
    }
  }
  std::vector<NodeSet> sides;
  for (const auto& [side, count] : counts) {
    if (count == 1) {
      sides.push_back(side);
    }
  }
  return sides;
}

// Whether simplices on a grid's nodes have free sides only where the grid has.
bool fillWithoutCracks(vtkUnstructuredGrid* simplices, vtkUnstructuredGrid* grid, int dimension) {
  const std::vector<NodeSet> outer = freeSidesOf(grid, dimension);
  std::multimap<vtkIdType, const NodeSet*> outerAt;
  for (const NodeSet& side : outer) {
    for (const vtkIdType node : side) {
      outerAt.emplace(node, &side);
    }
  }
  const std::vector<NodeSet> free = freeSidesOf(simplices, dimension);
  return !free.empty() && std::all_of(free.begin(), free.end(), [&](const NodeSet& side) {
    const auto [first, end] = outerAt.equal_range(side.front());
    return std::any_of(first, end, [&](const auto& entry) {
      return std::includes(entry.second->begin(), entry.second->end(), side.begin(), side.end());
    });
  });
}

// VTK's own splitting uses all the nodes, but in curved cells it may not match across faces.
vtkSmartPointer<vtkUnstructuredGrid> splitIntoSimplices(vtkUnstructuredGrid* grid, int dimension) {
  if (!hasCell(grid, isBezier)) {
    vtkNew<vtkDataSetTriangleFilter> split;
    split->SetInputData(grid);
    split->Update();
    if (!hasCell(grid, isCurved) || fillWithoutCracks(split->GetOutput(), grid, dimension)) {
      return split->GetOutput();
    }
  }
  return quadraticSimplicesOf(grid, dimension);
}

// Appending leaves the duplicate points of a single grid, as at a seam or between a file's pieces.
vtkSmartPointer<vtkUnstructuredGrid> welded(vtkUnstructuredGrid* grid) {
  vtkNew<vtkStaticCleanUnstructuredGrid> clean;
  clean->SetInputData(grid);
  clean->SetTolerance(weldingShare);
  clean->RemoveUnusedPointsOff();
  clean->Update();
  return clean->GetOutput()->GetNumberOfPoints() < grid->GetNumberOfPoints() ? clean->GetOutput()
                                                                             : grid;
}

SimplexMesh simplicesOf(vtkSmartPointer<vtkUnstructuredGrid> grid, const Orientation& orientation) {
  const int dimension = orientation.dimension;
  std::vector<vtkIdType> cells = cellsOfDimension(grid, dimension);
  const int wanted = dimension == 2 ? VTK_QUADRATIC_TRIANGLE : VTK_QUADRATIC_TETRA;
  if (!std::all_of(cells.begin(), cells.end(),
                   [&](vtkIdType cell) { return grid->GetCellType(cell) == wanted; })) {
    grid = splitIntoSimplices(grid, dimension);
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
    if (vtkCellTypeUtilities::GetDimension(data->GetCellType(cell)) == dimension) {
      cells.push_back(cell);
    }
  }
  return cells;
}

bool hasCell(vtkDataSet* data, bool (*isOfKind)(int type)) {
  for (vtkIdType cell = 0; cell < data->GetNumberOfCells(); ++cell) {
    if (isOfKind(data->GetCellType(cell))) {
      return true;
    }
  }
  return false;
}

std::function<SimplexMesh()> meshOf(const std::vector<vtkDataSet*>& pieces,
                                    const Orientation& orientation) {
  std::vector<vtkSmartPointer<vtkDataSet>> meshed;
  for (vtkDataSet* piece : pieces) {
    const std::vector<vtkIdType> cells = cellsOfDimension(piece, orientation.dimension);
    if (!cells.empty() && vtkImageData::SafeDownCast(piece) == nullptr &&
        (orientation.dimension == 3 ||
         vtkCellTypeUtilities::IsLinear(piece->GetCellType(cells[0])) == 0)) {
      meshed.emplace_back(piece);
    }
  }
  if (meshed.size() < pieces.size()) {
    return {};
  }
  return [meshed, orientation] {
    vtkNew<vtkAppendFilter> append;
    append->MergePointsOn();
    append->SetToleranceIsAbsolute(false);
    append->SetTolerance(weldingShare);
    for (vtkDataSet* piece : meshed) {
      append->AddInputData(piece);
    }
    append->Update();
    return simplicesOf(welded(append->GetOutput()), orientation);
  };
}

}  // namespace pm
