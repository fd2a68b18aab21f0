#ifndef vtkParticleStart_h
#define vtkParticleStart_h

#include "Filters/Setup/vtkParticleSetup.h"

/// Declares one frame of a solver's output as the state in which a new run's bodies start.
class PARTICLEMECHANICSFILTERS_EXPORT vtkParticleStart : public vtkParticleSetup {
 public:
  static vtkParticleStart* New();
  vtkTypeMacro(vtkParticleStart, vtkParticleSetup);
  vtkParticleStart(const vtkParticleStart&) = delete;
  void operator=(const vtkParticleStart&) = delete;

  /// Of the frame. If it is negative, as by default, the input's last frame is taken.
  vtkSetMacro(Time, double);
  vtkGetMacro(Time, double);

 protected:
  vtkParticleStart() = default;
  ~vtkParticleStart() override = default;

#ifndef __VTK_WRAP__
  std::vector<double> TimesToRead(const std::vector<double>& offered) override;
  void Describe(pm::SetupEntry& entry) override;
#endif

 private:
  double Time = -1;
};

#endif
