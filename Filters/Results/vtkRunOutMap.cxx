#include "Filters/Results/vtkRunOutMap.h"

#include <vtkDoubleArray.h>
#include <vtkInformation.h>
#include <vtkInformationVector.h>
#include <vtkObjectFactory.h>
#include <vtkPointData.h>
#include <vtkStreamingDemandDrivenPipeline.h>

#include "Core/Analysis/RunOut.h"
#include "Filters/Geometry/Boundary.h"
#include "Filters/Geometry/Terrain.h"
#include "Filters/Parallel/Gathering.h"
#include "Filters/Parallel/Guard.h"
#include "Filters/Results/InputFrames.h"
#include "Filters/Results/ParticleArrays.h"

namespace {

using MapPipeline = vtkStreamingDemandDrivenPipeline;

Eigen::MatrixXd requiredValues(vtkDataSet* particles, const char* name, Eigen::Index rows) {
  Eigen::MatrixXd values = pm::pointValues(particles, name, {});
  if (values.rows() != rows) {
    throw pm::Error("Input has no point array ", name, ". Connect the Particles of MPM Solver or ",
                    "DEM Solver.");
  }
  return values;
}

// The axis along which the terrain mostly faces.
pm::Vector3 upOf(const std::vector<pm::Facet>& facets, const pm::Orientation& orientation) {
  const pm::Vector3 across = pm::Vector3::Unit(orientation.normalAxis);
  pm::Vector3 shadows = pm::Vector3::Zero();
  for (const pm::Facet& facet : facets) {
    shadows += (facet[1] - facet[0])
                   .cross(orientation.dimension == 2 ? across : pm::Vector3(facet[2] - facet[0]))
                   .cwiseAbs();
  }
  int axis = 0;
  shadows.maxCoeff(&axis);
  return pm::Vector3::Unit(axis);
}

}  // namespace

struct vtkRunOutMap::Map {
  Map(vtkDataSet* particles, vtkDataObject* terrain) {
    std::vector<pm::Facet> facets =
        pm::about("Terrain", [&] { return pm::terrainFacetsOf(terrain); });
    const bool isLine = facets.front()[1] == facets.front()[2];
    isBlank = particles->GetNumberOfPoints() == 0;
    if (isBlank) {
      dimension = isLine ? 2 : 3;
      surface = pm::polyDataOf(facets);
      runOut.emplace(pm::pointsOf(surface, {}), pm::Vector3::Zero(), dimension, 1);
      return;
    }
    const pm::Orientation orientation =
        pm::recordedOrientationOf(particles, pm::boundsOf(pm::pointsOf(particles, {})), {});
    dimension = orientation.dimension;
    if (isLine != (dimension == 2)) {
      throw pm::Error("The run is ", dimension, "D, so Terrain must be a ",
                      dimension == 2 ? "line in its plane." : "surface or an elevation raster.");
    }
    // Four particles' widths, which even out their spacing.
    const double reach = 8 * requiredValues(particles, "Radius", 1).maxCoeff();
    const pm::Vector3 up = upOf(facets, orientation);
    surface = pm::polyDataOf(pm::RunOut::refined(std::move(facets), reach, dimension));
    runOut.emplace(pm::pointsOf(surface, {}), up, dimension, 0.75 * reach);
  }

  void add(vtkDataSet* particles) {
    const pm::Points places = pm::pointsOf(particles, {});
    if (places.empty()) {
      runOut->depths.setZero();
      return;
    }
    const Eigen::MatrixXd volumes =
        dimension == 3 ? requiredValues(particles, "Volume", 1)
                       : (2 * requiredValues(particles, "Radius", 1)).cwiseAbs2().eval();
    runOut->add(Eigen::Matrix3Xd::Map(places.front().data(), 3, volumes.cols()),
                volumes.transpose(), requiredValues(particles, "Velocity", 3));
  }

