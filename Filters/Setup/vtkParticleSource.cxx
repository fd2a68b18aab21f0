#include "Filters/Setup/vtkParticleSource.h"

#include "Filters/Parallel/Guard.h"

// Only the first rank runs it, as it does any source that cannot make pieces.
int vtkParticleSource::RequestData(vtkInformation* /*request*/, vtkInformationVector** /*inputs*/,
                                   vtkInformationVector* outputs) {
  pm::guarded(this, {}, [&] { this->Declare(vtkPolyData::GetData(outputs)); });
  return 1;
}
