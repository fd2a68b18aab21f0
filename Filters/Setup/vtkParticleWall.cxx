#include "Filters/Setup/vtkParticleWall.h"

#include <vtkInformation.h>
#include <vtkInformationVector.h>
#include <vtkObjectFactory.h>
#include <vtkStreamingDemandDrivenPipeline.h>

#include "Core/Model/Error.h"
#include "Filters/Parallel/Gathering.h"
#include "Filters/Parallel/Guard.h"
#include "Filters/Setup/SetupEntry.h"
#include "Filters/Setup/WallPath.h"

vtkStandardNewMacro(vtkParticleWall);

vtkParticleWall::vtkParticleWall() = default;

vtkParticleWall::~vtkParticleWall() = default;

std::vector<double> vtkParticleWall::TimesToRead(const std::vector<double>& offered) {
  std::vector<double> times =
      this->FollowInput && offered.size() > 1 ? offered : std::vector<double>();
  if (!times.empty()) {
    times.push_back(times.front());
  }
  return times;
}

int vtkParticleWall::RequestData(vtkInformation* request, vtkInformationVector** inputs,
                                 vtkInformationVector* outputs) {
  request->Remove(vtkStreamingDemandDrivenPipeline::CONTINUE_EXECUTING());
  if (this->NextTime == 0) {
    this->Path = std::make_unique<pm::WallPath>();
  }
  // The first time comes again at the end, as the geometry to pass on.
  if (this->NextTime + 1 >= this->Times.size()) {
    this->NextTime = 0;
    return this->Superclass::RequestData(request, inputs, outputs);
  }
  const pm::Ranks ranks = pm::ranksFor(request, outputs);
  const bool isRigid = pm::guarded(this, ranks, [&] {
    this->Path->add(this->Times[this->NextTime],
                    pm::wholeOf(vtkDataObject::GetData(inputs[0]), ranks));
  });
  this->NextTime = isRigid ? this->NextTime + 1 : 0;
  if (isRigid) {
    request->Set(vtkStreamingDemandDrivenPipeline::CONTINUE_EXECUTING(), 1);
  }
  return 1;
}

void vtkParticleWall::Describe(pm::SetupEntry& entry) {
  entry.declaration = {
      {"Declares", "Wall"},
      {"Friction", this->Friction},
      {"Restitution", this->Restitution},
      {"Outlet", this->Outlet},
      {"Sticky", this->Sticky},
      {"Velocity", this->Velocity},
      {"AngularVelocity", this->AngularVelocity},
      {"Pivot", this->Pivot},
      {"Schedule", entry.schedule},
      {"Name", this->Name},
      {"YoungsModulus", this->YoungsModulus},
      {"PoissonsRatio", this->PoissonsRatio},
      {"RollingFriction", this->RollingFriction},
      {"WearCoefficient", this->WearCoefficient},
      {"SurfaceVelocity", this->SurfaceVelocity},
      {"StartTime", this->StartTime},
      {"EndTime", this->EndTime},
      {"Motion", this->Motion == PRESCRIBED ? "Prescribed" : std::to_string(this->Motion)}};
  if (this->Motion == SERVO) {
    entry.declaration.update({{"Motion", "Servo"},
                              {"TargetForce", this->TargetForce},
                              {"Direction", this->Direction},
                              {"MaximumSpeed", this->MaximumSpeed}});
  }
  if (!this->Times.empty() && this->Path->moves()) {
    if (!pm::Vector3(this->Velocity).isZero(0) || !pm::Vector3(this->AngularVelocity).isZero(0)) {
      throw pm::Error("Input moves, and Velocity or AngularVelocity is set too. Set those to 0 to ",
                      "follow Input, or turn off FollowInput.");
    }
    entry.declaration["Path"] = this->Path->declaration();
  }
  pm::readWall(entry.declaration);
}
