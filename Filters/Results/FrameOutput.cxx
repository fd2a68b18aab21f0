#include "Filters/Results/FrameOutput.h"

#include <vtkCellArray.h>
#include <vtkCellData.h>
#include <vtkDoubleArray.h>
#include <vtkFloatArray.h>
#include <vtkIdTypeArray.h>
#include <vtkIntArray.h>
#include <vtkPointData.h>
#include <vtkPoints.h>
#include <vtkTypeInt32Array.h>
#include <vtkUnstructuredGrid.h>

#include <algorithm>
#include <cstring>
#include <numeric>
#include <utility>

#include <vtkInformation.h>
#include <vtkInformationObjectBaseKey.h>
#include <vtkUnsignedCharArray.h>
#include "Core/Platform/HugePages.h"

namespace pm {
namespace {

template <class ArrayType>
vtkSmartPointer<ArrayType> newArray(const std::string& name, vtkIdType tuples, int components = 1) {
  auto array = vtkSmartPointer<ArrayType>::New();
  array->SetName(name.c_str());
  array->SetNumberOfComponents(components);
  if (!array->SetNumberOfValues(tuples * components)) {
    throw std::bad_alloc();
  }
  preferHugePages(array->GetPointer(0), array->GetDataSize() * array->GetDataTypeSize());
  return array;
}

// Takes over the matrix's memory. A copy would cost as much as computing the values did.
template <class Matrix>
vtkSmartPointer<vtkDoubleArray> arrayOf(const std::string& name, Matrix values,
                                        const Orientation& orientation) {
  // XX YY ZZ and XY YZ XZ each turn under a cyclic change of axes as a vector does.
  if (values.rows() > 1 && orientation.normalAxis != 2) {
    for (auto triple : Eigen::Matrix3Xd::Map(values.data(), 3, values.size() / 3).colwise()) {
      triple = orientation.vectorToWorld(triple);
    }
  }
  auto array = vtkSmartPointer<vtkDoubleArray>::New();
  array->SetName(name.c_str());
  array->SetNumberOfComponents(static_cast<int>(values.rows()));
  array->SetArray(values.data(), values.size(), 0, vtkDoubleArray::VTK_DATA_ARRAY_USER_DEFINED);
  array->SetArrayFreeFunction(Eigen::internal::aligned_free);
  new (&values) Matrix();  // Eigen has no other way to let go.
  return array;
}

void moveArrays(std::vector<Array>& arrays, const Orientation& orientation, vtkFieldData* target) {
  for (Array& array : arrays) {
    if (array.holdsIds) {
      const auto ids = newArray<vtkIntArray>(array.name, array.values.size());
      Eigen::RowVectorXi::Map(ids->GetPointer(0), array.values.size()) = array.values.cast<int>();
      target->AddArray(ids);
    } else {
      target->AddArray(arrayOf(array.name, std::move(array.values), orientation));
    }
    array.values.resize(0, 0);
  }
}

template <class Data>
vtkSmartPointer<Data> dataAt(Eigen::Matrix3Xd positions, const Orientation& orientation) {
  for (Eigen::Index i = 0; i < positions.cols() && orientation.dimension == 2; ++i) {
    positions.col(i) = orientation.pointToWorld(positions.col(i));
  }
  vtkNew<vtkPoints> points;
  points->SetData(arrayOf("Points", std::move(positions), {}));
  auto data = vtkSmartPointer<Data>::New();
  data->SetPoints(points);
  return data;
}

// Cells of `size` points each, from `ids`; if that is null, from the points in order.
vtkSmartPointer<vtkCellArray> cellsOf(vtkIdType count, int size, const int* ids = nullptr) {
  const auto connectivity = newArray<vtkTypeInt32Array>("", count * size);
  if (ids != nullptr) {
    std::copy_n(ids, count * size, connectivity->GetPointer(0));
  } else {
    std::iota(connectivity->GetPointer(0), connectivity->GetPointer(0) + count * size, 0);
  }
  const auto offsets = newArray<vtkTypeInt32Array>("", count + 1);
  std::generate_n(offsets->GetPointer(0), count + 1,
                  [&, end = -size]() mutable { return end += size; });
  auto cells = vtkSmartPointer<vtkCellArray>::New();
  cells->SetData(offsets, connectivity);
  return cells;
}

// Another frame's cells if they are the same; or else new ones, whose size is added to `bytes`.
vtkSmartPointer<vtkCellArray> sharedCellsOf(vtkIdType count, int size, const int* ids,
                                            vtkCellArray* others, std::size_t& bytes) {
  if (others != nullptr && count > 0 && others->GetNumberOfCells() == count &&
      (ids == nullptr ||
       std::equal(ids, ids + count * size,
                  static_cast<int*>(others->GetConnectivityArray()->GetVoidPointer(0))))) {
    return others;
  }
  auto cells = cellsOf(count, size, ids);
  bytes += 1024 * cells->GetActualMemorySize();
  return cells;
}

// Masses, radii and ids seldom change. Returns the bytes of the arrays that are now the other's.
std::size_t shareEqualArrays(vtkFieldData* own, vtkFieldData* other) {
  std::size_t bytes = 0;
  for (int i = 0; i < own->GetNumberOfArrays(); ++i) {
    vtkDataArray* array = own->GetArray(i);
    vtkDataArray* earlier = other->GetArray(array->GetName());
    const auto size = static_cast<std::size_t>(array->GetDataSize()) * array->GetDataTypeSize();
    if (earlier != nullptr && size > 0 && earlier->GetDataSize() == array->GetDataSize() &&
        std::memcmp(array->GetVoidPointer(0), earlier->GetVoidPointer(0), size) == 0) {
      bytes += 1024 * earlier->GetActualMemorySize();
      own->AddArray(earlier);
    }
  }
  return bytes;
}

vtkSmartPointer<vtkIntArray> integersOf(const char* name, const std::vector<int>& values) {
  auto array = newArray<vtkIntArray>(name, static_cast<vtkIdType>(values.size()));
  std::copy(values.begin(), values.end(), array->GetPointer(0));
  return array;
}

vtkSmartPointer<vtkPointSet> meshOf(Frame& frame, const Orientation& orientation) {
  auto mesh = dataAt<vtkUnstructuredGrid>(std::move(frame.positions), orientation);
  mesh->SetCells(
      orientation.dimension == 2 ? VTK_QUADRATIC_TRIANGLE : VTK_QUADRATIC_TETRA,
      cellsOf(frame.cells.cols(), static_cast<int>(frame.cells.rows()), frame.cells.data()));
  mesh->GetPointData()->AddArray(integersOf("BodyId", frame.bodies));
  moveArrays(frame.particleArrays, orientation, mesh->GetPointData());
  // ParaView then shows a slip surface by itself.
  mesh->GetPointData()->SetActiveScalars("Slip");
  return mesh;
}

vtkSmartPointer<vtkPolyData> particlesOf(Frame& frame, const Orientation& orientation) {
  const vtkIdType count = frame.positions.cols();
  auto particles = dataAt<vtkPolyData>(std::move(frame.positions), orientation);
  const auto ids = newArray<vtkIdTypeArray>("ParticleId", count);
  std::iota(ids->GetPointer(0), ids->GetPointer(0) + count, 0);
  std::copy(frame.ids.begin(), frame.ids.end(), ids->GetPointer(0));
  particles->GetPointData()->AddArray(ids);
  particles->GetPointData()->AddArray(integersOf("BodyId", frame.bodies));
  moveArrays(frame.particleArrays, orientation, particles->GetPointData());
  return particles;
}

vtkSmartPointer<vtkPolyData> placedWalls(const Frame& frame, const Model& model,
                                         const Orientation& orientation, vtkIdType count) {
  Eigen::Matrix3Xd corners = largeMatrix<Eigen::Matrix3Xd>(3, count * model.dimension);
  Eigen::Index next = 0;
  for (std::size_t wall = 0; wall < model.walls.size(); ++wall) {
    for (const Facet& facet : model.walls[wall].facets) {
      for (int corner = 0; corner < model.dimension; ++corner) {
        corners.col(next++) = frame.wallPoses[wall] * facet[corner];
      }
    }
  }
  return dataAt<vtkPolyData>(std::move(corners), orientation);
}

// A fine wall can be far larger than the particles, so frames share what stays the same of it.
void addWalls(Frame& frame, const Model& model, const Orientation& orientation,
              const FrameOutput* other, FrameOutput& output) {
  std::vector<int> ids;
  for (std::size_t wall = 0; wall < model.walls.size(); ++wall) {
    ids.resize(ids.size() + model.walls[wall].facets.size(), static_cast<int>(wall));
  }
  const auto count = static_cast<vtkIdType>(ids.size());
  output.wallPoses = frame.wallPoses;
  output.wallsExist = frame.wallsExist;
  const bool standStill =
      other != nullptr &&
      std::equal(frame.wallPoses.begin(), frame.wallPoses.end(), other->wallPoses.begin(),
                 [](const auto& a, const auto& b) { return a.matrix() == b.matrix(); });
  vtkSmartPointer<vtkPolyData>& walls = output.walls;
  walls = standStill ? vtkSmartPointer<vtkPolyData>::New()
                     : placedWalls(frame, model, orientation, count);
  if (count > 0) {
    if (other == nullptr) {
      if (model.dimension == 2) {
        walls->SetLines(cellsOf(count, 2));
      } else {
        walls->SetPolys(cellsOf(count, 3));
      }
      walls->GetCellData()->AddArray(integersOf("WallId", ids));
    }
    std::vector<Array> arrays(1, {"WallForce", {}});
    arrays[0].values = largeMatrix(3, count);
    for (vtkIdType cell = 0; cell < count; ++cell) {
      arrays[0].values.col(cell) = frame.wallForces[ids[cell]];
    }
    moveArrays(arrays, orientation, walls->GetCellData());
    moveArrays(frame.facetArrays, orientation, walls->GetCellData());
  }
  output.bytes += 1024 * walls->GetActualMemorySize();
  if (other != nullptr) {
    const auto own = std::exchange(walls, vtkSmartPointer<vtkPolyData>::New());
    walls->ShallowCopy(other->walls);
    walls->SetPoints((standStill ? other->walls : own)->GetPoints());
    for (int i = 0; i < own->GetCellData()->GetNumberOfArrays(); ++i) {
      walls->GetCellData()->AddArray(own->GetCellData()->GetArray(i));
    }
  }
}

// Its first `count` tuples, in its own memory.
vtkSmartPointer<vtkDataArray> startOf(vtkDataArray* whole, vtkIdType count) {
  static auto* const keeper =
      vtkInformationObjectBaseKey::MakeKey("WHOLE_ARRAY", "ParticleMechanics");
  auto start = vtk::TakeSmartPointer(whole->NewInstance());
  start->SetName(whole->GetName());
  start->SetNumberOfComponents(whole->GetNumberOfComponents());
  start->SetVoidArray(whole->GetVoidPointer(0), count * whole->GetNumberOfComponents(), 1);
  start->GetInformation()->Set(keeper, whole);
  return start;
}

// Lines need the ends that other ranks own, and mark them. Particles shows each point once.
vtkSmartPointer<vtkPointSet> withoutGhosts(vtkPointSet* all, int ghostCount) {
  const vtkIdType count = all->GetNumberOfPoints() - ghostCount;
  auto own = vtkSmartPointer<vtkPolyData>::New();
  own->ShallowCopy(all);
  vtkNew<vtkPoints> points;
  points->SetData(startOf(all->GetPoints()->GetData(), count));
  own->SetPoints(points);
  for (int i = 0; i < all->GetPointData()->GetNumberOfArrays(); ++i) {
    own->GetPointData()->AddArray(startOf(all->GetPointData()->GetArray(i), count));
  }
  const auto marks =
      newArray<vtkUnsignedCharArray>(vtkDataSetAttributes::GhostArrayName(), count + ghostCount);
  std::fill_n(std::fill_n(marks->GetPointer(0), count, 0), ghostCount,
              vtkDataSetAttributes::DUPLICATEPOINT);
  all->GetPointData()->AddArray(marks);
  return own;
}

// The lines share the particles' points and arrays, which `bytes` has counted already.
vtkSmartPointer<vtkPolyData> linesOf(const std::vector<std::array<int, 2>>& ends,
                                     std::vector<Array>& arrays, vtkPointSet* particles,
                                     vtkPolyData* other, const Ranks& ranks, std::size_t& bytes) {
  auto lines = vtkSmartPointer<vtkPolyData>::New();
  if (ranks.any(!ends.empty())) {
    lines->SetLines(sharedCellsOf(static_cast<vtkIdType>(ends.size()), 2,
                                  reinterpret_cast<const int*>(ends.data()),
                                  other != nullptr ? other->GetLines() : nullptr, bytes));
    moveArrays(arrays, {}, lines->GetCellData());
    bytes += 1024 * lines->GetCellData()->GetActualMemorySize();
    lines->SetPoints(particles->GetPoints());
    lines->GetPointData()->ShallowCopy(particles->GetPointData());
  }
  return lines;
}

// Each rank's arrays have names of their own, so that all are there once the pieces are joined.
void addStateTables(const Frame& frame, const Ranks& ranks, vtkFieldData* fields) {
  for (const StateTable& table : frame.stateTables) {
    const std::string name = table.name + (ranks.areSeveral() ? std::to_string(ranks.rank()) : "");
    const auto add = [&](const auto& array, const auto& matrix) {
      std::copy_n(matrix.data(), matrix.size(), array->GetPointer(0));
      fields->AddArray(array);
    };
    add(newArray<vtkFloatArray>(name, table.values.cols(), static_cast<int>(table.values.rows())),
        table.values);
    add(newArray<vtkIntArray>(name + "Ids", table.ids.cols(), static_cast<int>(table.ids.rows())),
        table.ids);
  }
}

// What Particle Density needs to know, also of particles that were saved.
std::vector<Array> gridFacts(const Frame& frame, const Model& model,
                             const Orientation& orientation) {
  std::vector<Array> facts = frame.facts;
  facts.push_back({"Gravity", orientation.vectorToWorld(model.gravity)});
  if (frame.kernel.width > 0) {
    facts.push_back({"CellSize", single(frame.kernel.cellSize)});
    facts.push_back({"KernelWidth", single(frame.kernel.width), true});
  }
  if (model.isAxisymmetric()) {
    facts.push_back({"Axisymmetric", single(1), true});
  }
  if (frame.domain) {
    Eigen::Matrix<double, 2, 3> bounds;
    bounds << orientation.pointToWorld(frame.domain->bounds.min()).transpose(),
        orientation.pointToWorld(frame.domain->bounds.max()).transpose();
    const Vector3 flags = Eigen::Array<bool, 3, 1>(model.domain->isPeriodic.data()).cast<double>();
    facts.push_back({"DomainBounds", bounds.reshaped(1, 6)});
    facts.push_back(
        {"DomainStrainRate", orientation.vectorToWorld(frame.domain->strainRate).transpose()});
    facts.push_back({"Periodic", orientation.vectorToWorld(flags).transpose(), true});
  }
  if (model.dimension == 2) {
    facts.push_back({"NormalAxis", single(orientation.normalAxis), true});
    facts.push_back({"Thickness", Eigen::MatrixXd(1, model.bodies.size())});
    std::transform(model.bodies.begin(), model.bodies.end(), facts.back().values.data(),
                   [](const Body& body) { return body.thickness; });
  }
  return facts;
}

std::size_t steadyBytesOf(const FrameOutput& output, bool areGrains) {
  std::vector<const char*> names = {"ParticleId", "BodyId", "Mass", "Radius"};
  if (areGrains) {
    names.insert(names.end(), {"Volume", "Strain"});
  }
  std::size_t kibibytes =
      output.bonds->GetNumberOfLines() > 0 ? output.bonds->GetLines()->GetActualMemorySize() : 0;
  for (const char* name : names) {
    vtkDataArray* array = output.particles->GetPointData()->GetArray(name);
    kibibytes += array != nullptr ? array->GetActualMemorySize() : 0;
  }
  return 1024 * kibibytes;
}

}  // namespace

FrameOutput outputOf(Frame frame, const Model& model, const Orientation& orientation,
                     const Ranks& ranks, const FrameOutput* other) {
  FrameOutput output;
  output.failure = frame.failure;
  vtkSmartPointer<vtkPolyData> particles;
  if (frame.cells.size() > 0) {
    output.particles = meshOf(frame, orientation);
  } else {
    output.particles = particles = particlesOf(frame, orientation);
  }
  std::vector<Array> facts = gridFacts(frame, model, orientation);
  moveArrays(facts, {}, output.particles->GetFieldData());
  vtkNew<vtkFieldData> state;
  addStateTables(frame, ranks, state);
  output.bytes = 1024 * (output.particles->GetActualMemorySize() + state->GetActualMemorySize());
  if (other != nullptr) {
    output.bytes -=
        shareEqualArrays(output.particles->GetPointData(), other->particles->GetPointData());
  }
  if (particles != nullptr) {
    auto* earlier = other != nullptr ? vtkPolyData::SafeDownCast(other->particles) : nullptr;
    particles->SetVerts(sharedCellsOf(particles->GetNumberOfPoints() - frame.ghostCount, 1, nullptr,
                                      earlier != nullptr ? earlier->GetVerts() : nullptr,
                                      output.bytes));
  }
  output.walls = vtkSmartPointer<vtkPolyData>::New();
  if (ranks.isFirst()) {
    addWalls(frame, model, orientation, other, output);
  }
  const vtkSmartPointer<vtkPointSet>& ends = output.ends = output.particles;
  if (ranks.any(!frame.outerContacts.empty())) {
    for (OuterContact& contact : frame.outerContacts) {
      contact.end = orientation.pointToWorld(contact.end);
    }
    output.bytes += frame.outerContacts.size() * sizeof(OuterContact);
    output.outerContacts = std::move(frame.outerContacts);
  }
  if (ranks.any(frame.ghostCount > 0)) {
    output.particles = withoutGhosts(ends, frame.ghostCount);
  }
  output.bonds = linesOf(frame.bonds, frame.bondArrays, ends,
                         other != nullptr ? other->bonds : nullptr, ranks, output.bytes);
  output.contacts =
      linesOf(frame.contacts, frame.contactArrays, ends, nullptr, ranks, output.bytes);
  if (other == nullptr) {
    output.steadyBytes = steadyBytesOf(
        output, particles != nullptr && frame.bonds.empty() && frame.kernel.width == 0);
  }
  for (int i = 0; i < state->GetNumberOfArrays(); ++i) {
    for (vtkFieldData* fields : {output.particles->GetFieldData(), output.bonds->GetFieldData(),
                                 output.contacts->GetFieldData()}) {
      fields->AddArray(state->GetAbstractArray(i));
    }
  }
  return output;
}

vtkSmartPointer<vtkDataArray> arrayOf(const Array& array) {
  return arrayOf(array.name, array.values, {});
}

vtkSmartPointer<vtkTable> tableOf(const std::vector<Array>& arrays, Eigen::Index rows,
                                  const Orientation& orientation, Eigen::Index first) {
  auto table = vtkSmartPointer<vtkTable>::New();
  for (const Array& array : arrays) {
    table->AddColumn(
        arrayOf(array.name, Eigen::MatrixXd(array.values.middleCols(first, rows)), orientation));
  }
  return table;
}

}  // namespace pm
