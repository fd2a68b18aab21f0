#ifndef vtkParticleLook_h
#define vtkParticleLook_h

#include <vtkSMProxyInitializationHelper.h>

#include "ParticleMechanicsFiltersModule.h"

/// Sets up a new display as its hint's attribute `of` says: Particles at their true radius, Walls
/// that can be seen through, or the markers of a Support or a Load.
class PARTICLEMECHANICSFILTERS_EXPORT vtkParticleLook : public vtkSMProxyInitializationHelper {
 public:
  static vtkParticleLook* New();
  vtkTypeMacro(vtkParticleLook, vtkSMProxyInitializationHelper);
  vtkParticleLook(const vtkParticleLook&) = delete;
  void operator=(const vtkParticleLook&) = delete;

  void PostInitializeProxy(vtkSMProxy* display, vtkPVXMLElement* hint, vtkMTimeType time) override;

 protected:
  vtkParticleLook() = default;
  ~vtkParticleLook() override = default;
};

#endif
