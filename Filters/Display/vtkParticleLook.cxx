#include "Filters/Display/vtkParticleLook.h"

#include <vtkBoundingBox.h>
#include <vtkObjectFactory.h>
#include <vtkPVDataInformation.h>
#include <vtkPVXMLElement.h>
#include <vtkSMPropertyHelper.h>
#include <vtkSMSourceProxy.h>

#include <algorithm>
#include <array>
#include <cmath>

namespace {

// ParaView draws sprites in single precision, without shifting them to the origin.
bool isFarFromOrigin(vtkPVDataInformation* data) {
  const vtkBoundingBox box(data->GetBounds());
  const auto isFar = [&](double bound) { return std::abs(bound) > 1e3 * box.GetDiagonalLength(); };
  return data->GetNumberOfPoints() > 1 &&
         std::any_of(data->GetBounds(), data->GetBounds() + 6, isFar);
}

}  // namespace

vtkStandardNewMacro(vtkParticleLook);

void vtkParticleLook::PostInitializeProxy(vtkSMProxy* display, vtkPVXMLElement* hint,
                                          vtkMTimeType /*time*/) {
  const std::string subject = hint->GetAttributeOrEmpty("of");
  const vtkSMPropertyHelper input(display, "Input");
  vtkPVDataInformation* data =
      vtkSMSourceProxy::SafeDownCast(input.GetAsProxy())->GetDataInformation(input.GetOutputPort());
  if (subject == "Particles") {
    vtkSMPropertyHelper(display, "Representation")
        .Set(isFarFromOrigin(data) ? "Surface" : "Point Gaussian");
    vtkSMPropertyHelper(display, "ShaderPreset").Set("Sphere");
    vtkSMPropertyHelper(display, "ScaleByArray").Set(1);
    vtkSMPropertyHelper(display, "SetScaleArray").SetInputArrayToProcess(0, "Radius");
    vtkSMPropertyHelper(display, "UseScaleFunction").Set(0);
    vtkSMPropertyHelper(display, "GaussianRadius").Set(1.0);
  } else if (subject == "Walls") {
    const vtkBoundingBox box(data->GetBounds());
    vtkSMPropertyHelper(display, "Opacity").Set(box.ComputeInnerDimension() == 3 ? 0.25 : 1.0);
  } else {
    const std::array<double, 3> colour =
        subject == "Support" ? std::array{0.15, 0.75, 0.45} : std::array{1.0, 0.35, 0.15};
    vtkSMPropertyHelper(display, "DiffuseColor").Set(colour.data(), 3);
  }
}
