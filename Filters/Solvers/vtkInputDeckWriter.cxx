#include "Filters/Solvers/vtkInputDeckWriter.h"

#include <vtkInformation.h>
#include <vtkMultiProcessController.h>
#include <vtkObjectFactory.h>
#include <vtksys/FStream.hxx>

#include "Core/Stepping/Simulation.h"
#include "Filters/Parallel/Guard.h"
#include "Filters/Solvers/vtkParticleSolver.h"

vtkStandardNewMacro(vtkInputDeckWriter);

int vtkInputDeckWriter::FillInputPortInformation(int /*port*/, vtkInformation* info) {
  info->Set(vtkAlgorithm::INPUT_REQUIRED_DATA_TYPE(), "vtkDataObject");
  return 1;
}

void vtkInputDeckWriter::WriteData() {
  vtkMultiProcessController* processes = vtkMultiProcessController::GetGlobalController();
  if (processes != nullptr && processes->GetLocalProcessId() > 0) {
    return;
  }
  pm::guarded(this, {}, [&] {
    vtkAlgorithm* source = this;
    while (vtkParticleSolver::SafeDownCast(source) == nullptr &&
           source->GetTotalNumberOfInputConnections() > 0) {
      source = source->GetInputAlgorithm();
    }
    const auto* solver = vtkParticleSolver::SafeDownCast(source);
    if (solver == nullptr || solver->GetSimulation() == nullptr) {
      throw pm::Error(
          "An input deck is written from an FEA Solver that has run without an error. Select one.");
    }
    // So that a refusal leaves an earlier file as it was.
    std::ostringstream deck;
    deck.imbue(std::locale::classic());
    solver->GetSimulation()->writeInputDeck(deck);
    vtksys::ofstream file(this->FileName.c_str());
    if (!(file << deck.str() << std::flush)) {
      throw pm::Error("The file ", this->FileName, " cannot be written. Choose another FileName.");
    }
  });
}
