#include "Filters/Solvers/vtkMPMSolver.h"

#include <vtkObjectFactory.h>

#include "Core/MPM/Solver.h"

vtkStandardNewMacro(vtkMPMSolver);

std::vector<double> vtkMPMSolver::PhysicalProperties() const {
  std::vector<double> values = {this->CellSize, this->Transfer == 1 ? this->FLIPRatio : 0};
  for (const int choice : {this->ParticlesPerCell, this->Kernel, this->Transfer, this->Integration,
                           this->Contact, this->LiquidPressure, this->ParticleVolumes}) {
    values.push_back(choice);
  }
  return values;
}

std::unique_ptr<pm::Simulation> vtkMPMSolver::Simulate(pm::Model model,
                                                       const pm::RunSettings& run) const {
  pm::mpm::Settings settings{run, this->CellSize, this->ParticlesPerCell};
  settings.cubic = this->Kernel == 1;
  settings.flip = this->Transfer == 1;
  settings.flipRatio = this->FLIPRatio;
  settings.semiImplicit = this->Integration == 1;
  settings.rasterisedVolumes = this->ParticleVolumes == 1;
  settings.contact = static_cast<pm::mpm::Choice>(this->Contact);
  settings.smoothPressure = static_cast<pm::mpm::Choice>(this->LiquidPressure);
  settings.equilibrium = this->GetAnalysis() == EQUILIBRIUM;
  return pm::mpm::simulate(std::move(model), settings);
}
