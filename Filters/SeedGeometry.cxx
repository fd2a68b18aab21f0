#include "Filters/SeedGeometry.h"

#include <vtkAppendFilter.h>
#include <vtkAppendPolyData.h>
#include <vtkCellArray.h>
#include <vtkCellTypes.h>
#include <vtkCleanPolyData.h>
#include <vtkCompositeDataSet.h>
#include <vtkCutter.h>
#include <vtkDataSetSurfaceFilter.h>
#include <vtkExtractCells.h>
#include <vtkIdList.h>
#include <vtkPlane.h>
#include <vtkPointLocator.h>
#include <vtkTriangleFilter.h>
#include <vtkUnstructuredGrid.h>

#include <algorithm>
#include <limits>

#include "Core/Model/Error.h"
#include "Core/Numerics/DisjointSets.h"
#include "Filters/ImageMask.h"
#include "Filters/SeedMesh.h"

namespace pm {
namespace {

constexpr double widestCrack = 2e-4;  // Of the size of the geometry.

using Edge = std::pair<vtkIdType, vtkIdType>;
using Cell = std::array<vtkIdType, 3>;

Vector3 pointOf(vtkDataSet* data, vtkIdType id) {
  Vector3 point;
  data->GetPoint(id, point.data());
  return point;
}

std::string placeOf(vtkDataSet* data, vtkIdType id) { return placeName(pointOf(data, id)); }

// Meshers add cells of lower dimension to mark faces and edges; those are no part of the shape.
vtkSmartPointer<vtkPolyData> surfaceOf(vtkDataSet* piece) {
  if (auto* image = vtkImageData::SafeDownCast(piece)) {
    return maskBoundary(image);
  }
  vtkNew<vtkIdList> highest;
  int dimension = 1;
  for (vtkIdType cell = 0; cell < piece->GetNumberOfCells(); ++cell) {
    const int own = vtkCellTypes::GetDimension(piece->GetCellType(cell));
    if (own > dimension) {
      dimension = own;
      highest->Reset();
    }
    if (own == dimension) {
      highest->InsertNextId(cell);
    }
  }
  if (highest->GetNumberOfIds() == 0) {
    return nullptr;
  }
  vtkNew<vtkExtractCells> extract;
  extract->SetInputData(piece);
  extract->SetCellList(highest);
  vtkNew<vtkDataSetSurfaceFilter> surface;
  surface->SetInputConnection(extract->GetOutputPort());
  surface->Update();
  return surface->GetOutput();
}

// Triangles, or segments with their last point repeated.
std::vector<Cell> cellsOf(vtkCellArray* array) {
  std::vector<Cell> cells;
  vtkNew<vtkIdList> ids;
  for (vtkIdType cell = 0; cell < array->GetNumberOfCells(); ++cell) {
    array->GetCellAtId(cell, ids);
    cells.push_back({ids->GetId(0), ids->GetId(1), ids->GetId(ids->GetNumberOfIds() - 1)});
  }
  return cells;
}

template <class Item>
std::vector<Item> occurringOddly(std::vector<Item> items) {
  std::sort(items.begin(), items.end());
  std::vector<Item> odd;
  for (const Item& item : items) {
    if (!odd.empty() && odd.back() == item) {
      odd.pop_back();
    } else {
      odd.push_back(item);
    }
  }
  return odd;
}

std::vector<Edge> openEdges(const std::vector<Cell>& triangles) {
  std::vector<Edge> edges;
  for (const Cell& triangle : triangles) {
    for (int corner = 0; corner < 3; ++corner) {
      edges.emplace_back(std::minmax(triangle[corner], triangle[(corner + 1) % 3]));
    }
  }
  return occurringOddly(std::move(edges));
}

std::vector<Cell> outlineOf(vtkPolyData* flat) {
  std::vector<Cell> segments = cellsOf(flat->GetLines());
  for (const auto& [from, to] : openEdges(cellsOf(flat->GetPolys()))) {
    segments.push_back({from, to, to});
  }
  return segments;
}

std::vector<vtkIdType> looseEnds(const std::vector<Cell>& segments) {
  std::vector<vtkIdType> ends;
  for (const Cell& segment : segments) {
    ends.insert(ends.end(), {segment[0], segment[1]});
  }
  return occurringOddly(std::move(ends));
}

std::vector<Cell> closedOutline(vtkPolyData* flat) {
  std::vector<Cell> segments = outlineOf(flat);
  const std::vector<vtkIdType> ends = looseEnds(segments);
  if (!ends.empty()) {
    throw Error("The outline is not closed: it has ", ends.size(), " loose ends, one at ",
                placeOf(flat, ends.front()), ". Join them, or make it a Particle Wall.");
  }
  return segments;
}

// Caps each small hole with a fan from one point of its rim.
std::vector<Cell> closedSurface(vtkPolyData* surface, std::vector<std::string>& flaws) {
  constexpr double widestHole = 0.1;
  const std::string remedy =
      ". Close it, or make it a Particle Wall. Flat bodies must all lie in one axis-aligned plane.";
  std::vector<Cell> triangles = cellsOf(surface->GetPolys());
  if (triangles.empty()) {
    throw Error("The surface is not closed: it has only lines", remedy);
  }
  const std::vector<Edge> open = openEdges(triangles);
  DisjointSets rims(surface->GetNumberOfPoints());
  for (const auto& [from, to] : open) {
    rims.join(static_cast<int>(from), static_cast<int>(to));
  }
  for (const auto& [from, to] : open) {
    const vtkIdType apex = rims.find(static_cast<int>(from));
    if ((pointOf(surface, to) - pointOf(surface, apex)).norm() >
        widestHole * surface->GetLength()) {
      throw Error("The surface is not closed: it has ", open.size(), " open edges, one at ",
                  placeOf(surface, to), remedy);
    }
    if (from != apex) {
      triangles.push_back({apex, from, to});
    }
  }
  if (!open.empty()) {
    flaws.push_back(text("The surface has small holes, one at ", placeOf(surface, open[0].first),
                         ". They are taken as closed; mend them if they are more than flaws."));
  }
  return triangles;
}

std::vector<Facet> facetsOf(vtkPolyData* data, const std::vector<Cell>& cells,
                            const Orientation& orientation) {
  std::vector<Facet> facets(cells.size());
  for (std::size_t i = 0; i < cells.size(); ++i) {
    for (int corner = 0; corner < 3; ++corner) {
      facets[i][corner] = orientation.pointToModel(pointOf(data, cells[i][corner]));
    }
  }
  return facets;
}

}  // namespace

std::vector<vtkDataSet*> piecesOf(vtkDataObject* data) {
  std::vector<vtkDataSet*> pieces = vtkCompositeDataSet::GetDataSets(data);
  const auto isEmpty = [](vtkDataSet* piece) { return piece->GetNumberOfPoints() == 0; };
  pieces.erase(std::remove_if(pieces.begin(), pieces.end(), isEmpty), pieces.end());
  if (pieces.empty()) {
    throw Error("The geometry is empty. Connect a source that has points, or mend the error in ",
                "the filter before this one.");
  }
  return pieces;
}

vtkSmartPointer<vtkDataSet> merged(const std::vector<vtkDataSet*>& pieces) {
  if (pieces.size() == 1) {
    return pieces.front();
  }
  vtkNew<vtkAppendFilter> append;
  for (vtkDataSet* piece : pieces) {
    append->AddInputData(piece);
  }
  append->Update();
  return append->GetOutput();
}

SeedGeometry::SeedGeometry(vtkDataObject* data) : data_(data), pieces_(piecesOf(data)) {
  bool isSingle = false;
  for (vtkDataSet* piece : pieces_) {
    auto* pointSet = vtkPointSet::SafeDownCast(piece);
    isSingle =
        isSingle || (pointSet != nullptr && pointSet->GetPoints()->GetDataType() == VTK_FLOAT);
    for (vtkIdType id = 0; id < piece->GetNumberOfPoints(); ++id) {
      const Vector3 point = pointOf(piece, id);
      if (!(point.array().abs() < 1e15).all()) {
        throw Error("Point ", id, " is at ", placeOf(piece, id),
                    ". Remove points whose coordinates are not finite numbers under 1e15.");
      }
      bounds_.extend(point);
    }
  }
  // Points in double precision may well have been single before a filter moved them.
  rounding_.setConstant(bounds_.diagonal().norm());
  if (isSingle) {
    rounding_ = rounding_.cwiseMax(bounds_.min().cwiseAbs()).cwiseMax(bounds_.max().cwiseAbs());
  }
  rounding_ *= 2 * std::numeric_limits<float>::epsilon();
}

vtkSmartPointer<vtkPolyData> SeedGeometry::surface(double tolerance) const {
  vtkNew<vtkAppendPolyData> append;
  for (vtkDataSet* piece : pieces_) {
    if (const auto part = surfaceOf(piece)) {
      append->AddInputData(part);
    }
  }
  if (append->GetNumberOfInputConnections(0) == 0) {
    return nullptr;
  }
  append->Update();
  // The default of 50 buckets a side takes a minute for a million triangles.
  const int buckets = std::clamp(
      static_cast<int>(std::sqrt(append->GetOutput()->GetNumberOfPoints()) / 3), 50, 300);
  vtkNew<vtkPointLocator> locator;
  locator->SetDivisions(buckets, buckets, buckets);
  locator->SetTolerance(tolerance * bounds_.diagonal().norm());
  vtkNew<vtkCleanPolyData> clean;
  clean->SetLocator(locator);
  clean->SetInputConnection(append->GetOutputPort());
  clean->SetTolerance(tolerance);
  vtkNew<vtkTriangleFilter> triangulate;
  triangulate->SetInputConnection(clean->GetOutputPort());
  triangulate->Update();
  if (triangulate->GetOutput()->GetNumberOfCells() == 0) {
    throw Error("The geometry is empty: an image mask needs some value other than 0.");
  }
  return triangulate->GetOutput();
}

Shape SeedGeometry::asBody(const Orientation& orientation, std::vector<std::string>& flaws) const {
  Shape shape;
  shape.rounding = orientation.vectorToModel(rounding_).head(orientation.dimension).maxCoeff();
  shape.nameOf = [orientation](const Vector3& place) {
    return placeName(orientation.pointToWorld(place));
  };
  if (auto boundary = surface()) {
    const bool isFlat = orientation.dimension == 2;
    if (isFlat ? !looseEnds(outlineOf(boundary)).empty()
               : !openEdges(cellsOf(boundary->GetPolys())).empty()) {
      boundary = surface(widestCrack);
    }
    shape.boundary = facetsOf(
        boundary, isFlat ? closedOutline(boundary) : closedSurface(boundary, flaws), orientation);
    if (shape.boundary.empty()) {
      throw Error("The geometry encloses no area. Use a polygon or a closed outline, once.");
    }
    shape.mesh = meshOf(pieces_, orientation);
    return shape;
  }
  for (vtkDataSet* piece : pieces_) {
    for (vtkIdType id = 0; id < piece->GetNumberOfPoints(); ++id) {
      shape.points.push_back(orientation.pointToModel(pointOf(piece, id)));
    }
  }
  return shape;
}

std::vector<Facet> SeedGeometry::asWall(const Orientation& orientation) const {
  vtkSmartPointer<vtkPolyData> wall = surface();
  if (wall == nullptr || (orientation.dimension == 3 && wall->GetNumberOfPolys() == 0)) {
    throw Error("It has no faces. A wall is a surface, or lines in a 2D run.");
  }
  if (orientation.dimension == 3) {
    return facetsOf(wall, cellsOf(wall->GetPolys()), orientation);
  }
  const int axis = orientation.normalAxis;
  const double low = bounds_.min()[axis];
  const double high = bounds_.max()[axis];
  const double slack = 2 * rounding_[axis];
  const bool reachesPlane = orientation.offset >= low - slack && orientation.offset <= high + slack;
  if (reachesPlane && high - low > 2 * slack) {
    // A wall that only stands on the plane is cut just above it.
    vtkNew<vtkPlane> plane;
    Vector3 origin = bounds_.center();
    origin[axis] = std::clamp(orientation.offset, low + slack, high - slack);
    plane->SetOrigin(origin.data());
    plane->SetNormal(Vector3(Vector3::Unit(axis)).data());
    vtkNew<vtkCutter> cutter;
    cutter->SetCutFunction(plane);
    cutter->GenerateCutScalarsOn();  // Off, VTK takes a path that logs a line on every run.
    cutter->SetInputData(wall);
    cutter->Update();
    wall = cutter->GetOutput();
  }
  const std::vector<Cell> segments = outlineOf(wall);
  if (!reachesPlane || segments.empty()) {
    throw Error("The run is 2D, in the plane ", "xyz"[axis], " = ", orientation.offset,
                ", and the wall does not cross that plane. Move it there.");
  }
  return facetsOf(wall, segments, orientation);
}

Orientation orientationOf(const Box& bounds, const Vector3& rounding) {
  // A row of points lies in two planes; prefer the one in which the default gravity acts.
  for (const int axis : {2, 0, 1}) {
    if (!bounds.isEmpty() && bounds.sizes()[axis] <= rounding[axis]) {
      return {2, axis, bounds.center()[axis]};
    }
  }
  return {};
}

}  // namespace pm
