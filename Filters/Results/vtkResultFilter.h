#ifndef vtkResultFilter_h
#define vtkResultFilter_h

#include <vtkDataObjectAlgorithm.h>

#include <string>

#include "Filters/Parallel/RankExecutive.h"
#include "ParticleMechanicsFiltersModule.h"

namespace pm {
struct ResultOptions;
}

/// The properties with which a filter reads foreign FEA results.
class PARTICLEMECHANICSFILTERS_EXPORT vtkResultFilter : public vtkDataObjectAlgorithm {
 public:
  vtkAbstractTypeMacro(vtkResultFilter, vtkDataObjectAlgorithm);
  vtkResultFilter(const vtkResultFilter&) = delete;
  void operator=(const vtkResultFilter&) = delete;

  /// The array, or what the names of its split components share. By default it is found.
  vtkSetStdStringFromCharMacro(DisplacementArray);
  vtkGetCharFromStdStringMacro(DisplacementArray);

  /// Where the points are: 0 to find out (the default), 1 undeformed, 2 displaced.
  vtkSetClampMacro(Positions, int, 0, 2);
  vtkGetMacro(Positions, int);

  /// Multiplies positions and displacements; the default is 1.
  vtkSetMacro(LengthScale, double);
  vtkGetMacro(LengthScale, double);

 protected:
  vtkResultFilter() = default;
  ~vtkResultFilter() override = default;
  vtkExecutive* CreateDefaultExecutive() override { return pm::newRankExecutive(); }

#ifndef __VTK_WRAP__
  pm::ResultOptions Options() const;
#endif

 private:
  std::string DisplacementArray;
  int Positions = 0;
  double LengthScale = 1;
};

#endif
