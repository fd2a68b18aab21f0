#pragma once

#include <vtkPolyData.h>
#include <vtkSmartPointer.h>

#include "Core/Math/Geometry.h"

namespace pm {

/// Whether it is a flat image, whose values are then elevations.
bool isRaster(vtkDataObject* data);

/// The triangles of a surface or of an elevation raster, or else the segments of a line. They are
/// in double precision, as map coordinates need. Cells of a raster that have no data are left out.
std::vector<Facet> terrainFacetsOf(vtkDataObject* data);

/// Triangles or segments, on merged points.
vtkSmartPointer<vtkPolyData> polyDataOf(const std::vector<Facet>& facets);

}  // namespace pm
