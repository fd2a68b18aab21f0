#ifndef vtkParticleWaterTable_h
#define vtkParticleWaterTable_h

#include "Filters/Setup/vtkParticleSetup.h"

/// Declares its input, a line or a surface, the water table.
class PARTICLEMECHANICSFILTERS_EXPORT vtkParticleWaterTable : public vtkParticleSetup {
 public:
  static vtkParticleWaterTable* New();
  vtkTypeMacro(vtkParticleWaterTable, vtkParticleSetup);
  vtkParticleWaterTable(const vtkParticleWaterTable&) = delete;
  void operator=(const vtkParticleWaterTable&) = delete;

  /// Of the water; the default is 1000.
  vtkSetMacro(Density, double);
  vtkGetMacro(Density, double);

 protected:
  vtkParticleWaterTable() = default;
  ~vtkParticleWaterTable() override = default;

#ifndef __VTK_WRAP__
  void Describe(pm::SetupEntry& entry) override;
#endif

 private:
  double Density = 1000;
};

#endif
