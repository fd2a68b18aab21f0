#include "Filters/Tables/SavedTable.h"

#include <vtkDelimitedTextReader.h>
#include <vtkMetaReader.h>

#include <vtksys/SystemTools.hxx>

#include "Core/Model/Error.h"
#include "Filters/Tables/DelimitedText.h"

namespace pm {

vtkSmartPointer<vtkDataObject> asSaved(vtkDataObject* data, vtkAlgorithm* filter, int port,
                                       int connection) {
  vtkAlgorithm* source = filter->GetInputAlgorithm(port, connection);
  if (source->IsA("vtkPVPostFilter") != 0) {
    source = source->GetInputAlgorithm();
  }
  auto* series = vtkMetaReader::SafeDownCast(source);
  auto* reader =
      vtkDelimitedTextReader::SafeDownCast(series != nullptr ? series->GetReader() : source);
  // Under MPI only the first rank has the table. A user who has said how to split it is obeyed.
  if (reader == nullptr || data->GetNumberOfElements(vtkDataObject::ROW) == 0 ||
      reader->GetFileName() == nullptr || !vtksys::SystemTools::FileExists(reader->GetFileName()) ||
      std::string(reader->GetFieldDelimiterCharacters()).find_first_not_of(",;| \t") !=
          std::string::npos) {
    return data;
  }
  const std::string file = reader->GetFileName();
  return about(file, [&] { return tableIn(contentOf(file), !reader->GetHaveHeaders()); });
}

}  // namespace pm
