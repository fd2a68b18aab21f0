#include "Filters/Display/vtkSnowLook.h"

#include <vtkObjectFactory.h>
#include <vtkPVDataInformation.h>
#include <vtkSMPropertyHelper.h>
#include <vtkSMSettings.h>
#include <vtkSMSourceProxy.h>

vtkStandardNewMacro(vtkSnowLook);

void vtkSnowLook::PostInitializeProxy(vtkSMProxy* display, vtkPVXMLElement* /*hint*/,
                                      vtkMTimeType /*time*/) {
  // ParaView finds a colour map by its array's name. The user's own settings rank above these.
  constexpr double lowestPriority = 0;
  vtkSMSettings::GetInstance()->AddCollectionFromString(
      R"({"array_lookup_tables": {"Density": {"PVLookupTable": {"ColorSpace": 0, "RGBPoints":
          [0, 0.4, 0.5, 0.68,  0.1, 0.88, 0.93, 1,  0.5, 1, 1, 1,  1, 0.85, 0.92, 1]}}}})",
      lowestPriority);

  auto* source = vtkSMSourceProxy::SafeDownCast(vtkSMPropertyHelper(display, "Input").GetAsProxy());
  const int* extent = source->GetDataInformation()->GetExtent();
  const bool isFlat = extent[0] == extent[1] || extent[2] == extent[3] || extent[4] == extent[5];
  vtkSMPropertyHelper(display, "Representation").Set(isFlat ? "Surface" : "Volume");
  if (!isFlat) {
    vtkSMPropertyHelper(display, "Shade").Set(1);
    vtkSMPropertyHelper(display, "Ambient").Set(0.35);
  }
}
