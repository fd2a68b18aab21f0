#include "Filters/Timeline/Fingerprint.h"

#include <vtkCompositeDataSet.h>
#include <vtkDataArray.h>
#include <vtkDataSet.h>
#include <vtkDataSetAttributes.h>
#include <vtkIdList.h>
#include <vtkNew.h>
#include <vtkStringArray.h>

#include "Filters/Common/Declaration.h"
#include "Filters/Tables/DelimitedText.h"
#include "Filters/Timeline/Digest.h"

namespace pm {
namespace {

class Hasher : public Digest {
 public:
  void addArrays(vtkDataSetAttributes* arrays) {
    for (int i = 0; i < arrays->GetNumberOfArrays(); ++i) {
      if (vtkDataArray* array = arrays->GetArray(i)) {
        add(array->GetName() != nullptr ? array->GetName() : "");
        const int kinds[] = {array->GetDataType(), arrays->IsArrayAnAttribute(i)};
        add(kinds, 2);
        for (vtkIdType tuple = 0; tuple < array->GetNumberOfTuples(); ++tuple) {
          add(array->GetTuple(tuple), array->GetNumberOfComponents());
        }
      } else if (auto* texts = vtkStringArray::SafeDownCast(arrays->GetAbstractArray(i))) {
        addNumbersIn(texts);
      }
    }
  }

  // A column of text is read only where it holds numbers.
  void addNumbersIn(vtkStringArray* texts) {
    std::vector<double> numbers;
    for (vtkIdType row = 0; row < texts->GetNumberOfValues(); ++row) {
      const std::optional<double> number = numberIn(texts->GetValue(row));
      if (!number) {
        return;
      }
      numbers.push_back(*number);
    }
    add(texts->GetName() != nullptr ? texts->GetName() : "");
    add(numbers.data(), numbers.size());
  }

  void addDataSet(vtkDataSet* data) {
    for (vtkIdType point = 0; point < data->GetNumberOfPoints(); ++point) {
      add(data->GetPoint(point), 3);
    }
    vtkNew<vtkIdList> ids;
    for (vtkIdType cell = 0; cell < data->GetNumberOfCells(); ++cell) {
      data->GetCellPoints(cell, ids);
      ids->InsertNextId(data->GetCellType(cell));
      add(ids->GetPointer(0), ids->GetNumberOfIds());
    }
    addArrays(data->GetAttributes(vtkDataObject::POINT));
    addArrays(data->GetAttributes(vtkDataObject::CELL));
  }
};

}  // namespace

std::vector<Declaration> mapped(std::vector<Declaration> declarations, const DeclarationMap& map) {
  if (map) {
    std::transform(declarations.begin(), declarations.end(), declarations.begin(), map);
  }
  return declarations;
}

std::string fingerprintOf(vtkDataObject* data, const DeclarationMap& hashedPart) {
  Hasher hasher;
  for (vtkDataSet* piece : vtkCompositeDataSet::GetDataSets(data)) {
    hasher.addDataSet(piece);
  }
  std::vector<vtkDataObject*> nodes = {data};
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    const std::vector<vtkDataObject*> blocks = blocksOf(nodes[i]);
    hasher.add(Declaration{mapped(declarationsOf(nodes[i]), hashedPart), blocks.size()}.dump());
    nodes.insert(nodes.end(), blocks.begin(), blocks.end());
  }
  return hasher.finish();
}

}  // namespace pm
