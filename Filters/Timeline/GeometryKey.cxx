#include "Filters/Timeline/GeometryKey.h"

#include <vtkCellData.h>
#include <vtkCompositeDataSet.h>
#include <vtkImageData.h>
#include <vtkPointData.h>

#include <cmath>
#include <cstring>
#include <utility>

#include "Filters/Common/Declaration.h"
#include "Filters/Geometry/ImageMask.h"
#include "Filters/Geometry/SeedGeometry.h"
#include "Filters/Geometry/VisibleCells.h"
#include "Filters/Timeline/Digest.h"

namespace pm {
namespace {

// A source computes a zero on a seam in two ways, which differ by its last digit.
std::uint64_t withExactValue(std::uint64_t hash, double value, double scale) {
  const double exact = std::abs(value) <= 1e-14 * scale ? 0 : value;
  std::uint64_t bits = 0;
  std::memcpy(&bits, &exact, sizeof bits);
  return stirred(stirred(hash + 1) ^ bits);
}

std::uint64_t withText(std::uint64_t hash, const std::string& words) {
  for (const unsigned char letter : words) {
    hash = stirred(hash + letter + 1);
  }
  return hash;
}

class ModelHasher {
 public:
  explicit ModelHasher(std::set<std::string> arraysRead) : arraysRead_(std::move(arraysRead)) {}

  // A sum over the cells, which no cut changes. Bare points are numbered in their order.
  std::uint64_t of(vtkDataSet* data) const {
    std::vector<std::uint64_t> points = ofTuples(data->GetPointData(), data->GetNumberOfPoints());
    const double size = data->GetLength();
    for (vtkIdType point = 0; point < data->GetNumberOfPoints(); ++point) {
      for (int axis = 0; axis < 3; ++axis) {
        points[point] = withExactValue(points[point], data->GetPoint(point)[axis], size);
      }
    }
    std::uint64_t sum = 0;
    if (isBarePoints(data)) {
      for (const std::uint64_t point : points) {
        sum = stirred(sum + point);
      }
      return sum;
    }
    const std::vector<std::uint64_t> cells =
        ofTuples(data->GetCellData(), data->GetNumberOfCells());
    vtkNew<vtkIdList> ids;
    for (vtkIdType cell = 0; cell < data->GetNumberOfCells(); ++cell) {
      data->GetCellPoints(cell, ids);
      // Joining pieces makes hexahedra of voxels, or quadrilaterals of pixels.
      const int type = data->GetCellType(cell);
      for (vtkIdType i = 2; (type == VTK_VOXEL || type == VTK_PIXEL) && i < ids->GetNumberOfIds();
           i += 4) {
        std::swap(ids->begin()[i], ids->begin()[i + 1]);
      }
      std::uint64_t hash = cells[cell] + (type == VTK_VOXEL   ? VTK_HEXAHEDRON
                                          : type == VTK_PIXEL ? VTK_QUAD
                                                              : type);
      for (const vtkIdType point : *ids) {
        hash = stirred(hash) + points[point];
      }
      sum += stirred(hash);
    }
    return sum;
  }

  bool readsAll = false;

 private:
  std::vector<std::uint64_t> ofTuples(vtkDataSetAttributes* arrays, vtkIdType count) const {
    std::vector<std::uint64_t> hashes(count);
    for (int i = 0; i < arrays->GetNumberOfArrays(); ++i) {
      vtkAbstractArray* array = arrays->GetAbstractArray(i);
      const std::string name = array->GetName() != nullptr ? array->GetName() : "";
      if (array == arrays->GetGhostArray() ||
          (!readsAll && arraysRead_.count(name) == 0 && array != arrays->GetRationalWeights())) {
        continue;
      }
      auto* numbers = vtkDataArray::SafeDownCast(array);
      // Whole numbers are labels, which a region does not interpolate.
      const bool isReal = array->GetDataType() == VTK_FLOAT || array->GetDataType() == VTK_DOUBLE;
      const std::uint64_t start = withText(isReal ? 1 : 0, name);
      const double scale = numbers != nullptr && count > 0 ? numbers->GetFiniteRange(-1)[1] : 0;
      for (vtkIdType tuple = 0; tuple < count; ++tuple) {
        std::uint64_t hash = start;
        for (int component = 0; component < array->GetNumberOfComponents(); ++component) {
          hash = numbers != nullptr ? withExactValue(hash, numbers->GetComponent(tuple, component),
                                                     std::abs(scale))
                                    : withText(hash, array->GetVariantValue(tuple).ToString());
        }
        hashes[tuple] += hash;
      }
    }
    return hashes;
  }

  std::set<std::string> arraysRead_;
};

}  // namespace

std::string geometryKeyOf(vtkDataObject* data, const std::set<std::string>& arraysRead,
                          const DeclarationMap& hashedPart) {
  Digest digest;
  ModelHasher hasher(arraysRead);
  std::uint64_t sum = 0;
  for (std::vector<vtkDataObject*> open = {data}; !open.empty();) {
    vtkDataObject* node = open.back();
    open.pop_back();
    if (const std::vector<Declaration> declarations = declarationsOf(node); !declarations.empty()) {
      digest.add(Declaration{mapped(declarations, hashedPart), std::exchange(sum, 0)}.dump());
      hasher.readsAll = declares(declarations.back(), "Start");
    }
    // The blocks of AMR are no tree.
    const std::vector<vtkDataObject*> blocks = blocksOf(node);
    std::uint64_t own = 0;
    for (vtkDataSet* leaf : vtkCompositeDataSet::GetDataSets(blocks.empty() ? node : nullptr)) {
      auto* image = vtkImageData::SafeDownCast(leaf);
      own +=
          hasher.of(visiblePartOf(leaf)) + (image != nullptr ? hasher.of(maskBoundary(image)) : 0);
    }
    sum += own;
    // Separate blocks are another model than the same shells in one.
    if (blocks.size() > 1 && !arePiecesOfOne(node)) {
      sum += stirred(blocks.size());
    }
    open.insert(open.end(), blocks.begin(), blocks.end());
  }
  digest.add(&sum, 1);
  return digest.finish();
}

}  // namespace pm
