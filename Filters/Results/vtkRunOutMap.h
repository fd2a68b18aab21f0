#ifndef vtkRunOutMap_h
#define vtkRunOutMap_h

#include <vtkPolyDataAlgorithm.h>

#include <memory>
#include <vector>

#include "Filters/Parallel/RankExecutive.h"
#include "ParticleMechanicsFiltersModule.h"

/// A terrain with the greatest depth and speed of the particles over it, in all frames so far.
class PARTICLEMECHANICSFILTERS_EXPORT vtkRunOutMap : public vtkPolyDataAlgorithm {
 public:
  static vtkRunOutMap* New();
  vtkTypeMacro(vtkRunOutMap, vtkPolyDataAlgorithm);
  vtkRunOutMap(const vtkRunOutMap&) = delete;
  void operator=(const vtkRunOutMap&) = delete;

 protected:
  vtkRunOutMap();
  ~vtkRunOutMap() override;
  vtkExecutive* CreateDefaultExecutive() override { return pm::newRankExecutive(); }

  int FillInputPortInformation(int port, vtkInformation* info) override;
  int RequestInformation(vtkInformation* request, vtkInformationVector** inputs,
                         vtkInformationVector* outputs) override;
  int RequestUpdateExtent(vtkInformation* request, vtkInformationVector** inputs,
                          vtkInformationVector* outputs) override;
  int RequestData(vtkInformation* request, vtkInformationVector** inputs,
                  vtkInformationVector* outputs) override;

 private:
  struct Map;

  std::vector<double> Times;
  int NextFrame = 0;
  int LastFrame = 0;
  std::unique_ptr<Map> Current;
};

#endif
