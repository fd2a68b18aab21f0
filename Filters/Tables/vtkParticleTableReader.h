#ifndef vtkParticleTableReader_h
#define vtkParticleTableReader_h

#include <vtkTableAlgorithm.h>

#include <string>
#include <vector>

#include "ParticleMechanicsFiltersModule.h"

namespace pm {
struct DumpSnapshot;
}

/// Reads delimited text as people save it, or a text dump of LAMMPS or LIGGGHTS, whose snapshots
/// are its time steps. A bad file gives an error and an empty table.
class PARTICLEMECHANICSFILTERS_EXPORT vtkParticleTableReader : public vtkTableAlgorithm {
 public:
  static vtkParticleTableReader* New();
  vtkTypeMacro(vtkParticleTableReader, vtkTableAlgorithm);
  vtkParticleTableReader(const vtkParticleTableReader&) = delete;
  void operator=(const vtkParticleTableReader&) = delete;

  vtkSetStdStringFromCharMacro(FileName);
  vtkGetCharFromStdStringMacro(FileName);

 protected:
  vtkParticleTableReader();
  ~vtkParticleTableReader() override;

  int RequestInformation(vtkInformation* request, vtkInformationVector** inputs,
                         vtkInformationVector* outputs) override;
  int RequestData(vtkInformation* request, vtkInformationVector** inputs,
                  vtkInformationVector* outputs) override;

 private:
  std::string FileName;
  std::vector<pm::DumpSnapshot> Snapshots;
};

#endif
