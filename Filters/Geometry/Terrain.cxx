#include "Filters/Geometry/Terrain.h"

#include <vtkCellArray.h>
#include <vtkCellData.h>
#include <vtkImageData.h>
#include <vtkPointData.h>

#include "Core/Model/Error.h"
#include "Filters/Geometry/Boundary.h"
#include "Filters/Geometry/SeedGeometry.h"

namespace pm {
namespace {

// GIS programs mark a gap with NaN, -9999, -32768 or the largest float.
bool isElevation(double value) { return value > -9999 && value < 1e30; }

std::vector<Facet> facetsOfRaster(vtkImageData* raster) {
  const bool isOnPoints = raster->GetPointData()->GetNumberOfArrays() > 0;
  vtkDataSetAttributes* arrays =
      raster->GetAttributes(isOnPoints ? vtkDataObject::POINT : vtkDataObject::CELL);
  vtkDataArray* heights =
      arrays->GetScalars() != nullptr ? arrays->GetScalars() : arrays->GetArray(0);
  if (heights == nullptr || heights->GetNumberOfComponents() != 1) {
    throw Error("The raster has no elevations. Give it an array with one number for each pixel.");
  }
  const int* extent = raster->GetExtent();
  const int columns = extent[1] - extent[0] + (isOnPoints ? 1 : 0);
  const int rows = extent[3] - extent[2] + (isOnPoints ? 1 : 0);
  const double middle = isOnPoints ? 0 : 0.5;
  const auto pointAt = [&](int column, int row) {
    Vector3 point;
    raster->TransformContinuousIndexToPhysicalPoint(extent[0] + column + middle,
                                                    extent[2] + row + middle, 0, point.data());
    point.z() = heights->GetTuple1(vtkIdType{row} * columns + column);
    return point;
  };
  std::vector<Facet> facets;
  for (int row = 0; row + 1 < rows; ++row) {
    for (int column = 0; column + 1 < columns; ++column) {
      const Vector3 low = pointAt(column, row);
      const Vector3 high = pointAt(column + 1, row + 1);
      for (const Facet& facet : {Facet{low, pointAt(column + 1, row), high},
                                 Facet{low, high, pointAt(column, row + 1)}}) {
        if (std::all_of(facet.begin(), facet.end(), [](auto& at) { return isElevation(at.z()); })) {
          facets.push_back(facet);
        }
      }
    }
  }
  return facets;
}

}  // namespace

bool isRaster(vtkDataObject* data) {
  auto* image = vtkImageData::SafeDownCast(data);
  return image != nullptr && image->GetDimensions()[2] == 1;
}

std::vector<Facet> terrainFacetsOf(vtkDataObject* data) {
  std::vector<Facet> facets;
  if (isRaster(data)) {
    facets = facetsOfRaster(vtkImageData::SafeDownCast(data));
  } else if (const vtkSmartPointer<vtkPolyData> surface = SeedGeometry(data).surface()) {
    const Points points = pointsOf(surface, {});
    for (const FacetIds& ids :
         facetsIn(surface->GetNumberOfPolys() > 0 ? surface->GetPolys() : surface->GetLines())) {
      facets.push_back({points[ids[0]], points[ids[1]], points[ids[2]]});
    }
  }
  if (facets.empty()) {
    throw Error("It has no faces. Give it a surface or an elevation raster; Delaunay 2D makes a ",
                "surface of surveyed points.");
  }
  return facets;
}

vtkSmartPointer<vtkPolyData> polyDataOf(const std::vector<Facet>& facets) {
  vtkNew<vtkPoints> points;
  points->SetDataTypeToDouble();
  vtkNew<vtkCellArray> lines;
  vtkNew<vtkCellArray> triangles;
  std::map<std::array<double, 3>, vtkIdType> numbers;
  for (const Facet& facet : facets) {
    std::array<vtkIdType, 3> ids{};
    for (int corner = 0; corner < 3; ++corner) {
      const Vector3& at = facet[corner];
      const auto [entry, isNew] = numbers.try_emplace({at.x(), at.y(), at.z()}, 0);
      ids[corner] = entry->second = isNew ? points->InsertNextPoint(at.data()) : entry->second;
    }
    const bool isSegment = ids[1] == ids[2];
    (isSegment ? lines : triangles)->InsertNextCell(isSegment ? 2 : 3, ids.data());
  }
  auto data = vtkSmartPointer<vtkPolyData>::New();
  data->SetPoints(points);
  data->SetLines(lines);
  data->SetPolys(triangles);
  return data;
}

}  // namespace pm
