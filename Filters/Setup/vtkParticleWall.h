#ifndef vtkParticleWall_h
#define vtkParticleWall_h

#include <memory>
#include <string>

#include "Filters/Setup/vtkParticleSetup.h"

namespace pm {
class WallPath;
}

/// Declares its input a wall, which stops particles from both sides.
class PARTICLEMECHANICSFILTERS_EXPORT vtkParticleWall : public vtkParticleSetup {
 public:
  static vtkParticleWall* New();
  vtkTypeMacro(vtkParticleWall, vtkParticleSetup);
  vtkParticleWall(const vtkParticleWall&) = delete;
  void operator=(const vtkParticleWall&) = delete;

  /// Coulomb's coefficient; 0 or more. The default is 0.3.
  vtkSetMacro(Friction, double);
  vtkGetMacro(Friction, double);

  /// For DEM, from 0 to 1. The default, 1, leaves it to the material.
  vtkSetMacro(Restitution, double);
  vtkGetMacro(Restitution, double);

  /// For DEM: whether it removes what touches it. The default is off.
  vtkSetMacro(Outlet, bool);
  vtkGetMacro(Outlet, bool);

  /// Whether material that touches the wall moves with it. The default is off.
  vtkSetMacro(Sticky, bool);
  vtkGetMacro(Sticky, bool);

  /// Times the schedule.
  vtkSetVector3Macro(Velocity, double);
  vtkGetVector3Macro(Velocity, double);

  /// In radians for each unit of time, about Pivot, times the schedule.
  vtkSetVector3Macro(AngularVelocity, double);
  vtkGetVector3Macro(AngularVelocity, double);

  /// Travels with Velocity. The default is the origin.
  vtkSetVector3Macro(Pivot, double);
  vtkGetVector3Macro(Pivot, double);

  /// Whether it moves as its input does over time, if that moves. The default is on.
  vtkSetMacro(FollowInput, bool);
  vtkGetMacro(FollowInput, bool);

  /// For messages, History and interactions.
  vtkSetStdStringFromCharMacro(Name);
  vtkGetCharFromStdStringMacro(Name);

  /// Of its contacts in DEM. The default, 0, is rigid.
  vtkSetMacro(YoungsModulus, double);
  vtkGetMacro(YoungsModulus, double);

  vtkSetMacro(PoissonsRatio, double);
  vtkGetMacro(PoissonsRatio, double);

  /// In place of the material's, unless it is -1, the default.
  vtkSetMacro(RollingFriction, double);
  vtkGetMacro(RollingFriction, double);

  /// Archard's K/H.
  vtkSetMacro(WearCoefficient, double);
  vtkGetMacro(WearCoefficient, double);

  /// Of a belt, times the schedule.
  vtkSetVector3Macro(SurfaceVelocity, double);
  vtkGetVector3Macro(SurfaceVelocity, double);

  /// It exists between these two. An EndTime of 0, the default, is never.
  vtkSetMacro(StartTime, double);
  vtkGetMacro(StartTime, double);

  vtkSetMacro(EndTime, double);
  vtkGetMacro(EndTime, double);

  enum Motions { PRESCRIBED, SERVO };
  vtkSetMacro(Motion, int);
  vtkGetMacro(Motion, int);

  /// These three are for a servo. A MaximumSpeed of 0, the default, is automatic.
  vtkSetMacro(TargetForce, double);
  vtkGetMacro(TargetForce, double);

  vtkSetVector3Macro(Direction, double);
  vtkGetVector3Macro(Direction, double);

  vtkSetMacro(MaximumSpeed, double);
  vtkGetMacro(MaximumSpeed, double);

 protected:
  vtkParticleWall();
  ~vtkParticleWall() override;

  int RequestData(vtkInformation* request, vtkInformationVector** inputs,
                  vtkInformationVector* outputs) override;

#ifndef __VTK_WRAP__
  std::vector<double> TimesToRead(const std::vector<double>& offered) override;
  void Describe(pm::SetupEntry& entry) override;
#endif

 private:
  double Friction = 0.3;
  double Restitution = 1;
  bool Outlet = false;
  bool Sticky = false;
  double Velocity[3] = {0, 0, 0};
  double AngularVelocity[3] = {0, 0, 0};
  double Pivot[3] = {0, 0, 0};
  bool FollowInput = true;
  std::string Name;
  double YoungsModulus = 0;
  double PoissonsRatio = 0.3;
  double RollingFriction = -1;
  double WearCoefficient = 1e-12;
  double SurfaceVelocity[3] = {0, 0, 0};
  double StartTime = 0;
  double EndTime = 0;
  int Motion = PRESCRIBED;
  double TargetForce = 0;
  double Direction[3] = {0, -1, 0};
  double MaximumSpeed = 0;

  std::unique_ptr<pm::WallPath> Path;
};

#endif
