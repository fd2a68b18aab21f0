#include "vtkDeflectionCurve.h"

#include <vtkInformation.h>
#include <vtkObjectFactory.h>
#include <vtkPointData.h>

#include "Core/Analysis/DeflectionCurve.h"
#include "Core/Model/Error.h"
#include "Filters/FrameOutput.h"
#include "Filters/Guard.h"
#include "Filters/SeedGeometry.h"

vtkStandardNewMacro(vtkDeflectionCurve);

int vtkDeflectionCurve::FillInputPortInformation(int /*port*/, vtkInformation* info) {
  info->Set(vtkAlgorithm::INPUT_REQUIRED_DATA_TYPE(), "vtkDataSet");
  info->Append(vtkAlgorithm::INPUT_REQUIRED_DATA_TYPE(), "vtkCompositeDataSet");
  return 1;
}

int vtkDeflectionCurve::RequestData(vtkInformation* /*request*/, vtkInformationVector** inputs,
                                    vtkInformationVector* outputs) {
  pm::guarded(this, [&] {
    const vtkSmartPointer<vtkDataSet> body = pm::merged(vtkDataObject::GetData(inputs[0]));
    vtkDataArray* moved = body->GetPointData()->GetArray("Displacement");
    if (moved == nullptr || moved->GetNumberOfComponents() != 3) {
      throw pm::Error(
          "Input has no point array Displacement with 3 components. Connect a solver's Particles.");
    }
    // Mass, unlike Volume, keeps the long axis in one place as the body deforms.
    vtkDataArray* masses = body->GetPointData()->GetArray("Mass");
    const vtkIdType count = body->GetNumberOfPoints();
    pm::Points positions(count);
    pm::Points displacements(count);
    Eigen::VectorXd weights(count);
    for (vtkIdType i = 0; i < count; ++i) {
      moved->GetTuple(i, displacements[i].data());
      positions[i] = pm::Vector3(body->GetPoint(i)) - displacements[i];
      weights[i] = masses != nullptr ? masses->GetComponent(i, 0) : 1;
      if (!positions[i].allFinite() || !std::isnormal(weights[i]) || weights[i] < 0) {
        throw pm::Error("Point ", i,
                        " lacks a finite position, Displacement or positive Mass. Remove such "
                        "points with Threshold.");
      }
    }
    const std::vector<pm::Array> curve =
        pm::deflectionCurve(positions, displacements, weights,
                            {pm::Vector3(this->Point1), pm::Vector3(this->Point2), this->Resolution,
                             pm::Vector3(this->Direction)});
    vtkTable::GetData(outputs)->ShallowCopy(pm::tableOf(curve, curve.front().values.cols(), {}));
  });
  return 1;
}
