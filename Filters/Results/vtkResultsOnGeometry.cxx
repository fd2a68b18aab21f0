#include "Filters/Results/vtkResultsOnGeometry.h"

#include <vtkAdaptiveSubdivisionFilter.h>
#include <vtkCellData.h>
#include <vtkContourTriangulator.h>
#include <vtkInformation.h>
#include <vtkObjectFactory.h>
#include <vtkPointData.h>

#include <algorithm>

#include "Core/Analysis/ScatteredFit.h"
#include "Core/Model/Error.h"
#include "Filters/Geometry/Boundary.h"
#include "Filters/Geometry/SeedGeometry.h"
#include "Filters/Parallel/Gathering.h"
#include "Filters/Parallel/Guard.h"
#include "Filters/Results/Result.h"

namespace {

// VTK's subdivision slows with the square of the count.
constexpr double mostEdgesAlong = 300;

vtkSmartPointer<vtkPolyData> facesOf(const pm::SeedGeometry& geometry) {
  vtkSmartPointer<vtkPolyData> surface = geometry.surface();
  if (surface != nullptr && surface->GetNumberOfPolys() == 0) {
    vtkNew<vtkContourTriangulator> fill;
    fill->SetInputData(surface);
    fill->Update();
    surface = fill->GetOutput();
  }
  if (surface == nullptr || surface->GetNumberOfPolys() == 0) {
    throw pm::Error("It has no faces. Connect the polygon, surface or mesh that seeded the body.");
  }
  return surface;
}

void requireOnBody(vtkPolyData* surface, const pm::ScatteredFit& fit) {
  for (vtkIdType point = 0; point < surface->GetNumberOfPoints(); ++point) {
    const pm::Vector3 place(surface->GetPoint(point));
    if ((fit.points()[fit.sharesAt(place).front().particle] - place).norm() > 4 * fit.spacing()) {
      throw pm::Error("Geometry has a point at (", place.x(), ", ", place.y(), ", ", place.z(),
                      "), far from the undeformed body. Connect the geometry that seeded it, and "
                      "check BodyId.");
    }
  }
}

vtkSmartPointer<vtkPolyData> refined(vtkPolyData* surface, double edge) {
  vtkNew<vtkAdaptiveSubdivisionFilter> split;
  split->SetInputData(surface);
  split->SetMaximumEdgeLength(std::max(edge, surface->GetLength() / mostEdgesAlong));
  split->SetMaximumTriangleArea(VTK_DOUBLE_MAX);
  split->SetOutputPointsPrecision(vtkAlgorithm::DOUBLE_PRECISION);
  split->Update();
  return split->GetOutput();
}

// `shares` are of the source's points, for each point of the target.
void carryArrays(vtkPointData* source, const std::vector<std::vector<pm::Share>>& shares,
                 vtkPointData* target) {
  for (int index = 0; index < source->GetNumberOfArrays(); ++index) {
    vtkDataArray* from = source->GetArray(index);
    if (from == nullptr) {
      continue;
    }
    const auto to = vtk::TakeSmartPointer(from->NewInstance());
    const int components = from->GetNumberOfComponents();
    to->SetName(from->GetName());
    to->SetNumberOfComponents(components);
    const bool isLabel = from->GetDataType() != VTK_DOUBLE && from->GetDataType() != VTK_FLOAT;
    const bool isSize = components == 1 && from->GetRange()[0] >= 0;
    for (const std::vector<pm::Share>& around : shares) {
      const vtkIdType point = to->InsertNextTuple(around.front().particle, from);
      for (int component = 0; component < components && !isLabel; ++component) {
        double value = 0;
        for (const pm::Share& share : around) {
          value += share.weight * from->GetComponent(share.particle, component);
        }
        to->SetComponent(point, component, isSize ? std::max(value, 0.0) : value);
      }
    }
    target->AddArray(to);
  }
}

}  // namespace

vtkStandardNewMacro(vtkResultsOnGeometry);

vtkExecutive* vtkResultsOnGeometry::CreateDefaultExecutive() {
  // Geometry is read as the solver read it.
  return pm::newRankExecutive([](int port, vtkInformation* input, double asked) {
    return port == 0 ? asked : pm::firstTimeOf(input);
  });
}

int vtkResultsOnGeometry::FillInputPortInformation(int /*port*/, vtkInformation* info) {
  info->Set(vtkAlgorithm::INPUT_REQUIRED_DATA_TYPE(), "vtkDataSet");
  info->Append(vtkAlgorithm::INPUT_REQUIRED_DATA_TYPE(), "vtkCompositeDataSet");
  return 1;
}

int vtkResultsOnGeometry::RequestData(vtkInformation* request, vtkInformationVector** inputs,
                                      vtkInformationVector* outputs) {
  std::vector<std::string> warnings;
  const pm::Ranks ranks = pm::ranksFor(request, outputs);
  pm::guarded(this, ranks, [&] {
    const auto input = pm::wholeOf(pm::firstInputOf(this), ranks, pm::GatherOn::FirstRank);
    const auto geometry =
        pm::wholeOf(vtkDataObject::GetData(inputs[1]), ranks, pm::GatherOn::FirstRank);
    if (!ranks.isFirst()) {
      return;
    }
    const pm::Result result = pm::about("Input", [&] { return pm::Result(input, {}, warnings); });
    vtkDataArray* bodies = result.data->GetPointData()->GetArray("BodyId");
    std::vector<int> ids;
    pm::Points places;
    for (int id = 0; id < static_cast<int>(result.restPositions.size()); ++id) {
      if (this->BodyId < 0 || (bodies != nullptr && bodies->GetComponent(id, 0) == this->BodyId)) {
        ids.push_back(id);
        places.push_back(result.restPositions[id]);
      }
    }
    if (ids.empty()) {
      throw pm::Error("BodyId is ", this->BodyId,
                      ", and Input has no such body. Set it to -1 for all.");
    }
    const pm::ScatteredFit fit(std::move(places));
    auto surface = pm::about("Geometry", [&] { return facesOf(pm::SeedGeometry(geometry)); });
    requireOnBody(surface, fit);
    surface = this->Refine ? refined(surface, 2 * fit.spacing()) : surface;

    vtkNew<vtkPoints> moved;
    moved->SetDataTypeToDouble();
    std::vector<std::vector<pm::Share>> shares;
    for (vtkIdType point = 0; point < surface->GetNumberOfPoints(); ++point) {
      pm::Vector3 place(surface->GetPoint(point));
      shares.push_back(fit.sharesAt(place));
      for (pm::Share& share : shares.back()) {
        share.particle = ids[share.particle];
        place += share.weight * result.displacements[share.particle];
      }
      moved->InsertNextPoint(place.data());
    }
    vtkPolyData* output = vtkPolyData::GetData(outputs);
    output->ShallowCopy(surface);
    output->SetPoints(moved);
    // The normals no longer fit, and the set-up is not that of this shape.
    output->GetPointData()->SetNormals(nullptr);
    output->GetCellData()->SetNormals(nullptr);
    output->GetFieldData()->Initialize();
    output->GetCellData()->RemoveArray(pm::blockArrayName);
    carryArrays(result.data->GetPointData(), shares, output->GetPointData());
  });
  pm::warn(this, ranks, warnings);
  return 1;
}
