#pragma once

#include <vtkDataSet.h>
#include <vtkPolyData.h>
#include <vtkSmartPointer.h>

#include "Core/Model/Model.h"
#include "Filters/Common/Orientation.h"

namespace pm {

/// The data sets in `data` that have points. Throws if there are none.
std::vector<vtkDataSet*> piecesOf(vtkDataObject* data);

/// The same without ghost and hidden cells. Throws also for cells that VTK cannot interpolate in.
std::vector<vtkSmartPointer<vtkDataSet>> visiblePiecesOf(vtkDataObject* data);

/// The highest of its cells.
int dimensionOf(vtkDataSet* data);
bool isBarePoints(vtkDataSet* data);

/// Data sets as one, with the arrays that all of them have.
vtkSmartPointer<vtkDataSet> merged(const std::vector<vtkDataSet*>& pieces);

/// Any data set or composite, read as the shape of a body or a wall.
class SeedGeometry {
 public:
  /// Throws if it is empty, or has a coordinate that is not finite.
  explicit SeedGeometry(vtkDataObject* data);

  /// The cells that make up its shape, or its bare points.
  std::vector<vtkDataSet*> pieces() const;

  /// All its visible cells as one data set, for sampling their arrays.
  vtkSmartPointer<vtkDataSet> withArrays() const;

  const Box& bounds() const { return bounds_; }

  /// How far its points may be from where they were meant, along each axis.
  const Vector3& rounding() const { return rounding_; }

  /// Throws unless it is bare points, or closed but for hairline gaps and small holes. Adds to
  /// `flaws` what the user should know.
  Shape asBody(const Orientation& orientation, int threads, std::vector<std::string>& flaws) const;

  /// In 2D: its lines, the outline of its polygons in the plane, or else where the plane cuts it.
  std::vector<Facet> asWall(const Orientation& orientation) const;

  /// Triangles and segments on merged points; null for bare points.
  vtkSmartPointer<vtkPolyData> surface() const;

 private:
  using Surfaces = std::vector<vtkSmartPointer<vtkPolyData>>;
  Surfaces surfacesOfPieces() const;

  /// `tolerance` is a share of its size.
  vtkSmartPointer<vtkPolyData> welded(const Surfaces& surfaces, double tolerance) const;

  vtkDataObject* data_;
  std::vector<vtkSmartPointer<vtkDataSet>> pieces_;
  bool areBarePoints_;
  Box bounds_;
  Vector3 rounding_;
};

/// 2D if the bounds of all bodies lie in one axis-aligned plane, up to their rounding.
Orientation orientationOf(const Box& bounds, const Vector3& rounding);

}  // namespace pm
