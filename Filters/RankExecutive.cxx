#include "Filters/RankExecutive.h"

#include <vtkAlgorithm.h>
#include <vtkInformation.h>
#include <vtkInformationVector.h>
#include <vtkMultiProcessController.h>
#include <vtkPVCompositeDataPipeline.h>
#include <vtkPolyData.h>
#include <string_view>

namespace pm {
namespace {

class RankExecutive final : public vtkPVCompositeDataPipeline {
 public:
  RankExecutive() { this->InitializeObjectBase(); }
  bool hasFailed = false;

 protected:
  using vtkPVCompositeDataPipeline::ForwardUpstream;
  int ForwardUpstream(vtkInformation* request) override {
    const int result = this->vtkPVCompositeDataPipeline::ForwardUpstream(request);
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

 private:
  vtkNew<vtkPolyData> nothing_;
};

}  // namespace

vtkExecutive* newRankExecutive() { return new RankExecutive; }

bool hasUpstreamFailed(vtkAlgorithm* filter) {
  const auto* executive = dynamic_cast<RankExecutive*>(filter->GetExecutive());
  return executive != nullptr && executive->hasFailed;
}

}  // namespace pm
