#pragma once

#include <vtkPolyData.h>
#include <vtkSmartPointer.h>

namespace pm {

/// The surface with triangles in place of each polygon that passes a point twice, as around a slit
/// or a keyhole. VTK's own triangulation leaves parts of those out.
vtkSmartPointer<vtkPolyData> withSelfTouchingPolygonsSplit(vtkPolyData* surface);

}  // namespace pm
