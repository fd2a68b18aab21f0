#pragma once

#include <thrust/sort.h>

#include <algorithm>
#include <functional>

#include "Core/Backends/Cuda/BallThreads.h"
#include "Core/Backends/Cuda/Launch.h"

namespace pm::PM_THREAD_LANES {

/// The sites that can collide. They keep the slots that they came with.
class Balls final : public device::ContactDevice {
 public:
  Balls(int siteCount, std::function<SiteView()> sites)
      : siteCount_(siteCount), sites_(std::move(sites)) {}

  double* contactForces() { return contactForces_.raw(); }

  void upload(const Contents& contents, const std::vector<dem::Surface>& surfaces,
              const dem::ContactUnits& units, double skin) override {
    balls_.load(contents.balls);
    surfaces_.load(surfaces);
    units_ = units;
    skin_ = skin;
    std::vector<double> forces(3L * siteCount_);
    for (const device::Ball& ball : contents.balls) {
      largestRadius_ = std::max(largestRadius_, ball.radius);
      std::copy_n(ball.load.force.at, 3, &forces[3L * ball.id]);
    }
    contactForces_.load(forces);

    std::vector<std::vector<Partner>> lists(count());
    for (const dem::PairTouch& pair : contents.pairs) {
      lists[pair.first].push_back({pair.second, pair.memory});
      lists[pair.second].push_back({pair.first, pair.memory});
    }
    std::vector<int> firsts = {0};
    std::vector<Partner> partners;
    for (std::vector<Partner>& list : lists) {
      std::sort(list.begin(), list.end(),
                [](const Partner& a, const Partner& b) { return a.slot < b.slot; });
      partners.insert(partners.end(), list.begin(), list.end());
      firsts.push_back(static_cast<int>(partners.size()));
    }
    firsts_.load(firsts);
    partners_.load(partners);
  }

  Contents download() const override {
    Contents contents{balls_.onHost(), {}};
    const std::vector<int> firsts = firsts_.onHost();
    const std::vector<Partner> partners = partners_.onHost();
    for (int slot = 0; slot < count(); ++slot) {
      for (int i = firsts[slot]; i < firsts[slot + 1]; ++i) {
        if (slot < partners[i].slot) {
          contents.pairs.push_back({slot, partners[i].slot, partners[i].memory});
        }
      }
    }
    return contents;
  }

  std::vector<device::MoveTally> move() override {
    moveTallies_.assign(tallyCopies, device::MoveTally{});
    launchThreads(count(), MoveThread{sites_(), balls_.raw(), moveTallies_.raw()});
    return moveTallies_.onHost();
  }

  bool listNeighbours() override {
    keys_.resize(count());
    slots_.resize(count());
    const Cells cells{2 * largestRadius_ + skin_, keys_.raw(), slots_.raw(), count()};
    launchThreads(count(), CellThread{cells, balls_.raw()});
    thrust::sort_by_key(keys_.begin(), keys_.end(), slots_.begin());

    firsts_.swap(oldFirsts_);
    partners_.swap(oldPartners_);
    const PartnerLists old{oldFirsts_.raw(), oldPartners_.raw()};
    firsts_.resize(count() + 1);
    launchThreads(count(),
                  PartnerThread<false>{sites_(), cells, balls_.raw(), skin_, old, lists()});
    partners_.resize(sumCounts(firsts_));
    launchThreads(partners_.empty() ? 0 : count(),
                  PartnerThread<true>{sites_(), cells, balls_.raw(), skin_, old, lists()});
    return !partners_.empty();
  }

  dem::CriticalRate findLoads(double step) override {
    criticalRate_.assign(1, RateTally{});
    launchThreads(count(), ContactThread{balls_.raw(), lists(), surfaces_.raw(), units_, step,
                                         contactForces(), criticalRate_.raw()});
    launchThreads(count(), HighestRateThread{balls_.raw(), criticalRate_.raw()});
    const int slot = static_cast<int>(criticalRate_.onHost().front().slot);
    return slot >= 0 ? criticalRateOf(balls_[slot]) : dem::CriticalRate();
  }

 private:
  int count() const { return static_cast<int>(balls_.size()); }
  PartnerLists lists() { return {firsts_.raw(), partners_.raw()}; }

  int siteCount_;
  std::function<SiteView()> sites_;
  dem::ContactUnits units_;
  double skin_ = 0;
  double largestRadius_ = 0;
  DeviceArray<device::Ball> balls_;
  DeviceArray<dem::Surface> surfaces_;
  DeviceArray<double> contactForces_;
  DeviceArray<std::uint64_t> keys_;
  DeviceArray<int> slots_, firsts_, oldFirsts_;
  DeviceArray<Partner> partners_, oldPartners_;
  DeviceArray<device::MoveTally> moveTallies_;
  DeviceArray<RateTally> criticalRate_;
};

}  // namespace pm::PM_THREAD_LANES
