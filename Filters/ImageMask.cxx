#include "Filters/ImageMask.h"

#include <vtkCellArray.h>
#include <vtkCellData.h>
#include <vtkPointData.h>
#include <vtkPoints.h>

#include "Core/Numerics/Geometry.h"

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
    voxels_ = (nodes_ - (mask_.onPoints ? 0 : 1)).max(1);
    points_->SetDataTypeToDouble();
  }

  vtkSmartPointer<vtkPolyData> make() {
    for (int z = 0; z < voxels_.z(); ++z) {
      for (int y = 0; y < voxels_.y(); ++y) {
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
      boundary->SetPolys(cells_);
    } else {
      boundary->SetLines(cells_);
    }
    return boundary;
  }

 private:
  bool inside(const Eigen::Array3i& voxel) const {
    if ((voxel < 0).any() || (voxel >= voxels_).any()) {
      return false;
    }
    const vtkIdType row = voxel.y() + static_cast<vtkIdType>(voxels_.y()) * voxel.z();
    return mask_.values == nullptr ||
           std::abs(mask_.values->GetComponent(voxel.x() + voxels_.x() * row, 0)) > 0;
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
      cells_->InsertNextCell(
          {addPoint(corner), addPoint(corner + u), addPoint(corner + u + v), addPoint(corner + v)});
    } else {
      cells_->InsertNextCell({addPoint(corner), addPoint(corner + u + v)});
    }
  }

  vtkIdType addPoint(const Eigen::Array3i& corner) {
    const int* extent = image_->GetExtent();
    const Eigen::Array3d index =
        (corner.cast<double>() - (mask_.onPoints ? 0.5 : 0)).max(0).min(nodes_.cast<double>() - 1) +
        Eigen::Array3d(extent[0], extent[2], extent[4]);
    Vector3 point;
    image_->TransformContinuousIndexToPhysicalPoint(index.data(), point.data());
    return points_->InsertNextPoint(point.data());
  }

  vtkImageData* image_;
  Mask mask_;
  Eigen::Array3i nodes_;
  Eigen::Array3i voxels_;
  vtkNew<vtkPoints> points_;
  vtkNew<vtkCellArray> cells_;
};

}  // namespace

vtkSmartPointer<vtkPolyData> maskBoundary(vtkImageData* image) { return FaceMaker(image).make(); }

}  // namespace pm
