#include "vtkMPMSolver.h"

#include <vtkObjectFactory.h>

#include "Core/MPM/Solver.h"
#include "Core/Model/Error.h"

vtkStandardNewMacro(vtkMPMSolver);

std::vector<double> vtkMPMSolver::PhysicalProperties() const {
  return {this->CellSize, static_cast<double>(this->ParticlesPerCell)};
}

std::unique_ptr<pm::Simulation> vtkMPMSolver::Simulate(pm::Model model,
                                                       const pm::RunSettings& run) const {
  if (this->GetAnalysis() != DYNAMIC) {
    throw pm::Error(
        "MPM Solver has only Analysis Dynamic. Use DEM Solver or FEA Solver for an equilibrium.");
  }
  return pm::mpm::simulate(std::move(model), {run, this->CellSize, this->ParticlesPerCell});
}
