#ifndef vtkCompareWithFEA_h
#define vtkCompareWithFEA_h

#include "Filters/Results/vtkResultFilter.h"

/// Samples a reference (input 1) at the undeformed points of a result (input 0). Output 0 is the
/// result with the reference and the errors on it, and output 1 is a summary table. If the
/// reference is a table, it is a deflection curve, and so is output 0.
class PARTICLEMECHANICSFILTERS_EXPORT vtkCompareWithFEA : public vtkResultFilter {
 public:
  static vtkCompareWithFEA* New();
  vtkTypeMacro(vtkCompareWithFEA, vtkResultFilter);
  vtkCompareWithFEA(const vtkCompareWithFEA&) = delete;
  void operator=(const vtkCompareWithFEA&) = delete;

  void SetReferenceConnection(vtkAlgorithmOutput* reference) {
    this->SetInputConnection(1, reference);
  }

  /// As DisplacementArray; "None" leaves stress out.
  vtkSetStdStringFromCharMacro(StressArray);
  vtkGetCharFromStdStringMacro(StressArray);

  /// Of the last two of 6 components: 0 by their names (the default), 1 YZ XZ, 2 XZ YZ.
  vtkSetClampMacro(StressOrder, int, 0, 2);
  vtkGetMacro(StressOrder, int);

  /// Multiplies the reference's stress; the default is 1.
  vtkSetMacro(StressScale, double);
  vtkGetMacro(StressScale, double);

  /// Of a reference that is a table. By default it is found.
  vtkSetStdStringFromCharMacro(DistanceColumn);
  vtkGetCharFromStdStringMacro(DistanceColumn);

  enum Steps { SAME_TIME, LAST, GIVEN_TIME };

  /// Which of the reference's time steps to take; by default the nearest to the input's time.
  vtkSetMacro(ReferenceStep, int);
  vtkGetMacro(ReferenceStep, int);

  /// For GIVEN_TIME.
  vtkSetMacro(ReferenceTime, double);
  vtkGetMacro(ReferenceTime, double);

 protected:
  vtkCompareWithFEA();
  ~vtkCompareWithFEA() override = default;

  vtkExecutive* CreateDefaultExecutive() override;
  int FillInputPortInformation(int port, vtkInformation* info) override;
  int FillOutputPortInformation(int port, vtkInformation* info) override;
  int RequestDataObject(vtkInformation* request, vtkInformationVector** inputs,
                        vtkInformationVector* outputs) override;
  int RequestUpdateExtent(vtkInformation* request, vtkInformationVector** inputs,
                          vtkInformationVector* outputs) override;
  int RequestData(vtkInformation* request, vtkInformationVector** inputs,
                  vtkInformationVector* outputs) override;

 private:
  double WantedTime(double asked);

  std::string StressArray;
  int StressOrder = 0;
  double StressScale = 1;
  std::string DistanceColumn;
  int ReferenceStep = SAME_TIME;
  double ReferenceTime = 0;
};

#endif
