#include "vtkMPMSolver.h"

#include <vtkObjectFactory.h>

#include "Core/MPM/Solver.h"

vtkStandardNewMacro(vtkMPMSolver);

std::vector<double> vtkMPMSolver::PhysicalProperties() const {
  return {this->CellSize, static_cast<double>(this->ParticlesPerCell)};
}

std::unique_ptr<pm::Simulation> vtkMPMSolver::Simulate(pm::Model model,
                                                       const pm::RunSettings& run) const {
  return pm::mpm::simulate(std::move(model), {run, this->CellSize, this->ParticlesPerCell});
}
