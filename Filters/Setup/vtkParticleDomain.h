#ifndef vtkParticleDomain_h
#define vtkParticleDomain_h

#include "Filters/Setup/vtkParticleSource.h"

/// Declares a periodic cell, and shows its outline.
class PARTICLEMECHANICSFILTERS_EXPORT vtkParticleDomain : public vtkParticleSource {
 public:
  static vtkParticleDomain* New();
  vtkTypeMacro(vtkParticleDomain, vtkParticleSource);
  vtkParticleDomain(const vtkParticleDomain&) = delete;
  void operator=(const vtkParticleDomain&) = delete;

  vtkSetVector6Macro(Bounds, double);
  vtkGetVector6Macro(Bounds, double);

  /// By axis. All are by default.
  vtkSetVector3Macro(Periodic, int);
  vtkGetVector3Macro(Periodic, int);

  /// Negative in compression.
  vtkSetVector3Macro(StrainRate, double);
  vtkGetVector3Macro(StrainRate, double);

  /// Compressive; 0 for none.
  vtkSetVector3Macro(TargetStress, double);
  vtkGetVector3Macro(TargetStress, double);

  /// The time from which StrainRate acts.
  vtkSetMacro(StrainStart, double);
  vtkGetMacro(StrainStart, double);

 protected:
  vtkParticleDomain() = default;
  ~vtkParticleDomain() override = default;

  void Declare(vtkPolyData* output) override;

 private:
  double Bounds[6] = {-0.5, 0.5, -0.5, 0.5, -0.5, 0.5};
  int Periodic[3] = {1, 1, 1};
  double StrainRate[3] = {0, 0, 0};
  double TargetStress[3] = {0, 0, 0};
  double StrainStart = 0;
};

#endif
