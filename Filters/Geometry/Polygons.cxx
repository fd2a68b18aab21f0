#include "Filters/Geometry/Polygons.h"

#include <vtkCellArray.h>
#include <vtkCellData.h>
#include <vtkPointData.h>

#include <set>

#include "Core/Platform/Interruption.h"
#include "Filters/Geometry/Boundary.h"

namespace pm {
namespace {

// Cuts off one ear after another. A point on an ear's own sides is across a slit, and is no bar.
std::vector<FacetIds> earsOf(std::vector<vtkIdType> ring, const Points& points) {
  Vector3 normal = Vector3::Zero();
  Box bounds;
  for (std::size_t i = 0; i < ring.size(); ++i) {
    normal +=
        areaVector({points[ring[0]], points[ring[i]], points[ring[(i + 1) % ring.size()]]}, 3);
    bounds.extend(points[ring[i]]);
  }
  normal.normalize();
  const double tolerance = 1e-6 * bounds.diagonal().norm();
  const auto height = [&](vtkIdType from, vtkIdType to, vtkIdType over) {
    return (points[to] - points[from]).normalized().cross(points[over] - points[from]).dot(normal);
  };
  const auto isEar = [&](vtkIdType a, vtkIdType b, vtkIdType c) {
    return height(c, a, b) > tolerance && std::none_of(ring.begin(), ring.end(), [&](vtkIdType id) {
             return height(a, b, id) > tolerance && height(b, c, id) > tolerance &&
                    height(c, a, id) > -tolerance;
           });
  };
  std::vector<FacetIds> ears;
  for (std::size_t at = 0, tried = 0; ring.size() > 2;) {
    allowInterruption();
    at %= ring.size();
    const vtkIdType a = ring[(at + ring.size() - 1) % ring.size()];
    const vtkIdType c = ring[(at + 1) % ring.size()];
    // What has no ear has no area either, or crosses itself. Any triangles then keep it closed.
    if (!isEar(a, ring[at], c) && ++tried <= ring.size()) {
      ++at;
      continue;
    }
    if (a != c && a != ring[at] && c != ring[at]) {
      ears.push_back({a, ring[at], c});
    }
    ring.erase(ring.begin() + static_cast<std::ptrdiff_t>(at++));
    tried = 0;
  }
  return ears;
}

}  // namespace

vtkSmartPointer<vtkPolyData> withSelfTouchingPolygonsSplit(vtkPolyData* surface) {
  if (surface->GetPolys()->GetMaxCellSize() <= 4) {
    return surface;
  }
  const Points points = pointsOf(surface, {});
  auto split = vtkSmartPointer<vtkPolyData>::New();
  split->AllocateCopy(surface);
  split->SetPoints(surface->GetPoints());
  split->GetPointData()->ShallowCopy(surface->GetPointData());
  split->GetCellData()->CopyAllocate(surface->GetCellData());
  vtkNew<vtkIdList> ids;
  for (vtkIdType cell = 0; cell < surface->GetNumberOfCells(); ++cell) {
    const int type = surface->GetCellType(cell);
    surface->GetCellPoints(cell, ids);
    const std::vector<vtkIdType> ring(ids->begin(), ids->end());
    if (type != VTK_POLYGON || std::set(ring.begin(), ring.end()).size() == ring.size()) {
      split->GetCellData()->CopyData(surface->GetCellData(), cell,
                                     split->InsertNextCell(type, ids));
      continue;
    }
    for (const FacetIds& ear : earsOf(ring, points)) {
      split->GetCellData()->CopyData(surface->GetCellData(), cell,
                                     split->InsertNextCell(VTK_TRIANGLE, 3, ear.data()));
    }
  }
  return split;
}

}  // namespace pm
