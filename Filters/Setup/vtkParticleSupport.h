#ifndef vtkParticleSupport_h
#define vtkParticleSupport_h

#include "Filters/Setup/vtkParticleAction.h"

/// Holds the material of a body in a region, still or on a prescribed path.
class PARTICLEMECHANICSFILTERS_EXPORT vtkParticleSupport : public vtkParticleAction {
 public:
  static vtkParticleSupport* New();
  vtkTypeMacro(vtkParticleSupport, vtkParticleAction);
  vtkParticleSupport(const vtkParticleSupport&) = delete;
  void operator=(const vtkParticleSupport&) = delete;

  /// Whether x, y and z are held. The default is all three.
  vtkSetVector3Macro(FixedAxes, int);
  vtkGetVector3Macro(FixedAxes, int);

  /// Times the schedule, which by default rises from 0 at time 0 to 1 at time 1.
  vtkSetVector3Macro(Displacement, double);
  vtkGetVector3Macro(Displacement, double);

 protected:
  vtkParticleSupport() = default;
  ~vtkParticleSupport() override = default;

#ifndef __VTK_WRAP__
  void Describe(pm::SetupEntry& entry) override;
#endif

 private:
  int FixedAxes[3] = {1, 1, 1};
  double Displacement[3] = {0, 0, 0};
};

#endif
