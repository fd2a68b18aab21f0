#include "PythonModule.h"

#include <vtkNew.h>
#include <vtkPVPythonModule.h>

#include "PythonSource.h"

namespace pm {

void registerPythonModule() {
  vtkNew<vtkPVPythonModule> module;
  module->SetFullName("particlemechanics");
  module->SetSource(pythonSource);
  vtkPVPythonModule::RegisterModule(module);
}

}  // namespace pm
