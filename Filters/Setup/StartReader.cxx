#include "Filters/Setup/StartReader.h"

#include <vtkCellData.h>
#include <vtkIdList.h>
#include <vtkPointData.h>
#include <vtkUnsignedCharArray.h>

#include "Core/Model/Error.h"
#include "Filters/Geometry/SeedGeometry.h"

namespace pm {
namespace {

Eigen::MatrixXd tuplesOf(vtkDataArray* array) {
  Eigen::MatrixXd values(array->GetNumberOfComponents(), array->GetNumberOfTuples());
  for (vtkIdType i = 0; i < values.cols(); ++i) {
    array->GetTuple(i, values.col(i).data());
  }
  return values;
}

int idFrom(double id) { return id >= 0 && id < 1e9 ? static_cast<int>(id) : -1; }

std::vector<int> idsNamed(const char* name, vtkDataSet* data) {
  vtkDataArray* array = data->GetPointData()->GetArray(name);
  if (array == nullptr || array->GetNumberOfComponents() != 1) {
    throw Error("Particle Start: The point array ", name, " is missing. Apply it to the Particles ",
                "or Bonds of DEM Solver or MPM Solver, with all their arrays.");
  }
  const Eigen::MatrixXd values = tuplesOf(array);
  std::vector<int> ids(values.size());
  std::transform(values.data(), values.data() + values.size(), ids.begin(), idFrom);
  return ids;
}

void addBonds(vtkDataSet* data, Frame& frame) {
  vtkDataArray* damage = data->GetCellData()->GetArray("BondDamage");
  std::vector<double> damages;
  vtkNew<vtkIdList> ends;
  for (vtkIdType cell = 0; cell < data->GetNumberOfCells(); ++cell) {
    data->GetCellPoints(cell, ends);
    if (ends->GetNumberOfIds() == 2) {
      frame.bonds.push_back({static_cast<int>(ends->GetId(0)), static_cast<int>(ends->GetId(1))});
      damages.push_back(damage != nullptr ? damage->GetComponent(cell, 0) : 0);
    }
  }
  frame.bondArrays.push_back(
      {"BondDamage",
       Eigen::RowVectorXd::Map(damages.data(), static_cast<Eigen::Index>(damages.size()))});
}

// A table is two field arrays, such as ContactLoads and ContactLoadsIds; see FrameOutput.
void addStateTables(vtkFieldData* fields, Frame& frame) {
  for (int i = 0; i < fields->GetNumberOfArrays(); ++i) {
    vtkDataArray* values = fields->GetArray(i);
    const std::string name =
        values != nullptr && values->GetName() != nullptr ? values->GetName() : "";
    if (auto* ids = fields->GetArray((name + "Ids").c_str()); ids != nullptr && !name.empty()) {
      frame.stateTables.push_back({name.substr(0, name.find_first_of("0123456789")),
                                   tuplesOf(ids).unaryExpr(&idFrom),
                                   tuplesOf(values).cast<float>()});
    }
  }
}

void addDomain(vtkFieldData* fields, const Orientation& orientation, Frame& frame) {
  vtkDataArray* bounds = fields->GetArray("DomainBounds");
  vtkDataArray* rates = fields->GetArray("DomainStrainRate");
  if (bounds == nullptr) {
    return;
  }
  const Eigen::MatrixXd ends = tuplesOf(bounds);
  const Eigen::MatrixXd rate = rates != nullptr ? tuplesOf(rates) : Eigen::MatrixXd();
  if (ends.size() < 6 || rate.size() < 3 || !ends.allFinite() || !rate.allFinite()) {
    throw Error(
        "Particle Start: The field array DomainBounds or DomainStrainRate is damaged. Give ",
        "it a frame as the solver wrote it.");
  }
  frame.domain = {{orientation.pointToModel({ends(0), ends(2), ends(4)}),
                   orientation.pointToModel({ends(1), ends(3), ends(5)})},
                  orientation.vectorToModel({rate(0), rate(1), rate(2)})};
}

}  // namespace

std::shared_ptr<const Start> readStart(vtkDataObject* data, const Orientation& orientation) {
  const std::vector<vtkDataSet*> pieces = piecesOf(data);
  const vtkSmartPointer<vtkDataSet> points = merged(pieces);
  // The port Contacts ends with copies of particles, where they touch walls.
  vtkIdType count = points->GetNumberOfPoints();
  vtkUnsignedCharArray* marks = points->GetPointGhostArray();
  while (points->GetCellData()->HasArray("WallId") != 0 && marks != nullptr && count > 0 &&
         marks->GetValue(count - 1) != 0) {
    --count;
  }
  Frame frame;
  frame.ids = idsNamed("ParticleId", points);
  frame.bodies = idsNamed("BodyId", points);
  frame.ids.resize(count);
  frame.bodies.resize(count);
  frame.positions.resize(3, count);
  for (vtkIdType i = 0; i < frame.positions.cols(); ++i) {
    frame.positions.col(i) = orientation.pointToModel(Vector3(points->GetPoint(i)));
  }
  const std::map<std::string, int> components = {
      {"Displacement", 3}, {"Velocity", 3}, {"AngularVelocity", 3}, {"Strain", 6}};
  for (int i = 0; i < points->GetPointData()->GetNumberOfArrays(); ++i) {
    vtkDataArray* array = points->GetPointData()->GetArray(i);
    if (array == nullptr || array->GetName() == nullptr) {
      continue;
    }
    const auto known = components.find(array->GetName());
    if (array->GetNumberOfComponents() == (known != components.end() ? known->second : 1)) {
      Eigen::MatrixXd values = tuplesOf(array).leftCols(count);
      const Eigen::Index triples = values.rows() / 3 * values.cols();
      for (auto triple : Eigen::Matrix3Xd::Map(values.data(), 3, triples).colwise()) {
        triple = orientation.vectorToModel(triple);
      }
      frame.particleArrays.push_back({array->GetName(), std::move(values)});
    }
  }
  if (points->GetCellData()->HasArray("BondStrain") != 0) {
    addBonds(points, frame);
  }
  for (vtkDataSet* piece : pieces) {
    addStateTables(piece->GetFieldData(), frame);
    addDomain(piece->GetFieldData(), orientation, frame);
  }
  return std::make_shared<Start>(std::move(frame));
}

}  // namespace pm
