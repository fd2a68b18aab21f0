#include "vtkDEMSolver.h"

#include <vtkObjectFactory.h>

#include "Core/DEM/Solver.h"

vtkStandardNewMacro(vtkDEMSolver);

std::vector<double> vtkDEMSolver::PhysicalProperties() const {
  return {this->Spacing, this->BondDamping};
}

std::unique_ptr<pm::Simulation> vtkDEMSolver::Simulate(pm::Model model,
                                                       const pm::RunSettings& run) const {
  return pm::dem::simulate(std::move(model), {run, this->Spacing, this->BondDamping});
}
