#pragma once

#include <vtkPolyData.h>
#include <vtkSmartPointer.h>
#include <vtkTable.h>

#include "Core/Stepping/Frame.h"
#include "Filters/Common/Orientation.h"

namespace pm {

/// A frame as the solvers' ports show it, in the user's axes.
struct FrameOutput {
  vtkSmartPointer<vtkPointSet> particles;  ///< Polydata, or an unstructured grid for a mesh.
  vtkSmartPointer<vtkPolyData> walls;      ///< Also those that do not exist at this time.
  vtkSmartPointer<vtkPolyData> bonds;
  vtkSmartPointer<vtkPolyData> contacts;  ///< Between two particles.
  vtkSmartPointer<vtkPointSet> ends;      ///< The particles, and after them the ghosts.
  /// Empty if the frame has none on any rank.
  std::optional<std::vector<OuterContact>> outerContacts;
  std::vector<bool> wallsExist;
  std::vector<Eigen::Isometry3d> wallPoses;
  std::string failure;          ///< As in Frame.
  std::size_t bytes = 0;        ///< Without what it shares.
  std::size_t steadyBytes = 0;  ///< Of a run's first frame: the part that others will likely share.
};

/// Frees the frame's arrays as it copies them. Only the first rank shows the walls. It shares
/// what it can with any `other` frame of the run, which may be null.
FrameOutput outputOf(Frame frame, const Model& model, const Orientation& orientation,
                     const Ranks& ranks, const FrameOutput* other);

/// These two are what the ports show. They are put together only then, since the cache would have
/// to hold a second copy of the particles' arrays.
vtkSmartPointer<vtkPolyData> existingWallsOf(const FrameOutput& output);
vtkSmartPointer<vtkPolyData> allContactsOf(const FrameOutput& output);

/// A VTK array with a tuple for each column.
vtkSmartPointer<vtkDataArray> arrayOf(const Array& array);

/// A table of `rows` columns of each array.
vtkSmartPointer<vtkTable> tableOf(const std::vector<Array>& arrays, Eigen::Index rows,
                                  const Orientation& orientation, Eigen::Index first = 0);

}  // namespace pm
