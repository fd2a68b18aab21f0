#include "Filters/ExtentNews.h"

#include <vtkCallbackCommand.h>
#include <vtkImageData.h>
#include <vtkInformation.h>
#include <vtkInformationExecutivePortVectorKey.h>
#include <vtkStreamingDemandDrivenPipeline.h>
#include <vtkWeakPointer.h>

#include <array>
#include <map>
#include <vector>

namespace pm {
namespace {

using Extents = vtkStreamingDemandDrivenPipeline;

using Connection = std::pair<vtkWeakPointer<vtkInformation>, int>;

// It outlives every consumer, also at exit.
std::map<vtkObject*, std::vector<Connection>>& watchedConsumers() {
  static auto* const all = new std::map<vtkObject*, std::vector<Connection>>;
  return *all;
}

void unlist(vtkObject* consumer, unsigned long /*event*/, void* /*client*/, void* /*data*/) {
  for (const auto& [port, input] : watchedConsumers()[consumer]) {
    if (port != nullptr) {
      vtkExecutive::CONSUMERS()->Remove(port, static_cast<vtkExecutive*>(consumer), input);
    }
  }
  watchedConsumers().erase(consumer);
}

void unlistWhenDestroyed(vtkExecutive* consumer, vtkInformation* port, int input) {
  std::vector<Connection>& connections = watchedConsumers()[consumer];
  if (connections.empty()) {
    vtkNew<vtkCallbackCommand> command;
    command->SetCallback(unlist);
    consumer->AddObserver(vtkCommand::DeleteEvent, command);
  }
  const Connection connection(port, input);
  if (std::find(connections.begin(), connections.end(), connection) == connections.end()) {
    connections.push_back(connection);
  }
}

std::vector<vtkInformation*> portsWithExtentOf(vtkInformation* ownPort) {
  std::array<int, 6> own{};
  ownPort->Get(Extents::WHOLE_EXTENT(), own.data());
  std::vector<vtkInformation*> ports = {ownPort};
  for (std::size_t next = 0; next < ports.size(); ++next) {
    vtkInformation* port = ports[next];
    for (int i = 0; i < vtkExecutive::CONSUMERS()->Length(port); ++i) {
      vtkExecutive* consumer = vtkExecutive::CONSUMERS()->GetExecutives(port)[i];
      unlistWhenDestroyed(consumer, port, vtkExecutive::CONSUMERS()->GetPorts(port)[i]);
      for (int output = 0; output < consumer->GetNumberOfOutputPorts(); ++output) {
        const int* extent = consumer->GetOutputInformation(output)->Get(Extents::WHOLE_EXTENT());
        if (extent != nullptr && std::equal(own.begin(), own.end(), extent)) {
          ports.push_back(consumer->GetOutputInformation(output));
        }
      }
    }
  }
  return ports;
}

}  // namespace

void describeImage(vtkImageData* image, vtkInformation* port) {
  port->Set(Extents::WHOLE_EXTENT(), image->GetExtent(), 6);
  port->Set(vtkDataObject::ORIGIN(), image->GetOrigin(), 3);
  port->Set(vtkDataObject::SPACING(), image->GetSpacing(), 3);
}

void announceImage(vtkImageData* image, vtkInformation* ownPort) {
  for (vtkInformation* port : portsWithExtentOf(ownPort)) {
    describeImage(image, port);
    port->Set(Extents::UPDATE_EXTENT(), image->GetExtent(), 6);
  }
}

void watchConsumers(vtkInformation* ownPort) { portsWithExtentOf(ownPort); }

}  // namespace pm
