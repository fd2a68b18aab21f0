#ifndef vtkParticleInteraction_h
#define vtkParticleInteraction_h

#include "Filters/Setup/vtkParticleSource.h"

/// Gives the coefficients of contact for one pair of named bodies or walls.
class PARTICLEMECHANICSFILTERS_EXPORT vtkParticleInteraction : public vtkParticleSource {
 public:
  static vtkParticleInteraction* New();
  vtkTypeMacro(vtkParticleInteraction, vtkParticleSource);
  vtkParticleInteraction(const vtkParticleInteraction&) = delete;
  void operator=(const vtkParticleInteraction&) = delete;

  vtkSetStdStringFromCharMacro(First);
  vtkGetCharFromStdStringMacro(First);

  vtkSetStdStringFromCharMacro(Second);
  vtkGetCharFromStdStringMacro(Second);

  /// Each of these is left to the two materials by -1, the default.
  vtkSetMacro(Friction, double);
  vtkGetMacro(Friction, double);

  vtkSetMacro(Restitution, double);
  vtkGetMacro(Restitution, double);

  vtkSetMacro(RollingFriction, double);
  vtkGetMacro(RollingFriction, double);

  vtkSetMacro(TwistingFriction, double);
  vtkGetMacro(TwistingFriction, double);

  vtkSetMacro(SurfaceEnergy, double);
  vtkGetMacro(SurfaceEnergy, double);

 protected:
  vtkParticleInteraction() = default;
  ~vtkParticleInteraction() override = default;

  void Declare(vtkPolyData* output) override;

 private:
  std::string First;
  std::string Second;
  double Friction = -1;
  double Restitution = -1;
  double RollingFriction = -1;
  double TwistingFriction = -1;
  double SurfaceEnergy = -1;
};

#endif
