#include "Filters/Geometry/ImageMask.h"

#include <vtkCellArray.h>
#include <vtkCellData.h>
#include <vtkPointData.h>
#include <vtkPoints.h>
#include <vtkUnsignedCharArray.h>

#include "Core/Math/Geometry.h"
#include "Core/Platform/Interruption.h"
#include "Filters/Geometry/VisibleCells.h"

namespace pm {
namespace {

struct Mask {
  vtkDataArray* values = nullptr;
  bool onPoints = false;
};

Mask maskOf(vtkImageData* image) {
  for (const bool activeOnly : {true, false}) {
    for (const bool onPoints : {true, false}) {
      vtkDataSetAttributes* data =
          image->GetAttributes(onPoints ? vtkDataObject::POINT : vtkDataObject::CELL);
      for (int i = 0; i < data->GetNumberOfArrays(); ++i) {
        vtkDataArray* array = data->GetArray(i);
        if (array != nullptr && array != data->GetGhostArray() &&
            (activeOnly ? array == data->GetScalars() : array->GetNumberOfComponents() == 1)) {
          return {array, onPoints};
        }
      }
    }
  }
  return {};
}

class FaceMaker {
 public:
  explicit FaceMaker(vtkImageData* image) : image_(image), mask_(maskOf(image)) {
    image->GetDimensions(nodes_.data());
    cells_ = (nodes_ - 1).max(1);
    // The voxel around a point reaches into several cells, of which only some may be hidden.
    split_ = mask_.onPoints && hasCellsHiddenAlone() ? 2 : 1;
    voxels_ = split_ == 2 ? (2 * (nodes_ - 1)).max(1).eval() : mask_.onPoints ? nodes_ : cells_;
    points_->SetDataTypeToDouble();
  }

  vtkSmartPointer<vtkPolyData> make() {
    for (int z = 0; z < voxels_.z(); ++z) {
      for (int y = 0; y < voxels_.y(); ++y) {
        allowInterruption();
        for (int x = 0; x < voxels_.x(); ++x) {
          if (inside({x, y, z})) {
            addOpenFaces({x, y, z});
          }
        }
      }
    }
    auto boundary = vtkSmartPointer<vtkPolyData>::New();
    boundary->SetPoints(points_);
    if ((nodes_ > 1).all()) {
      boundary->SetPolys(faces_);
    } else {
      boundary->SetLines(faces_);
    }
    return boundary;
  }

 private:
  bool inside(const Eigen::Array3i& voxel) const {
    if ((voxel < 0).any() || (voxel >= voxels_).any()) {
      return false;
    }
    const vtkIdType cell = indexOf(voxel / split_, cells_);
    const vtkIdType point = indexOf(split_ == 2 ? ((voxel + 1) / 2).eval() : voxel, nodes_);
    const bool isHidden = mask_.onPoints
                              ? isPointHidden(point) || (split_ == 2 && isHiddenAlone(cell))
                              : isBlanked(image_, cell);
    return !isHidden && (mask_.values == nullptr || std::abs(mask_.values->GetComponent(
                                                        mask_.onPoints ? point : cell, 0)) > 0);
  }

  static vtkIdType indexOf(const Eigen::Array3i& at, const Eigen::Array3i& counts) {
    return at.x() + counts.x() * (at.y() + static_cast<vtkIdType>(counts.y()) * at.z());
  }

  bool isPointHidden(vtkIdType point) const {
    vtkUnsignedCharArray* ghosts = image_->GetPointData()->GetGhostArray();
    return ghosts != nullptr && (ghosts->GetValue(point) & vtkDataSetAttributes::HIDDENPOINT) != 0;
  }

  // Resample To Image hides each cell that has a hidden point, and the points tell more.
  bool isHiddenAlone(vtkIdType cell) const {
    if (!isBlanked(image_, cell)) {
      return false;
    }
    image_->GetCellPoints(cell, ids_);
    return std::none_of(ids_->begin(), ids_->end(),
                        [&](vtkIdType id) { return isPointHidden(id); });
  }

  bool hasCellsHiddenAlone() const {
    const vtkIdType count =
        image_->GetCellData()->GetGhostArray() != nullptr ? image_->GetNumberOfCells() : 0;
    for (vtkIdType cell = 0; cell < count; ++cell) {
      if (isHiddenAlone(cell)) {
        return true;
      }
    }
    return false;
  }

  void addOpenFaces(const Eigen::Array3i& voxel) {
    for (int axis = 0; axis < 3; ++axis) {
      for (const int side : {0, 1}) {
        const Eigen::Array3i step = Eigen::Vector3i::Unit(axis);
        if (nodes_[axis] > 1 && !inside(voxel + (2 * side - 1) * step)) {
          addFace(voxel + side * step, axis);
        }
      }
    }
  }

  void addFace(const Eigen::Array3i& corner, int axis) {
    const auto stepAlong = [&](int other) {
      return Eigen::Array3i(Eigen::Vector3i::Unit(other) * (nodes_[other] > 1 ? 1 : 0));
    };
    const Eigen::Array3i u = stepAlong((axis + 1) % 3);
    const Eigen::Array3i v = stepAlong((axis + 2) % 3);
    if ((nodes_ > 1).all()) {
      faces_->InsertNextCell(
          {addPoint(corner), addPoint(corner + u), addPoint(corner + u + v), addPoint(corner + v)});
    } else {
      faces_->InsertNextCell({addPoint(corner), addPoint(corner + u + v)});
    }
  }

  vtkIdType addPoint(const Eigen::Array3i& corner) {
    const int* extent = image_->GetExtent();
    const Eigen::Array3d index =
        (corner.cast<double>() / split_ - (mask_.onPoints && split_ == 1 ? 0.5 : 0))
            .max(0)
            .min(nodes_.cast<double>() - 1) +
        Eigen::Array3d(extent[0], extent[2], extent[4]);
    Vector3 point;
    image_->TransformContinuousIndexToPhysicalPoint(index.data(), point.data());
    return points_->InsertNextPoint(point.data());
  }

  vtkImageData* image_;
  Mask mask_;
  Eigen::Array3i nodes_;
  Eigen::Array3i cells_;
  int split_;
  Eigen::Array3i voxels_;
  vtkNew<vtkIdList> ids_;
  vtkNew<vtkPoints> points_;
  vtkNew<vtkCellArray> faces_;
};

}  // namespace

vtkSmartPointer<vtkPolyData> maskBoundary(vtkImageData* image) { return FaceMaker(image).make(); }

}  // namespace pm
