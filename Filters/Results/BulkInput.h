#pragma once

#include <vtkDataSet.h>

#include <optional>

#include "Core/Analysis/BulkSnapshot.h"
#include "Filters/Common/Declaration.h"
#include "Filters/Common/Orientation.h"

namespace pm {

struct BulkOptions {
  Declaration region;
  std::string mixingArray;
  Vector3 up;                      ///< 0 for against gravity.
  std::optional<Vector3> gravity;  ///< In the user's axes, if it is known.
};

/// That of the run which made the particles, in the user's axes.
std::optional<Vector3> gravityOf(vtkDataObject* particles);

/// All of a frame's particles, in the axes of `orientation`. The time is left at 0.
bulk::Snapshot snapshotOf(vtkDataSet* particles, const Orientation& orientation,
                          const BulkOptions& options);

}  // namespace pm
