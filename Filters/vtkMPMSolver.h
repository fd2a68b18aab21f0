#ifndef vtkMPMSolver_h
#define vtkMPMSolver_h

#include "vtkParticleSolver.h"

/// Runs its inputs by the material point method. The ports are Particles, History and Walls.
class PARTICLEMECHANICSFILTERS_EXPORT vtkMPMSolver : public vtkParticleSolver {
 public:
  static vtkMPMSolver* New();
  vtkTypeMacro(vtkMPMSolver, vtkParticleSolver);
  vtkMPMSolver(const vtkMPMSolver&) = delete;
  void operator=(const vtkMPMSolver&) = delete;

  /// Of the grid; the default, 0, is automatic.
  vtkSetMacro(CellSize, double);
  vtkGetMacro(CellSize, double);

  /// Up to 1000; the default, 0, gives 4 in 2D and 8 in 3D.
  vtkSetMacro(ParticlesPerCell, int);
  vtkGetMacro(ParticlesPerCell, int);

 protected:
  vtkMPMSolver() { this->SetNumberOfOutputPorts(WALLS + 1); }
  ~vtkMPMSolver() override = default;

#ifndef __VTK_WRAP__
  std::vector<double> PhysicalProperties() const override;
  std::unique_ptr<pm::Simulation> Simulate(pm::Model model,
                                           const pm::RunSettings& run) const override;
#endif

 private:
  double CellSize = 0;
  int ParticlesPerCell = 0;
};

#endif
