#include "Filters/Parallel/MpiRanks.h"

#include <vtkDIYUtilities.h>
#include <vtkInformation.h>
#include <vtkInformationVector.h>
#include <vtkMultiProcessController.h>
#include <vtkStreamingDemandDrivenPipeline.h>

#include <numeric>
#include <vtksys/SystemInformation.hxx>

namespace pm {
namespace {

class ControllerTransport final : public Transport {
 public:
  explicit ControllerTransport(vtkMultiProcessController* controller)
      : controller_(controller), world_(vtkDIYUtilities::GetCommunicator(controller)) {}

  int count() const override { return world_.size(); }
  int rank() const override { return world_.rank(); }

  void reduce(double* values, std::size_t count, Reduction reduction) override {
    // The controller's own has a barrier before it.
    const std::vector<double> own(values, values + count);
    std::vector<double> all(count);
    if (reduction == Reduction::Sum) {
      diy::mpi::all_reduce(world_, own, all, std::plus<double>());
    } else {
      diy::mpi::all_reduce(world_, own, all, diy::mpi::maximum<double>());
    }
    std::copy(all.begin(), all.end(), values);
  }

  std::vector<char> gather(const std::vector<char>& own) override {
    const auto size = static_cast<vtkIdType>(own.size());
    std::vector<vtkIdType> sizes(count());
    controller_->AllGather(&size, sizes.data(), 1);
    std::vector<vtkIdType> starts(count());
    std::exclusive_scan(sizes.begin(), sizes.end(), starts.begin(), vtkIdType{0});
    std::vector<char> all(starts.back() + sizes.back());
    if (!all.empty()) {
      controller_->AllGatherV(own.data(), all.data(), size, sizes.data(), starts.data());
    }
    return all;
  }

  std::vector<int> sendersFor(const std::vector<int>& receivers) override {
    std::vector<int> sends(count());
    for (const int receiver : receivers) {
      sends[receiver] = 1;
    }
    std::vector<int> comes(count());
    diy::mpi::all_to_all(world_, sends, comes);
    std::vector<int> senders;
    for (int sender = 0; sender < count(); ++sender) {
      senders.insert(senders.end(), comes[sender], sender);
    }
    return senders;
  }

  Mailbox deliver(const Mailbox& mailbox, const std::vector<int>& senders) override {
    constexpr int tag = 20551;
    std::vector<diy::mpi::request> sending;
    for (const auto& [receiver, buffer] : mailbox) {
      sending.push_back(world_.isend(receiver, tag, buffer.bytes));
    }
    Mailbox received;
    for (const int sender : senders) {
      world_.recv(sender, tag, received[sender].bytes);
    }
    for (diy::mpi::request& request : sending) {
      request.wait();
    }
    return received;
  }

 private:
  vtkMultiProcessController* controller_;
  diy::mpi::communicator world_;
};

}  // namespace

Ranks ranksFor(vtkInformation* request, vtkInformationVector* outputs) {
  using Streamer = vtkStreamingDemandDrivenPipeline;
  vtkMultiProcessController* controller = vtkMultiProcessController::GetGlobalController();
  vtkInformation* asked =
      outputs->GetInformationObject(std::max(request->Get(Streamer::FROM_OUTPUT_PORT()), 0));
  const int pieces = asked->Get(Streamer::UPDATE_NUMBER_OF_PIECES());
  if (pieces < 2 || controller == nullptr || pieces != controller->GetNumberOfProcesses()) {
    return {};
  }
  static const Ranks world(std::make_unique<ControllerTransport>(controller));
  return world;
}

int ranksOnThisMachine(const Ranks& ranks) {
  const std::size_t own = std::hash<std::string>()(vtksys::SystemInformation().GetHostname());
  const std::vector<std::size_t> all = ranks.gather(std::vector{own});
  return static_cast<int>(std::count(all.begin(), all.end(), own));
}

}  // namespace pm
