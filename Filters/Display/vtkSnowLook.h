#ifndef vtkSnowLook_h
#define vtkSnowLook_h

#include <vtkSMProxyInitializationHelper.h>

#include "ParticleMechanicsFiltersModule.h"

/// Makes a new display of Particle Density white and, in 3D, a lit volume.
class PARTICLEMECHANICSFILTERS_EXPORT vtkSnowLook : public vtkSMProxyInitializationHelper {
 public:
  static vtkSnowLook* New();
  vtkTypeMacro(vtkSnowLook, vtkSMProxyInitializationHelper);
  vtkSnowLook(const vtkSnowLook&) = delete;
  void operator=(const vtkSnowLook&) = delete;

  void PostInitializeProxy(vtkSMProxy* display, vtkPVXMLElement* hint, vtkMTimeType time) override;

 protected:
  vtkSnowLook() = default;
  ~vtkSnowLook() override = default;
};

#endif
