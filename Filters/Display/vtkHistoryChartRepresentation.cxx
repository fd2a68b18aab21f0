#include "Filters/Display/vtkHistoryChartRepresentation.h"

#include <vtkDataSetAttributes.h>
#include <vtkObjectFactory.h>
#include <vtkTable.h>

vtkStandardNewMacro(vtkHistoryChartRepresentation);

vtkSmartPointer<vtkDataObject> vtkHistoryChartRepresentation::TransformInputData(
    vtkDataObject* data) {
  auto* table = vtkTable::SafeDownCast(data);
  if (table == nullptr || table->GetNumberOfRows() != 1) {
    return this->Superclass::TransformInputData(data);
  }
  vtkNew<vtkTable> twice;
  twice->DeepCopy(table);
  twice->GetRowData()->InsertTuple(1, 0, table->GetRowData());
  return this->Superclass::TransformInputData(twice);
}
