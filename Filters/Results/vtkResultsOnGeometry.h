#ifndef vtkResultsOnGeometry_h
#define vtkResultsOnGeometry_h

#include <vtkPolyDataAlgorithm.h>

#include "Filters/Parallel/RankExecutive.h"
#include "ParticleMechanicsFiltersModule.h"

/// The surface of a seed geometry (input 1), deformed as a solver's output (input 0) is, and with
/// its point arrays.
class PARTICLEMECHANICSFILTERS_EXPORT vtkResultsOnGeometry : public vtkPolyDataAlgorithm {
 public:
  static vtkResultsOnGeometry* New();
  vtkTypeMacro(vtkResultsOnGeometry, vtkPolyDataAlgorithm);
  vtkResultsOnGeometry(const vtkResultsOnGeometry&) = delete;
  void operator=(const vtkResultsOnGeometry&) = delete;

  void SetGeometryConnection(vtkAlgorithmOutput* geometry) {
    this->SetInputConnection(1, geometry);
  }

  /// The body to follow; the default, −1, is all of them.
  vtkSetMacro(BodyId, int);
  vtkGetMacro(BodyId, int);

  /// Whether to split large faces, so that they can bend; on by default.
  vtkSetMacro(Refine, bool);
  vtkGetMacro(Refine, bool);

 protected:
  vtkResultsOnGeometry() { this->SetNumberOfInputPorts(2); }
  ~vtkResultsOnGeometry() override = default;
  vtkExecutive* CreateDefaultExecutive() override;

  int FillInputPortInformation(int port, vtkInformation* info) override;
  int RequestData(vtkInformation* request, vtkInformationVector** inputs,
                  vtkInformationVector* outputs) override;

 private:
  int BodyId = -1;
  bool Refine = true;
};

#endif
