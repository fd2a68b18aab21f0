#ifndef vtkSMParticleSourceProxy_h
#define vtkSMParticleSourceProxy_h

#include <vtkSMSourceProxy.h>

#include "ParticleMechanicsFiltersModule.h"

/// The proxy of a filter whose panel shows what it found as it ran. ParaView itself reads such
/// properties before the filter runs.
class PARTICLEMECHANICSFILTERS_EXPORT vtkSMParticleSourceProxy : public vtkSMSourceProxy {
 public:
  static vtkSMParticleSourceProxy* New();
  vtkTypeMacro(vtkSMParticleSourceProxy, vtkSMSourceProxy);
  vtkSMParticleSourceProxy(const vtkSMParticleSourceProxy&) = delete;
  void operator=(const vtkSMParticleSourceProxy&) = delete;

 protected:
  vtkSMParticleSourceProxy() = default;
  ~vtkSMParticleSourceProxy() override = default;

  void PostUpdateData(bool usesCache) override;
};

#endif
