#pragma once

#include <vtkPolyData.h>

#include <set>

#include "Filters/Common/Orientation.h"
#include "Filters/Geometry/Shells.h"

namespace pm {

/// The cell array that tells which block of a geometry a cell of its surface is from. A negative
/// number marks the boundary of a volume mesh or mask.
constexpr const char* blockArrayName = "ParticleMechanicsBlock";

/// The triangles and segments of a body's surface, sorted into what must be closed on its own.
class Boundary {
 public:
  /// Those of the `cracks` that lie wholly inside are left out, as they enclose nothing.
  Boundary(vtkPolyData* surface, const Orientation& orientation, const std::vector<Facet>& cracks);

  bool isClosed() const { return open_.empty(); }

  /// Caps small holes, and says so in `flaws`. Throws for a large one, or an open outline.
  void close(std::vector<std::string>& flaws);

  std::vector<Facet> facets() const;

  /// Those of each block that is closed, and those of all the others together.
  std::vector<std::vector<Shell>> shells() const;

 private:
  struct Block {
    std::vector<FacetIds> facets;
    std::vector<int> repeats;
    std::vector<FacetIds> fill;  ///< In 2D, triangles.
    bool isOfVolume = false;
  };

  void leaveOut(const std::vector<Facet>& cracks, const std::set<FacetIds>& repeated);
  std::string placeOf(vtkIdType point) const;

  Orientation orientation_;
  double size_;
  Points points_;
  std::vector<Block> blocks_;  ///< The open ones come last, as one.
  std::vector<Ridge> open_;
};

/// In the model's axes.
Points pointsOf(vtkDataSet* data, const Orientation& orientation);

/// Triangles, or segments with their last point repeated.
std::vector<FacetIds> facetsIn(vtkCellArray* cells);

/// Segments, and the edges that an odd number of the triangles have.
std::vector<FacetIds> outlineOf(std::vector<FacetIds> segments,
                                const std::vector<FacetIds>& triangles);

}  // namespace pm
