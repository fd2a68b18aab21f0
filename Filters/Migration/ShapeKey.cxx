#include "Filters/Migration/ShapeKey.h"

#include <vtkCellData.h>
#include <vtkDataArray.h>
#include <vtkIdList.h>
#include <vtkImageData.h>
#include <vtkPointData.h>
#include <vtkUnsignedCharArray.h>

#include <utility>

#include "Filters/Common/Declaration.h"
#include "Filters/Timeline/Digest.h"

namespace pm {
namespace {

// To a float. What is tiny beside `scale` may be a zero that was computed in two ways.
std::uint64_t withValue(std::uint64_t hash, double value, double scale) {
  const float rounded = std::abs(value) <= 1e-9 * scale ? 0 : static_cast<float>(value);
  std::uint32_t bits = 0;
  std::memcpy(&bits, &rounded, sizeof bits);
  return stirred(hash + bits + 1);
}

std::vector<std::uint64_t> hashesOfTuples(vtkDataSetAttributes* arrays, vtkIdType count,
                                          const std::string& names, bool readsAll) {
  std::vector<std::uint64_t> hashes(count);
  for (int i = 0; i < arrays->GetNumberOfArrays(); ++i) {
    vtkDataArray* array = arrays->GetArray(i);
    if (array == nullptr || array->GetName() == nullptr || array == arrays->GetGhostArray() ||
        (!readsAll && names.find('"' + std::string(array->GetName()) + '"') == std::string::npos)) {
      continue;
    }
    for (vtkIdType tuple = 0; tuple < count; ++tuple) {
      std::uint64_t hash = 0;
      for (int component = 0; component < array->GetNumberOfComponents(); ++component) {
        hash = withValue(hash, array->GetComponent(tuple, component), 0);
      }
      hashes[tuple] += hash;
    }
  }
  return hashes;
}

std::uint64_t sumOverShape(vtkDataSet* data, const std::string& names) {
  const bool isMask = vtkImageData::SafeDownCast(data) != nullptr;
  std::vector<std::uint64_t> points =
      hashesOfTuples(data->GetPointData(), data->GetNumberOfPoints(), names, isMask);
  const double size = data->GetLength();
  for (vtkIdType point = 0; point < data->GetNumberOfPoints(); ++point) {
    for (int axis = 0; axis < 3; ++axis) {
      points[point] = withValue(points[point], data->GetPoint(point)[axis], size);
    }
  }
  std::uint64_t sum = 0;
  if (data->GetNumberOfCells() == 0 || data->GetMaxCellSize() < 2) {
    // Bare points are numbered in their order.
    for (const std::uint64_t point : points) {
      sum = stirred(sum + point);
    }
    return sum;
  }
  const std::vector<std::uint64_t> cells =
      hashesOfTuples(data->GetCellData(), data->GetNumberOfCells(), names, isMask);
  vtkNew<vtkIdList> ids;
  for (vtkIdType cell = 0; cell < data->GetNumberOfCells(); ++cell) {
    data->GetCellPoints(cell, ids);
    std::uint64_t hash = cells[cell];
    for (const vtkIdType point : *ids) {
      hash += points[point];
    }
    sum += stirred(hash);
  }
  return sum;
}

}  // namespace

std::string shapeKeyOf(vtkDataObject* data, const DeclarationMap& hashedPart) {
  Digest digest;
  std::string names =
      R"("Velocity" "Volume" "Displacement" "Density" "YoungsModulus" "PoissonsRatio")";
  std::uint64_t sum = 0;
  for (std::vector<vtkDataObject*> open = {data}; !open.empty();) {
    vtkDataObject* node = open.back();
    open.pop_back();
    if (const std::vector<Declaration> declarations = mapped(declarationsOf(node), hashedPart);
        !declarations.empty()) {
      digest.add(Declaration{declarations, std::exchange(sum, 0)}.dump());
      names += Declaration(declarations).dump();
    }
    if (auto* leaf = vtkDataSet::SafeDownCast(node)) {
      sum += sumOverShape(leaf, names);
    }
    const std::vector<vtkDataObject*> blocks = blocksOf(node);
    open.insert(open.end(), blocks.begin(), blocks.end());
  }
  digest.add(&sum, 1);
  return digest.finish();
}

}  // namespace pm
