#include "Filters/Parallel/RankExecutive.h"

#include <vtkAlgorithm.h>
#include <vtkInformation.h>
#include <vtkInformationExecutivePortKey.h>
#include <vtkInformationVector.h>
#include <vtkMultiProcessController.h>
#include <vtkPVCompositeDataPipeline.h>
#include <vtkPolyData.h>

#include <string_view>

namespace pm {
namespace {

class RankExecutive final : public vtkPVCompositeDataPipeline {
 public:
  explicit RankExecutive(InputTime timeOf) : timeOf_(std::move(timeOf)) {
    this->InitializeObjectBase();
  }
  bool hasFailed = false;
  vtkSmartPointer<vtkDataObject> firstInput;

 protected:
  using vtkPVCompositeDataPipeline::ForwardUpstream;
  int ForwardUpstream(vtkInformation* request) override {
    const int result = timeOf_ && request->Has(REQUEST_DATA()) != 0
                           ? this->updateInputsInTurn(request)
                           : this->vtkPVCompositeDataPipeline::ForwardUpstream(request);
    vtkMultiProcessController* controller = vtkMultiProcessController::GetGlobalController();
    if (controller == nullptr || controller->GetNumberOfProcesses() < 2) {
      return result;
    }
    hasFailed = result == 0;
    // A producer that a script has filled on the first rank has no data set on the others.
    for (int port = 0; port < this->GetNumberOfInputPorts(); ++port) {
      for (int i = 0; i < this->GetNumberOfInputConnections(port); ++i) {
        vtkInformation* input = this->GetInputInformation(port, i);
        const auto* data = input->Get(vtkDataObject::DATA_OBJECT());
        if (data == nullptr || std::string_view(data->GetClassName()) == "vtkDataObject") {
          input->Set(vtkDataObject::DATA_OBJECT(), nothing_);
        }
      }
    }
    return 1;
  }

  // An image is made whole, whatever extent is asked for. Only the first rank has it, so only that
  // one would find an earlier extent lacking, and run alone.
  int NeedToExecuteData(int port, vtkInformationVector** inputs,
                        vtkInformationVector* outputs) override {
    vtkInformation* output = port >= 0 ? outputs->GetInformationObject(port) : nullptr;
    if (output != nullptr && output->Has(WHOLE_EXTENT()) != 0 &&
        this->Algorithm->IsA("vtkImageAlgorithm") != 0) {
      output->Set(UPDATE_EXTENT(), output->Get(WHOLE_EXTENT()), 6);
    }
    return this->vtkPVCompositeDataPipeline::NeedToExecuteData(port, inputs, outputs);
  }

 private:
  int updateInputsInTurn(vtkInformation* request) {
    const double asked = this->GetOutputInformation(std::max(request->Get(FROM_OUTPUT_PORT()), 0))
                             ->Get(UPDATE_TIME_STEP());
    firstInput = nullptr;
    int result = 1;
    for (int port = 0; port < this->GetNumberOfInputPorts(); ++port) {
      for (int i = 0; i < this->GetNumberOfInputConnections(port); ++i) {
        vtkInformation* input = this->GetInputInformation(port, i);
        input->Set(UPDATE_TIME_STEP(), timeOf_(port, input, asked));
        if (auto* source =
                vtkStreamingDemandDrivenPipeline::SafeDownCast(PRODUCER()->GetExecutive(input))) {
          source->PropagateUpdateExtent(PRODUCER()->GetPort(input));
        }
        result = std::min(result, this->ForwardUpstream(port, i, request));
        vtkDataObject* data = vtkDataObject::GetData(input);
        if (port == 0 && this->GetNumberOfInputPorts() > 1 && data != nullptr &&
            data->IsA("vtkDataSet") + data->IsA("vtkTable") + data->IsA("vtkCompositeDataSet") >
                0) {
          firstInput = vtk::TakeSmartPointer(data->NewInstance());
          firstInput->ShallowCopy(data);
        }
      }
    }
    return result;
  }

  InputTime timeOf_;
  vtkNew<vtkPolyData> nothing_;
};

}  // namespace

vtkExecutive* newRankExecutive(InputTime timeOf) { return new RankExecutive(std::move(timeOf)); }

vtkDataObject* firstInputOf(vtkAlgorithm* filter) {
  const auto* executive = dynamic_cast<RankExecutive*>(filter->GetExecutive());
  return executive != nullptr && executive->firstInput != nullptr
             ? executive->firstInput.Get()
             : filter->GetInputDataObject(0, 0);
}

double firstTimeOf(vtkInformation* input) {
  auto* const steps = RankExecutive::TIME_STEPS();
  auto* const key = input->Length(steps) > 0 ? steps : RankExecutive::TIME_RANGE();
  return input->Has(key) != 0 ? input->Get(key, 0) : 0.0;
}

bool hasUpstreamFailed(vtkAlgorithm* filter) {
  const auto* executive = dynamic_cast<RankExecutive*>(filter->GetExecutive());
  return executive != nullptr && executive->hasFailed;
}

}  // namespace pm
