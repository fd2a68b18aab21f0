#include "Filters/Parallel/Gathering.h"

#include <utility>

#include <vtkAppendFilter.h>
#include <vtkAppendPolyData.h>
#include <vtkCellData.h>
#include <vtkCharArray.h>
#include <vtkCommunicator.h>
#include <vtkCompositeDataSetRange.h>
#include <vtkDataObjectTreeRange.h>
#include <vtkImageAppend.h>
#include <vtkImageData.h>
#include <vtkMatrix3x3.h>
#include <vtkMultiBlockDataSet.h>
#include <vtkMultiPieceDataSet.h>
#include <vtkPointData.h>
#include <vtkPolyData.h>
#include <vtkTable.h>
#include <vtkUnstructuredGrid.h>

#include "Filters/Common/Declaration.h"

// NOLINTBEGIN(misc-no-recursion): composites nest.
namespace pm {
namespace {

using DataPointer = vtkSmartPointer<vtkDataObject>;

// VTK's serialisation has no direction, and six digits of the rest.
struct ImagePlacement {
  std::array<int, 6> extent;
  std::array<double, 3> origin;
  std::array<double, 3> spacing;
  std::array<double, 9> direction;

  static ImagePlacement of(vtkImageData* image) {
    ImagePlacement placement{};
    image->GetExtent(placement.extent.data());
    image->GetOrigin(placement.origin.data());
    image->GetSpacing(placement.spacing.data());
    vtkMatrix3x3::DeepCopy(placement.direction.data(), image->GetDirectionMatrix());
    return placement;
  }

