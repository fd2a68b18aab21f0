#pragma once

#include "Filters/Common/Declaration.h"
#include "Filters/Common/Orientation.h"

// A geometry of the pipeline as the region in which copies enter.
namespace pm {

/// Its triangles or segments, as a declared region. That is the same on any number of ranks.
Declaration regionOfGeometry(vtkDataObject* geometry);

/// Brings the region's facets from the user's axes to the model's, and tells whether they are open.
void shapeRegion(Insertion& insertion, const Orientation& orientation, int threads);

}  // namespace pm