  void show(vtkPolyData* output) const {
    output->ShallowCopy(surface);
    for (const auto& [name, values] :
         {std::pair("Depth", &runOut->depths), std::pair("GreatestDepth", &runOut->greatestDepths),
          std::pair("GreatestSpeed", &runOut->greatestSpeeds)}) {
      vtkNew<vtkDoubleArray> array;
      array->SetName(name);
      array->SetNumberOfValues(values->size());
      std::copy(values->begin(), values->end(), array->GetPointer(0));
      output->GetPointData()->AddArray(array);
    }
    output->GetPointData()->SetActiveScalars("GreatestDepth");
  }

  bool isBlank;  // No particle has entered yet, to tell how fine the map must be.
  int dimension;
  vtkSmartPointer<vtkPolyData> surface;
  std::optional<pm::RunOut> runOut;
};

vtkStandardNewMacro(vtkRunOutMap);

vtkRunOutMap::vtkRunOutMap() { this->SetNumberOfInputPorts(2); }

vtkRunOutMap::~vtkRunOutMap() = default;

int vtkRunOutMap::FillInputPortInformation(int port, vtkInformation* info) {
  info->Set(vtkAlgorithm::INPUT_REQUIRED_DATA_TYPE(), port == 0 ? "vtkPointSet" : "vtkDataSet");
  if (port == 1) {
    info->Append(vtkAlgorithm::INPUT_REQUIRED_DATA_TYPE(), "vtkCompositeDataSet");
  }
  return 1;
}

// It is asked whenever something upstream has changed.
int vtkRunOutMap::RequestInformation(vtkInformation* /*request*/, vtkInformationVector** inputs,
                                     vtkInformationVector* /*outputs*/) {
  this->Times = pm::frameTimesOf(inputs[0]->GetInformationObject(0));
  this->NextFrame = 0;
  return 1;
}

// Played forwards, each frame is taken in once. Going back starts anew.
int vtkRunOutMap::RequestUpdateExtent(vtkInformation* /*request*/, vtkInformationVector** inputs,
                                      vtkInformationVector* outputs) {
  this->LastFrame = pm::frameAskedFor(this->Times, outputs->GetInformationObject(0));
  this->NextFrame = this->NextFrame > this->LastFrame ? 0 : this->NextFrame;
  for (const int port : {0, 1}) {
    inputs[port]->GetInformationObject(0)->Set(MapPipeline::UPDATE_TIME_STEP(),
                                               this->Times[this->NextFrame]);
  }
  return 1;
}

int vtkRunOutMap::RequestData(vtkInformation* request, vtkInformationVector** inputs,
                              vtkInformationVector* outputs) {
  request->Remove(MapPipeline::CONTINUE_EXECUTING());
  const pm::Ranks ranks = pm::ranksFor(request, outputs);
  const bool isTaken = pm::guarded(this, ranks, [&] {
    const auto wholeAt = [&](int port) {
      return pm::wholeOf(vtkDataObject::GetData(inputs[port]), ranks, pm::GatherOn::FirstRank);
    };
    const vtkSmartPointer<vtkDataObject> particles = wholeAt(0);
    const bool isNew =
        ranks.any(this->NextFrame == 0 || (ranks.isFirst() && this->Current->isBlank));
    const vtkSmartPointer<vtkDataObject> terrain = isNew ? wholeAt(1) : nullptr;
    if (!ranks.isFirst()) {
      return;
    }
    if (isNew) {
      this->Current = std::make_unique<Map>(vtkDataSet::SafeDownCast(particles), terrain);
    }
    this->Current->add(vtkDataSet::SafeDownCast(particles));
    this->Current->show(vtkPolyData::GetData(outputs));
  });
  const bool isBehind =
      pm::isBehind(vtkDataObject::GetData(inputs[0]), this->Times, this->NextFrame);
  if (!isTaken) {
    this->NextFrame = 0;
  } else if (!ranks.any(isBehind) && this->NextFrame++ < this->LastFrame) {
    request->Set(MapPipeline::CONTINUE_EXECUTING(), 1);
  }
  return 1;
}
