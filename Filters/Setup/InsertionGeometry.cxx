#include "Filters/Setup/InsertionGeometry.h"

#include <vtkCellArray.h>

#include "Core/Model/Error.h"
#include "Filters/Common/BodyDeclaration.h"
#include "Filters/Geometry/Boundary.h"
#include "Filters/Geometry/SeedGeometry.h"

namespace pm {
namespace {

vtkSmartPointer<vtkPolyData> dataOf(const std::vector<Facet>& facets) {
  vtkNew<vtkPoints> points;
  points->SetDataTypeToDouble();
  vtkNew<vtkCellArray> lines;
  vtkNew<vtkCellArray> triangles;
  for (const Facet& facet : facets) {
    const int corners = facet[1] == facet[2] ? 2 : 3;
    vtkCellArray* cells = corners == 2 ? lines.Get() : triangles.Get();
    cells->InsertNextCell(corners);
    for (int corner = 0; corner < corners; ++corner) {
      cells->InsertCellPoint(points->InsertNextPoint(facet[corner].data()));
    }
  }
  auto data = vtkSmartPointer<vtkPolyData>::New();
  data->SetPoints(points);
  data->SetLines(lines);
  data->SetPolys(triangles);
  return data;
}

// The outline of polygons in the plane, the lines in it, or where it cuts a surface.
std::vector<Facet> sectionOf(const std::vector<Facet>& facets, const Orientation& plane) try {
  return SeedGeometry(dataOf(facets)).asWall(plane);
} catch (const Error&) {
  throw Error("The run is 2D, in the plane ", "xyz"[plane.normalAxis], " = ", plane.offset,
              ", which it does not cross. Move it there.");
}

// Empty unless they would do as the shape of a body.
std::vector<Facet> closedBoundaryOf(const std::vector<Facet>& facets, int dimension,
                                    int threads) try {
  std::vector<std::string> flaws;
  return SeedGeometry(dataOf(facets)).asBody({dimension}, threads, flaws).boundary;
} catch (const Error&) {
  return {};
}

}  // namespace

Declaration regionOfGeometry(vtkDataObject* geometry) {
  const vtkSmartPointer<vtkPolyData> surface = SeedGeometry(geometry).surface();
  if (surface == nullptr || surface->GetNumberOfPolys() + surface->GetNumberOfLines() == 0) {
    throw Error("It has only points. Connect a surface, a closed shape, a line or a polygon.");
  }
  const bool hasFaces = surface->GetNumberOfPolys() > 0;
  using Corner = std::array<double, 3>;
  std::vector<std::array<Corner, 3>> facets;
  for (const FacetIds& ids : facetsIn(hasFaces ? surface->GetPolys() : surface->GetLines())) {
    std::array<Corner, 3>& facet = facets.emplace_back();
    for (int corner = 0; corner < 3; ++corner) {
      surface->GetPoint(ids[corner], facet[corner].data());
    }
    if (hasFaces) {
      std::rotate(facet.begin(), std::min_element(facet.begin(), facet.end()), facet.end());
    }
  }
  std::sort(facets.begin(), facets.end());
  std::vector<double> corners;
  for (const auto& facet : facets) {
    for (const Corner& corner : facet) {
      corners.insert(corners.end(), corner.begin(), corner.end());
    }
  }
  return {{"Kind", "Geometry"}, {"Corners", corners}};
}

void shapeRegion(Insertion& insertion, const Orientation& orientation, int threads) {
  std::vector<Facet> facets =
      orientation.dimension == 2 ? sectionOf(insertion.facets, orientation) : insertion.facets;
  std::vector<Facet> boundary = closedBoundaryOf(facets, orientation.dimension, threads);
  insertion.isSurface = boundary.empty();
  setRegion(insertion, std::move(insertion.isSurface ? facets : boundary));
}

}  // namespace pm
