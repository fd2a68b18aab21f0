#ifndef vtkInputDeckWriter_h
#define vtkInputDeckWriter_h

#include <vtkWriter.h>

#include <string>

#include "ParticleMechanicsFiltersModule.h"

/// Writes the model of the FEA Solver before it as an input deck for CalculiX or Abaqus.
class PARTICLEMECHANICSFILTERS_EXPORT vtkInputDeckWriter : public vtkWriter {
 public:
  static vtkInputDeckWriter* New();
  vtkTypeMacro(vtkInputDeckWriter, vtkWriter);
  vtkInputDeckWriter(const vtkInputDeckWriter&) = delete;
  void operator=(const vtkInputDeckWriter&) = delete;

  vtkSetStdStringFromCharMacro(FileName);
  vtkGetCharFromStdStringMacro(FileName);

 protected:
  vtkInputDeckWriter() = default;
  ~vtkInputDeckWriter() override = default;

  int FillInputPortInformation(int port, vtkInformation* info) override;
  void WriteData() override;

 private:
  std::string FileName;
};

#endif