  void place(vtkImageData* image) const {
    image->SetOrigin(origin.data());
    image->SetSpacing(spacing.data());
    image->SetDirectionMatrix(direction.data());
  }
};

// One rank's data, in VTK's own serialisation but for the nesting, whose field data that would
// lose.
struct PackedData {
  enum Kind { Nothing, Leaf, Partitions, SetUpPartitions, Blocks } kind = Nothing;
  std::vector<char> bytes;  // Of a composite, an empty data set with its field data.
  std::vector<PackedData> children;
  std::vector<ImagePlacement> placement = {};  // Of an image.
};

void packInto(Buffer& buffer, vtkDataObject* data) {
  if (data == nullptr) {
    buffer.put(PackedData::Nothing);
    return;
  }
  auto* composite = vtkCompositeDataSet::SafeDownCast(data);
  buffer.put(composite == nullptr           ? PackedData::Leaf
             : !arePiecesOfOne(data)        ? PackedData::Blocks
             : blocksHaveDeclarations(data) ? PackedData::SetUpPartitions
                                            : PackedData::Partitions);
  vtkNew<vtkPolyData> fields;
  fields->GetFieldData()->ShallowCopy(data->GetFieldData());
  vtkNew<vtkCharArray> bytes;
  vtkCommunicator::MarshalDataObject(composite == nullptr ? data : fields, bytes);
  buffer.putList(std::vector(bytes->Begin(), bytes->End()));
  auto* image = vtkImageData::SafeDownCast(data);
  buffer.putList(image != nullptr ? std::vector{ImagePlacement::of(image)}
                                  : std::vector<ImagePlacement>());
  std::vector<vtkDataObject*> children;
  if (auto* tree = vtkDataObjectTree::SafeDownCast(data)) {
    for (vtkDataObject* child : vtk::Range(tree, vtk::DataObjectTreeOptions::None)) {
      children.push_back(child);
    }
  } else if (composite != nullptr) {
    for (vtkDataObject* child : vtk::Range(composite, vtk::CompositeDataSetOptions::None)) {
      children.push_back(child);
    }
  }
  buffer.put(children.size());
  for (vtkDataObject* child : children) {
    packInto(buffer, child);
  }
}

PackedData packedIn(Buffer& buffer) {
  PackedData packed{buffer.take<PackedData::Kind>(), {}, {}};
  if (packed.kind != PackedData::Nothing) {
    packed.bytes = buffer.takeList<char>();
    packed.placement = buffer.takeList<ImagePlacement>();
    packed.children.resize(buffer.takeCount<PackedData::Kind>());
    std::generate(packed.children.begin(), packed.children.end(), [&] { return packedIn(buffer); });
  }
  return packed;
}

DataPointer unpacked(const PackedData& packed) {
  vtkNew<vtkCharArray> bytes;
  bytes->SetArray(const_cast<char*>(packed.bytes.data()),
                  static_cast<vtkIdType>(packed.bytes.size()), 1);
  DataPointer data = vtkCommunicator::UnMarshalDataObject(bytes);
  if (auto* image = vtkImageData::SafeDownCast(data);
      image != nullptr && !packed.placement.empty()) {
    ImagePlacement placement = packed.placement.front();
    image->SetExtent(placement.extent.data());
    placement.place(image);
  }
  return data;
}

DataPointer inOrderOfIds(vtkPolyData* particles, vtkDataArray* ids) {
  std::vector<std::pair<double, vtkIdType>> order(particles->GetNumberOfPoints());
  for (vtkIdType point = 0; point < particles->GetNumberOfPoints(); ++point) {
    order[point] = {ids->GetComponent(point, 0), point};
  }
  std::sort(order.begin(), order.end());
  auto whole = vtkSmartPointer<vtkPolyData>::New();
  whole->ShallowCopy(particles);
  whole->SetPoints(vtk::TakeSmartPointer(vtkPoints::New(particles->GetPoints()->GetDataType())));
  whole->GetPointData()->Initialize();
  whole->GetPointData()->CopyFieldOff(vtkDataSetAttributes::GhostArrayName());
  whole->GetPointData()->CopyAllocate(particles->GetPointData());
  std::vector<vtkIdType> places(order.size());
  for (std::size_t i = 0; i < order.size(); ++i) {
    const auto [id, point] = order[i];
    if (i == 0 || id != order[i - 1].first) {
      whole->GetPointData()->CopyData(
          particles->GetPointData(), point,
          whole->GetPoints()->InsertNextPoint(particles->GetPoint(point)));
    }
    places[point] = whole->GetNumberOfPoints() - 1;
  }
  for (vtkCellArray* cells : {whole->GetVerts(), whole->GetLines()}) {
    vtkDataArray* ends = cells->GetConnectivityArray();
    for (vtkIdType i = 0; i < ends->GetNumberOfTuples(); ++i) {
      ends->SetComponent(
          i, 0, static_cast<double>(places[static_cast<std::size_t>(ends->GetComponent(i, 0))]));
    }
  }
  return whole;
}

template <class Append>
auto appended(Append* append, const std::vector<DataPointer>& pieces) {
  for (const DataPointer& piece : pieces) {
    append->AddInputDataObject(piece);
  }
  append->Update();
  // Of arrays with one name, the first piece's stays.
  vtkFieldData* fields = pieces.front()->GetFieldData();
  for (const DataPointer& piece : pieces) {
    for (int i = 0; i < piece->GetFieldData()->GetNumberOfArrays(); ++i) {
      vtkAbstractArray* array = piece->GetFieldData()->GetAbstractArray(i);
      if (array->GetName() != nullptr && fields->HasArray(array->GetName()) == 0) {
        fields->AddArray(array);
      }
    }
  }
  append->GetOutput()->SetFieldData(fields);
  return vtk::MakeSmartPointer(append->GetOutput());
}

DataPointer joinedPieces(const std::vector<DataPointer>& pieces) {
  if (auto* table = vtkTable::SafeDownCast(pieces.front())) {
    for (auto piece = pieces.begin() + 1; piece != pieces.end(); ++piece) {
      auto* more = vtkTable::SafeDownCast(*piece);
      for (vtkIdType row = 0; row < more->GetNumberOfRows(); ++row) {
        table->InsertNextRow(more->GetRow(row));
      }
    }
    return table;
  }
  if (vtkImageData::SafeDownCast(pieces.front()) != nullptr) {
    vtkNew<vtkImageAppend> append;
    append->PreserveExtentsOn();
    const auto whole = appended(append.Get(), pieces);
    ImagePlacement::of(vtkImageData::SafeDownCast(pieces.front())).place(whole);
    return whole;
  }
  if (vtkPolyData::SafeDownCast(pieces.front()) != nullptr) {
    const auto whole = appended(vtkNew<vtkAppendPolyData>().Get(), pieces);
    if (whole->HasAnyGhostCells()) {
      whole->RemoveGhostCells();
    }
    vtkDataArray* ids = whole->GetPointData()->GetArray("ParticleId");
    return ids != nullptr && whole->GetNumberOfPolys() + whole->GetNumberOfStrips() == 0
               ? inOrderOfIds(whole, ids)
               : DataPointer(whole);
  }
  vtkNew<vtkAppendFilter> append;
  if (vtkPointSet::SafeDownCast(pieces.front()) == nullptr) {
    append->SetOutputPointsPrecision(vtkAlgorithm::DOUBLE_PRECISION);
  }
  append->SetMergePoints(vtkDataSet::SafeDownCast(pieces.front())->GetMaxCellSize() > 1 ? 1 : 0);
  const auto whole = appended(append.Get(), pieces);
  if (whole->HasAnyGhostCells()) {
    whole->RemoveGhostCells();
  }
  return whole;
}

DataPointer joinedLeaves(const std::vector<const PackedData*>& parts) {
  std::vector<DataPointer> pieces;
  for (const PackedData* part : parts) {
    // A source that knows nothing of pieces may give its whole on each rank.
    if (part != parts.front() && part->bytes == parts.front()->bytes) {
      continue;
    }
    if (const DataPointer piece = unpacked(*part);
        piece != nullptr && piece->GetNumberOfElements(vtkDataObject::POINT) +
                                    piece->GetNumberOfElements(vtkDataObject::ROW) >
                                0) {
      pieces.push_back(piece);
    }
  }
  return pieces.empty()       ? unpacked(*parts.front())
         : pieces.size() == 1 ? pieces.front()
                              : joinedPieces(pieces);
}

DataPointer joinedParts(std::vector<const PackedData*> parts) {
  const auto isSmaller = [](const PackedData* a, const PackedData* b) {
    return std::pair(a->kind, a->children.size()) < std::pair(b->kind, b->children.size());
  };
  const PackedData* fullest = *std::max_element(parts.begin(), parts.end(), isSmaller);
  parts.erase(std::remove_if(parts.begin(), parts.end(),
                             [&](auto* part) { return part->kind != fullest->kind; }),
              parts.end());
  if (fullest->kind == PackedData::Nothing || fullest->kind == PackedData::Leaf) {
    return fullest->kind == PackedData::Leaf ? joinedLeaves(parts) : nullptr;
  }
  std::vector<std::vector<const PackedData*>> blocks;
  for (const PackedData* part : parts) {
    const std::size_t first = fullest->kind == PackedData::Blocks ? 0 : blocks.size();
    blocks.resize(std::max(blocks.size(), first + part->children.size()));
    for (std::size_t i = 0; i < part->children.size(); ++i) {
      blocks[first + i].push_back(&part->children[i]);
    }
  }
  vtkNew<vtkMultiBlockDataSet> ofBlocks;
  vtkNew<vtkMultiPieceDataSet> ofPieces;
  for (const std::vector<const PackedData*>& block : blocks) {
    if (fullest->kind == PackedData::Blocks) {
      ofBlocks->SetBlock(ofBlocks->GetNumberOfBlocks(), joinedParts(block));
    } else {
      ofPieces->SetPiece(ofPieces->GetNumberOfPieces(), joinedParts(block));
    }
  }
  const DataPointer whole =
      fullest->kind == PackedData::Blocks ? DataPointer(ofBlocks) : DataPointer(ofPieces);
  whole->SetFieldData(unpacked(*fullest)->GetFieldData());
  return whole;
}

}  // namespace

vtkSmartPointer<vtkDataObject> wholeOf(vtkDataObject* piece, const Ranks& ranks,
                                       GatherOn receivers) {
  if (!ranks.areSeveral()) {
    return piece;
  }
  Mailbox mailbox;
  packInto(mailbox[0], piece);
  if (receivers == GatherOn::AllRanks) {
    mailbox[0].bytes = ranks.gather(std::move(mailbox[0].bytes));
  } else {
    mailbox = ranks.exchange(std::move(mailbox));
  }
  std::vector<PackedData> packed;
  for (auto& [rank, buffer] : std::exchange(mailbox, {})) {
    while (buffer.hasMore()) {
      packed.push_back(packedIn(buffer));
    }
  }
  std::vector<const PackedData*> parts(packed.size());
  std::transform(packed.begin(), packed.end(), parts.begin(),
                 [](const PackedData& part) { return &part; });
  if (parts.empty()) {
    return nullptr;
  }
  const DataPointer whole = joinedParts(parts);
  return whole != nullptr ? whole : DataPointer(vtkSmartPointer<vtkPolyData>::New());
}

}  // namespace pm
// NOLINTEND(misc-no-recursion)
