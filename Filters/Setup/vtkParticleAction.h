#ifndef vtkParticleAction_h
#define vtkParticleAction_h

#include "Filters/Setup/vtkParticleSetup.h"

/// What supports and loads share: a region, and a second output that shows where they act.
class PARTICLEMECHANICSFILTERS_EXPORT vtkParticleAction : public vtkParticleSetup {
 public:
  vtkAbstractTypeMacro(vtkParticleAction, vtkParticleSetup);
  vtkParticleAction(const vtkParticleAction&) = delete;
  void operator=(const vtkParticleAction&) = delete;

  enum Ports { BODY, MARKERS };

  /// By default the whole body.
  void SetRegion(vtkParticleParameters* region) { this->SetParameters(region); }

  vtkTypeBool ProcessRequest(vtkInformation* request, vtkInformationVector** inputs,
                             vtkInformationVector* outputs) override;

 protected:
  vtkParticleAction() { this->SetNumberOfOutputPorts(MARKERS + 1); }
  ~vtkParticleAction() override = default;

  int FillOutputPortInformation(int port, vtkInformation* info) override;
  int RequestData(vtkInformation* request, vtkInformationVector** inputs,
                  vtkInformationVector* outputs) override;
};

#endif
