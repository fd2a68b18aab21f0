#ifndef vtkParticleDensity_h
#define vtkParticleDensity_h

#include <vtkImageAlgorithm.h>

#include <string>
#include <vector>

#include "Filters/Parallel/RankExecutive.h"
#include "ParticleMechanicsFiltersModule.h"

/// Particles' mass, volume and chosen fields as image data that is just large enough for them.
class PARTICLEMECHANICSFILTERS_EXPORT vtkParticleDensity : public vtkImageAlgorithm {
 public:
  static vtkParticleDensity* New();
  vtkTypeMacro(vtkParticleDensity, vtkImageAlgorithm);
  vtkParticleDensity(const vtkParticleDensity&) = delete;
  void operator=(const vtkParticleDensity&) = delete;

  /// The default, 0, is the cell of MPM Solver, or else two particles' width.
  vtkSetMacro(CellSize, double);
  vtkGetMacro(CellSize, double);

  /// 0 for the solver's (the default), 1 for quadratic B-splines, 2 for cubic ones.
  vtkSetClampMacro(Kernel, int, 0, 2);
  vtkGetMacro(Kernel, int);

  /// The point arrays to average; none by default.
  void AddField(const char* name);
  void ClearFields();

 protected:
  vtkParticleDensity() = default;
  ~vtkParticleDensity() override = default;
  vtkExecutive* CreateDefaultExecutive() override { return pm::newRankExecutive(); }

  int FillInputPortInformation(int port, vtkInformation* info) override;
  int RequestInformation(vtkInformation* request, vtkInformationVector** inputs,
                         vtkInformationVector* outputs) override;
  int RequestUpdateExtent(vtkInformation* request, vtkInformationVector** inputs,
                          vtkInformationVector* outputs) override;
  int RequestData(vtkInformation* request, vtkInformationVector** inputs,
                  vtkInformationVector* outputs) override;

 private:
  double CellSize = 0;
  int Kernel = 0;
  std::vector<std::string> Fields;
};

#endif
