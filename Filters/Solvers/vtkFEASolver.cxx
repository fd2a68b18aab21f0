#include "Filters/Solvers/vtkFEASolver.h"

#include <vtkInformation.h>
#include <vtkObjectFactory.h>

#include "Core/FEA/Solver.h"
#include "Core/Model/Error.h"

vtkStandardNewMacro(vtkFEASolver);

vtkFEASolver::vtkFEASolver() {
  this->SetNumberOfOutputPorts(HISTORY + 1);
  this->vtkParticleSolver::SetAnalysis(EQUILIBRIUM);
}

int vtkFEASolver::FillOutputPortInformation(int port, vtkInformation* info) {
  info->Set(vtkDataObject::DATA_TYPE_NAME(), port == HISTORY ? "vtkTable" : "vtkUnstructuredGrid");
  return 1;
}

vtkFEASolver::NamedValues vtkFEASolver::PhysicalProperties() const {
  NamedValues values = this->Superclass::PhysicalProperties();
  values.insert({{"ElementSize", {this->ElementSize}},
                 {"LargeDeflection", {this->LargeDeflection ? 1.0 : 0.0}}});
  return values;
}

std::unique_ptr<pm::Simulation> vtkFEASolver::Simulate(pm::Model model,
                                                       const pm::RunSettings& run) const {
  if (this->GetAnalysis() != EQUILIBRIUM) {
    throw pm::Error(
        "FEA Solver has only Analysis Equilibrium. Use DEM Solver or MPM Solver for motion.");
  }
  return pm::fea::simulate(std::move(model), {run, this->ElementSize, this->LargeDeflection});
}
