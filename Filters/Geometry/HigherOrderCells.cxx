#include "Filters/Geometry/HigherOrderCells.h"

#include <vtkCellData.h>
#include <vtkDataSetTriangleFilter.h>
#include <vtkIdTypeArray.h>
#include <vtkPointData.h>

#include <map>

#include "Core/FEA/Elements/Element.h"
#include "Core/Model/Error.h"
#include "Filters/Geometry/SeedMesh.h"

namespace pm {
namespace {

// The linear cell that the first nodes of this one form.
int linearTypeOf(vtkGenericCell* cell) {
  if (cell->IsLinear() != 0 && !isLagrangeOrBezier(cell->GetCellType())) {
    return cell->GetCellType();
  }
  const std::map<int, int> byEdges = {{3, VTK_TRIANGLE}, {4, VTK_QUAD},  {6, VTK_TETRA},
                                      {8, VTK_PYRAMID},  {9, VTK_WEDGE}, {12, VTK_HEXAHEDRON}};
  return cell->GetCellType() == VTK_QUADRATIC_POLYGON ? VTK_POLYGON
                                                      : byEdges.at(cell->GetNumberOfEdges());
}

// With the number of each cell in the grid as its only array.
vtkSmartPointer<vtkUnstructuredGrid> cornersOf(vtkUnstructuredGrid* grid, int dimension) {
  auto corners = vtkSmartPointer<vtkUnstructuredGrid>::New();
  corners->SetPoints(grid->GetPoints());
  corners->Allocate();
  vtkNew<vtkIdTypeArray> numbers;
  numbers->SetName("Number");
  corners->GetCellData()->AddArray(numbers);
  vtkNew<vtkGenericCell> cell;
  vtkNew<vtkGenericCell> linear;
  vtkNew<vtkIdList> ids;
  for (const vtkIdType number : cellsOfDimension(grid, dimension)) {
    grid->GetCell(number, cell);
    grid->GetFaceStream(number, ids);
    linear->SetCellType(linearTypeOf(cell));
    const vtkIdType count = linear->GetCellType() == cell->GetCellType() ? ids->GetNumberOfIds()
                            : dimension == 2                             ? cell->GetNumberOfEdges()
                                             : linear->GetNumberOfPoints();
    ids->SetNumberOfIds(count);
    corners->InsertNextCell(linear->GetCellType(), ids);
    numbers->InsertNextValue(number);
  }
  return corners;
}

// The weights of a cell's nodes at the middle between two of its corners.
void weighMiddle(vtkGenericCell* cell, vtkIdType from, vtkIdType to, std::vector<double>& weights) {
  vtkIdList* ids = cell->GetPointIds();
  weights.assign(ids->GetNumberOfIds(), 0);
  const bool isQuadratic = cell->IsLinear() == 0 && !isLagrangeOrBezier(cell->GetCellType());
  for (int i = 0; isQuadratic && i < cell->GetNumberOfEdges(); ++i) {
    vtkIdList* edge = cell->GetEdge(i)->GetPointIds();
    if (edge->GetNumberOfIds() == 3 && edge->IsId(from) >= 0 && edge->IsId(to) >= 0) {
      weights[ids->IsId(edge->GetId(2))] = 1;
      return;
    }
  }
  if (linearTypeOf(cell) == cell->GetCellType() || linearTypeOf(cell) == VTK_POLYGON) {
    weights[ids->IsId(from)] = weights[ids->IsId(to)] = 0.5;
    return;
  }
  const Eigen::Matrix3Xd places = parametricHullOf(cell);
  Vector3 middle = (places.col(ids->IsId(from)) + places.col(ids->IsId(to))) / 2;
  cell->InterpolateFunctions(middle.data(), weights.data());
}

}  // namespace

bool isBezier(int type) { return type >= VTK_BEZIER_CURVE && type <= VTK_BEZIER_PYRAMID; }

bool isLagrangeOrBezier(int type) {
  return type >= VTK_LAGRANGE_CURVE && type <= VTK_BEZIER_PYRAMID;
}

void requireSoundCells(vtkDataSet* data) {
  const std::map<int, int> unsoundSizes = {
      {VTK_BEZIER_TRIANGLE, 7}, {VTK_BEZIER_TETRAHEDRON, 15}, {VTK_BEZIER_WEDGE, 21}};
  auto* grid = vtkUnstructuredGrid::SafeDownCast(data);
  for (vtkIdType cell = 0; grid != nullptr && cell < grid->GetNumberOfCells(); ++cell) {
    const int type = grid->GetCellType(cell);
    const vtkIdType size = grid->GetCells()->GetCellSize(cell);
    const bool isAbstract = (type > VTK_POLYHEDRON && type < VTK_LAGRANGE_CURVE) ||
                            type == VTK_LAGRANGE_PYRAMID || type >= VTK_BEZIER_PYRAMID;
    if (isAbstract ||
        (isBezier(type) && unsoundSizes.count(type) != 0 && unsoundSizes.at(type) == size)) {
      throw Error(
          "Cell ", cell, " is of VTK's type ", type, " with ", size, " points, for which VTK ",
          "has no shape functions. Save the mesh with linear, quadratic or Lagrange cells.");
    }
  }
}

Eigen::Matrix3Xd parametricHullOf(vtkGenericCell* cell) {
  vtkNew<vtkGenericCell> linear;
  if (isLagrangeOrBezier(cell->GetCellType())) {
    linear->SetCellType(linearTypeOf(cell));
    cell = linear;
  }
  return Eigen::Matrix3Xd::Map(cell->GetParametricCoords(), 3, cell->GetNumberOfPoints());
}

void findSlopes(vtkGenericCell* cell, Eigen::Vector3d parametric, Eigen::MatrixX3d& slopes) {
  if (!isLagrangeOrBezier(cell->GetCellType())) {
    cell->InterpolateDerivs(parametric.data(), slopes.data());
    return;
  }
  // VTK lays these out in another order for each shape, and leaves out rational weights.
  constexpr double step = 1e-5;
  Eigen::VectorXd behind(slopes.rows());
  for (int axis = 0; axis < cell->GetCellDimension(); ++axis) {
    parametric[axis] -= step;
    cell->InterpolateFunctions(parametric.data(), behind.data());
    parametric[axis] += 2 * step;
    cell->InterpolateFunctions(parametric.data(), slopes.col(axis).data());
    parametric[axis] -= step;
    slopes.col(axis) = (slopes.col(axis) - behind) / (2 * step);
  }
}

vtkSmartPointer<vtkUnstructuredGrid> quadraticSimplicesOf(vtkUnstructuredGrid* grid,
                                                          int dimension) {
  vtkNew<vtkDataSetTriangleFilter> split;
  split->SetInputData(cornersOf(grid, dimension));
  split->Update();
  vtkUnstructuredGrid* simplices = split->GetOutput();
  vtkDataArray* numbers = simplices->GetCellData()->GetArray("Number");

  auto result = vtkSmartPointer<vtkUnstructuredGrid>::New();
  vtkNew<vtkPoints> points;
  points->SetDataTypeToDouble();
  result->SetPoints(points);
  result->Allocate();
  result->GetPointData()->InterpolateAllocate(grid->GetPointData());
  result->GetCellData()->CopyAllocate(grid->GetCellData());
  vtkNew<vtkGenericCell> cell;
  vtkNew<vtkIdList> corners;
  std::vector<double> weights;
  std::map<std::pair<vtkIdType, vtkIdType>, vtkIdType> nodes;
  const auto nodeBetween = [&](vtkIdType from, vtkIdType to) {
    const auto [entry, isNew] =
        nodes.try_emplace(std::minmax(from, to), points->GetNumberOfPoints());
    if (isNew && from == to) {
      result->GetPointData()->CopyData(grid->GetPointData(), from,
                                       points->InsertNextPoint(grid->GetPoint(from)));
    } else if (isNew) {
      weighMiddle(cell, from, to, weights);
      const Vector3 start(grid->GetPoint(from));
      Vector3 place = start;
      for (int i = 0; i < cell->GetNumberOfPoints(); ++i) {
        place += weights[i] * (Vector3(grid->GetPoint(cell->GetPointId(i))) - start);
      }
      result->GetPointData()->InterpolatePoint(grid->GetPointData(),
                                               points->InsertNextPoint(place.data()),
                                               cell->GetPointIds(), weights.data());
    }
    return entry->second;
  };
  for (vtkIdType simplex = 0; simplex < simplices->GetNumberOfCells(); ++simplex) {
    const auto number = static_cast<vtkIdType>(numbers->GetComponent(simplex, 0));
    grid->GetCell(number, cell);
    simplices->GetCellPoints(simplex, corners);
    std::vector<vtkIdType> ids;
    for (const vtkIdType corner : *corners) {
      ids.push_back(nodeBetween(corner, corner));
    }
    for (int edge = 0; edge < fea::edgeCount(dimension); ++edge) {
      ids.push_back(nodeBetween(corners->GetId(fea::edgeCorners[edge][0]),
                                corners->GetId(fea::edgeCorners[edge][1])));
    }
    result->GetCellData()->CopyData(
        grid->GetCellData(), number,
        result->InsertNextCell(dimension == 2 ? VTK_QUADRATIC_TRIANGLE : VTK_QUADRATIC_TETRA,
                               static_cast<vtkIdType>(ids.size()), ids.data()));
  }
  return result;
}

}  // namespace pm
