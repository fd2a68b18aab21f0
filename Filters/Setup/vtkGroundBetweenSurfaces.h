#ifndef vtkGroundBetweenSurfaces_h
#define vtkGroundBetweenSurfaces_h

#include <vtkPolyDataAlgorithm.h>

#include "Filters/Parallel/RankExecutive.h"
#include "ParticleMechanicsFiltersModule.h"

/// The closed surface of the ground between two surfaces or elevation rasters, and on a second port
/// the lower of them as triangles.
class PARTICLEMECHANICSFILTERS_EXPORT vtkGroundBetweenSurfaces : public vtkPolyDataAlgorithm {
 public:
  static vtkGroundBetweenSurfaces* New();
  vtkTypeMacro(vtkGroundBetweenSurfaces, vtkPolyDataAlgorithm);
  vtkGroundBetweenSurfaces(const vtkGroundBetweenSurfaces&) = delete;
  void operator=(const vtkGroundBetweenSurfaces&) = delete;

 protected:
  vtkGroundBetweenSurfaces();
  ~vtkGroundBetweenSurfaces() override = default;
  vtkExecutive* CreateDefaultExecutive() override { return pm::newRankExecutive(); }

  int FillInputPortInformation(int port, vtkInformation* info) override;
  int RequestInformation(vtkInformation* request, vtkInformationVector** inputs,
                         vtkInformationVector* outputs) override;
  int RequestData(vtkInformation* request, vtkInformationVector** inputs,
                  vtkInformationVector* outputs) override;
};

#endif
