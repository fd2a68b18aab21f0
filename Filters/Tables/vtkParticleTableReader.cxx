#include "Filters/Tables/vtkParticleTableReader.h"

#include <vtkInformation.h>
#include <vtkInformationVector.h>
#include <vtkObjectFactory.h>
#include <vtkStreamingDemandDrivenPipeline.h>

#include <algorithm>

#include "Filters/Parallel/Guard.h"
#include "Filters/Tables/DelimitedText.h"
#include "Filters/Tables/LammpsDump.h"

vtkStandardNewMacro(vtkParticleTableReader);

vtkParticleTableReader::vtkParticleTableReader() { this->SetNumberOfInputPorts(0); }
vtkParticleTableReader::~vtkParticleTableReader() = default;

int vtkParticleTableReader::RequestInformation(vtkInformation* /*request*/,
                                               vtkInformationVector** /*inputs*/,
                                               vtkInformationVector* outputs) {
  using Steps = vtkStreamingDemandDrivenPipeline;
  vtkInformation* info = outputs->GetInformationObject(0);
  info->Remove(Steps::TIME_STEPS());
  info->Remove(Steps::TIME_RANGE());
  pm::guarded(this, {}, [&] { this->Snapshots = pm::snapshotsIn(this->FileName); });
  if (this->Snapshots.size() > 1) {
    for (const pm::DumpSnapshot& snapshot : this->Snapshots) {
      info->Append(Steps::TIME_STEPS(), snapshot.time);
    }
    const double range[] = {this->Snapshots.front().time, this->Snapshots.back().time};
    info->Set(Steps::TIME_RANGE(), range, 2);
  }
  return 1;
}

int vtkParticleTableReader::RequestData(vtkInformation* /*request*/,
                                        vtkInformationVector** /*inputs*/,
                                        vtkInformationVector* outputs) {
  using Steps = vtkStreamingDemandDrivenPipeline;
  vtkInformation* info = outputs->GetInformationObject(0);
  vtkTable* table = vtkTable::GetData(outputs);
  if (info->Get(Steps::UPDATE_PIECE_NUMBER()) > 0) {
    return 1;
  }
  pm::guarded(this, {}, [&] {
    pm::about(this->FileName, [&] {
      if (this->Snapshots.empty()) {
        table->ShallowCopy(pm::tableIn(pm::contentOf(this->FileName)));
        return;
      }
      const double asked = info->Get(Steps::UPDATE_TIME_STEP());
      const auto later =
          std::partition_point(this->Snapshots.begin() + 1, this->Snapshots.end(),
                               [&](const pm::DumpSnapshot& one) { return one.time <= asked; });
      table->ShallowCopy(pm::atomsIn(this->FileName, later[-1]));
      table->GetInformation()->Set(vtkDataObject::DATA_TIME_STEP(), later[-1].time);
    });
  });
  return 1;
}
