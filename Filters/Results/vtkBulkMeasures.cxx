#include "Filters/Results/vtkBulkMeasures.h"

#include <vtkAppendFilter.h>
#include <vtkCompositeDataSet.h>
#include <vtkInformation.h>
#include <vtkInformationVector.h>
#include <vtkObjectFactory.h>
#include <vtkStreamingDemandDrivenPipeline.h>
#include <vtkUnstructuredGrid.h>

#include "Core/Analysis/BulkMeasures.h"
#include "Filters/Geometry/Boundary.h"
#include "Filters/Parallel/Gathering.h"
#include "Filters/Parallel/Guard.h"
#include "Filters/Results/BulkInput.h"
#include "Filters/Results/FrameOutput.h"
#include "Filters/Results/InputFrames.h"
#include "Filters/Results/ParticleArrays.h"
#include "Filters/Results/ResultOrigin.h"
#include "Filters/Setup/SetupEntry.h"

namespace {

using BulkPipeline = vtkStreamingDemandDrivenPipeline;

// A group's blocks as one, with the field data of the first.
vtkSmartPointer<vtkDataSet> joinedBlocksOf(vtkDataObject* data) {
  if (auto* single = vtkDataSet::SafeDownCast(data)) {
    return single;
  }
  const std::vector<vtkDataSet*> blocks = vtkCompositeDataSet::GetDataSets(data);
  if (blocks.empty()) {
    return vtkSmartPointer<vtkPolyData>::New();
  }
  vtkNew<vtkAppendFilter> append;
  for (vtkDataSet* block : blocks) {
    append->AddInputData(block);
  }
  append->Update();
  append->GetOutput()->GetFieldData()->ShallowCopy(blocks.front()->GetFieldData());
  return append->GetOutput();
}

}  // namespace

// It is kept on the first rank.
struct vtkBulkMeasures::Series {
  void add(vtkDataSet* particles, double time, const pm::BulkOptions& options, int sampleSize) {
    if (sampleSize < 2) {
      throw pm::Error("SampleSize is ", sampleSize, ". It must be 2 or more.");
    }
    if (particles->GetNumberOfPoints() > 0) {
      orientation =
          pm::recordedOrientationOf(particles, pm::boundsOf(pm::pointsOf(particles, {})), {});
    }
    pm::bulk::Snapshot snapshot = pm::snapshotOf(particles, orientation, options);
    snapshot.time = time;
    measures.add(std::move(snapshot), sampleSize);
  }

  vtkSmartPointer<vtkTable> tableOf(int frames) const {
    std::vector<pm::Array> columns = measures.columns(frames, bodyCount);
    const Eigen::MatrixXd masses = pm::findArray(columns, "Mass");
    for (pm::Array& column : columns) {
      if (column.name == "CenterOfMass") {
        column.values.row(2).array() += orientation.offset * (masses.array() > 0).cast<double>();
      }
    }
    return pm::tableOf(columns, frames, orientation);
  }

  pm::bulk::Measures measures;
  pm::Orientation orientation;
  int bodyCount = 0;
  bool hasWarned = false;
};

vtkStandardNewMacro(vtkBulkMeasures);

vtkBulkMeasures::vtkBulkMeasures() = default;

vtkBulkMeasures::~vtkBulkMeasures() = default;

void vtkBulkMeasures::SetRegion(vtkParticleParameters* region) {
  this->Region = region;
  this->Modified();
}

vtkMTimeType vtkBulkMeasures::GetMTime() {
  return std::max(this->Superclass::GetMTime(),
                  this->Region != nullptr ? this->Region->GetMTime() : 0);
}

int vtkBulkMeasures::FillInputPortInformation(int /*port*/, vtkInformation* info) {
  info->Set(vtkAlgorithm::INPUT_REQUIRED_DATA_TYPE(), "vtkPointSet");
  info->Append(vtkAlgorithm::INPUT_REQUIRED_DATA_TYPE(), "vtkCompositeDataSet");
  return 1;
}

// It is asked whenever this filter, or something upstream, has changed.
int vtkBulkMeasures::RequestInformation(vtkInformation* /*request*/, vtkInformationVector** inputs,
                                        vtkInformationVector* /*outputs*/) {
  this->Times = pm::frameTimesOf(inputs[0]->GetInformationObject(0));
  this->FramesMeasured = 0;
  this->Current = std::make_unique<Series>();
  return 1;
}

// With nothing left to measure, the input stays at the time on show, as other views want it.
int vtkBulkMeasures::RequestUpdateExtent(vtkInformation* /*request*/, vtkInformationVector** inputs,
                                         vtkInformationVector* outputs) {
  this->FramesAsked = pm::frameAskedFor(this->Times, outputs->GetInformationObject(0)) + 1;
  inputs[0]->GetInformationObject(0)->Set(
      BulkPipeline::UPDATE_TIME_STEP(),
      this->Times[std::min(this->FramesMeasured, this->FramesAsked - 1)]);
  return 1;
}

int vtkBulkMeasures::RequestData(vtkInformation* request, vtkInformationVector** inputs,
                                 vtkInformationVector* outputs) {
  request->Remove(BulkPipeline::CONTINUE_EXECUTING());
  const pm::Ranks ranks = pm::ranksFor(request, outputs);
  vtkDataObject* input = vtkDataObject::GetData(inputs[0]);
  vtkTable* output = vtkTable::GetData(outputs);
  output->Initialize();
  Series& series = *this->Current;
  std::vector<std::string> warnings;
  const auto measure = [&] {
    const vtkSmartPointer<vtkDataSet> piece = joinedBlocksOf(input);
    const auto whole = pm::wholeOf(piece, ranks, pm::GatherOn::FirstRank);
    if (!ranks.isFirst()) {
      return;
    }
    const pm::BulkOptions options{
        pm::SetupEntry{{}, pm::declarationOf(this->Region), {}}.region(), this->MixingArray,
        pm::Vector3(this->Up),
        pm::gravityOf(pm::originOf(piece) != nullptr ? piece.Get() : whole.Get())};
    auto* particles = vtkDataSet::SafeDownCast(whole);
    series.add(particles, this->Times[this->FramesMeasured], options, this->SampleSize);
    if (const pm::ResultOrigin* origin = pm::originOf(piece)) {
      series.bodyCount = static_cast<int>(origin->model.bodies.size());
    }
    if (!options.gravity && options.up.isZero(0) && particles->GetNumberOfPoints() > 0 &&
        !std::exchange(series.hasWarned, true)) {
      warnings.emplace_back(
          "Input has no field array Gravity, so SurfaceSlope takes y to be up. Set Up.");
    }
  };
  pm::guarded(this, ranks, [&] {
    if (this->FramesMeasured < this->FramesAsked &&
        !ranks.any(pm::isBehind(input, this->Times, this->FramesMeasured))) {
      ranks.together(measure);
      if (++this->FramesMeasured < this->FramesAsked) {
        request->Set(BulkPipeline::CONTINUE_EXECUTING(), 1);
        return;
      }
    }
    if (ranks.isFirst()) {
      output->ShallowCopy(series.tableOf(std::min(this->FramesMeasured, this->FramesAsked)));
    }
  });
  pm::warn(this, ranks, warnings);
  return 1;
}
