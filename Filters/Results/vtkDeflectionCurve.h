#ifndef vtkDeflectionCurve_h
#define vtkDeflectionCurve_h

#include "Filters/Results/vtkResultFilter.h"

/// A table of displacement, deflection, slope and curvature along a line of the undeformed body.
/// The input is a solver's output, or foreign FEA results.
class PARTICLEMECHANICSFILTERS_EXPORT vtkDeflectionCurve : public vtkResultFilter {
 public:
  static vtkDeflectionCurve* New();
  vtkTypeMacro(vtkDeflectionCurve, vtkResultFilter);
  vtkDeflectionCurve(const vtkDeflectionCurve&) = delete;
  void operator=(const vtkDeflectionCurve&) = delete;

  /// The line's start. If it equals Point2, as by default, the line is the body's long axis.
  vtkSetVector3Macro(Point1, double);
  vtkGetVector3Macro(Point1, double);

  /// The line's end.
  vtkSetVector3Macro(Point2, double);
  vtkGetVector3Macro(Point2, double);

  /// The number of intervals, from 1 to 100000; the default is 100.
  vtkSetMacro(Resolution, int);
  vtkGetMacro(Resolution, int);

  /// Of positive deflection. By default, (0, 0, 0), the way across the line that moves most.
  vtkSetVector3Macro(Direction, double);
  vtkGetVector3Macro(Direction, double);

  /// Adds the columns EulerBernoulli and Timoshenko, for a solver's output; off by default.
  vtkSetMacro(BeamTheory, bool);
  vtkGetMacro(BeamTheory, bool);

 protected:
  vtkDeflectionCurve() = default;
  ~vtkDeflectionCurve() override = default;

  int FillInputPortInformation(int port, vtkInformation* info) override;
  int FillOutputPortInformation(int port, vtkInformation* info) override;
  int RequestData(vtkInformation* request, vtkInformationVector** inputs,
                  vtkInformationVector* outputs) override;

 private:
  double Point1[3] = {0, 0, 0};
  double Point2[3] = {0, 0, 0};
  int Resolution = 100;
  bool BeamTheory = false;
  double Direction[3] = {0, 0, 0};
};

#endif
