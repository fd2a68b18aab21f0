#ifndef vtkHistoryChartRepresentation_h
#define vtkHistoryChartRepresentation_h

#include <vtkXYChartRepresentation.h>

#include "ParticleMechanicsFiltersModule.h"

/// A line chart that also takes a table of one row, as History is at time 0. VTK's reports an
/// error.
class PARTICLEMECHANICSFILTERS_EXPORT vtkHistoryChartRepresentation
    : public vtkXYChartRepresentation {
 public:
  static vtkHistoryChartRepresentation* New();
  vtkTypeMacro(vtkHistoryChartRepresentation, vtkXYChartRepresentation);
  vtkHistoryChartRepresentation(const vtkHistoryChartRepresentation&) = delete;
  void operator=(const vtkHistoryChartRepresentation&) = delete;

 protected:
  vtkHistoryChartRepresentation() = default;
  ~vtkHistoryChartRepresentation() override = default;

  vtkSmartPointer<vtkDataObject> TransformInputData(vtkDataObject* data) override;
};

#endif
