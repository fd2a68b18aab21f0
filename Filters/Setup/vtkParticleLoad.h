#ifndef vtkParticleLoad_h
#define vtkParticleLoad_h

#include "Filters/Setup/vtkParticleAction.h"

/// Loads a body in a region: on its surface, or on its mass.
class PARTICLEMECHANICSFILTERS_EXPORT vtkParticleLoad : public vtkParticleAction {
 public:
  static vtkParticleLoad* New();
  vtkTypeMacro(vtkParticleLoad, vtkParticleAction);
  vtkParticleLoad(const vtkParticleLoad&) = delete;
  void operator=(const vtkParticleLoad&) = delete;

  enum Types { FORCE, PRESSURE, ACCELERATION, ATTRACTOR };

  /// Which of the values below acts. The default is FORCE.
  vtkSetMacro(Type, int);
  vtkGetMacro(Type, int);

  /// The total on the surface in the region.
  vtkSetVector3Macro(Force, double);
  vtkGetVector3Macro(Force, double);

  /// Pushes on the surface; negative pulls. An array named Pressure takes its place.
  vtkSetMacro(Pressure, double);
  vtkGetMacro(Pressure, double);

  /// Adds to gravity.
  vtkSetVector3Macro(Acceleration, double);
  vtkGetVector3Macro(Acceleration, double);

  /// The attractor accelerates by Strength·d/(Softening + |d|), with d the way to Center.
  vtkSetVector3Macro(Center, double);
  vtkGetVector3Macro(Center, double);

  /// Negative repels. The default is 10.
  vtkSetMacro(Strength, double);
  vtkGetMacro(Strength, double);

  /// The default, 0, is automatic.
  vtkSetMacro(Softening, double);
  vtkGetMacro(Softening, double);

 protected:
  vtkParticleLoad() = default;
  ~vtkParticleLoad() override = default;

#ifndef __VTK_WRAP__
  void Describe(pm::SetupEntry& entry) override;
#endif

 private:
  int Type = FORCE;
  double Force[3] = {0, 0, 0};
  double Pressure = 0;
  double Acceleration[3] = {0, 0, 0};
  double Center[3] = {0, 0, 0};
  double Strength = 10;
  double Softening = 0;
};

#endif
