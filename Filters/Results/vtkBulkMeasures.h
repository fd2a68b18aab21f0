#ifndef vtkBulkMeasures_h
#define vtkBulkMeasures_h

#include <vtkSmartPointer.h>
#include <vtkTableAlgorithm.h>

#include <memory>
#include <string>
#include <vector>

#include "Filters/Parallel/RankExecutive.h"
#include "ParticleMechanicsFiltersModule.h"

class vtkParticleParameters;

/// The mass, flow, packing, mixing and surface slope of the particles in a region, with a row for
/// each frame so far.
class PARTICLEMECHANICSFILTERS_EXPORT vtkBulkMeasures : public vtkTableAlgorithm {
 public:
  static vtkBulkMeasures* New();
  vtkTypeMacro(vtkBulkMeasures, vtkTableAlgorithm);
  vtkBulkMeasures(const vtkBulkMeasures&) = delete;
  void operator=(const vtkBulkMeasures&) = delete;

  /// By default all of space.
  void SetRegion(vtkParticleParameters* region);

  /// The point array that tells the kinds of grain apart; by default BodyId.
  vtkSetStdStringFromCharMacro(MixingArray);
  vtkGetCharFromStdStringMacro(MixingArray);

  /// The grains in a sample of the mixing index; by default 10.
  vtkSetMacro(SampleSize, int);
  vtkGetMacro(SampleSize, int);

  /// The default, (0, 0, 0), is against the run's gravity.
  vtkSetVector3Macro(Up, double);
  vtkGetVector3Macro(Up, double);

  vtkMTimeType GetMTime() override;

 protected:
  vtkBulkMeasures();
  ~vtkBulkMeasures() override;
  vtkExecutive* CreateDefaultExecutive() override { return pm::newRankExecutive(); }

  int FillInputPortInformation(int port, vtkInformation* info) override;
  int RequestInformation(vtkInformation* request, vtkInformationVector** inputs,
                         vtkInformationVector* outputs) override;
  int RequestUpdateExtent(vtkInformation* request, vtkInformationVector** inputs,
                          vtkInformationVector* outputs) override;
  int RequestData(vtkInformation* request, vtkInformationVector** inputs,
                  vtkInformationVector* outputs) override;

 private:
  struct Series;

  vtkSmartPointer<vtkParticleParameters> Region;
  std::string MixingArray = "BodyId";
  int SampleSize = 10;
  double Up[3] = {0, 0, 0};

  std::vector<double> Times;
  int FramesMeasured = 0;
  int FramesAsked = 1;
  std::unique_ptr<Series> Current;
};

#endif
