#include "Core/Platform/ThreadPool.h"

#include <hwy/cache_control.h>

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <memory>
#include <mutex>
#include <thread>
#include <utility>
#include <vector>

#include "Core/Platform/Platform.h"

namespace pm {
namespace {

class Signal {
 public:
  // Most waits are shorter than it takes to wake a thread.
  template <class Condition>
  void await(const Condition& holds) {
    constexpr std::chrono::microseconds longestSpin(100);
    const auto end = std::chrono::steady_clock::now() + longestSpin;
    while (!holds()) {
      if (std::chrono::steady_clock::now() > end) {
        std::unique_lock lock(mutex_);
        ++sleepers_;
        change_.wait(lock, holds);
        --sleepers_;
        return;
      }
      hwy::Pause();
    }
  }

  void notify() {
    if (sleepers_ > 0) {
      mutex_.lock();  // A sleeper holds it from its last look until it waits.
      mutex_.unlock();
      change_.notify_all();
    }
  }

 private:
  std::mutex mutex_;
  std::condition_variable change_;
  std::atomic<int> sleepers_ = 0;
};

// One thread of a pool. Its owner makes an offer, which it takes unless that is withdrawn first.
struct alignas(64) Helper {
  enum State { Idle, Offered, Working, Dismissed };

  bool answer(State reply) {
    State offered = Offered;
    return state.compare_exchange_strong(offered, reply);
  }

  void serve(int number) {
    letThreadUseAllPlaces();
    while (state != Dismissed) {
      called.await([&] { return state != Idle; });
      if (answer(Working)) {
        (*work)(number);
        state = Idle;
        finished.notify();
      }
    }
  }

  void call(State news) {
    state = news;
    called.notify();
  }

  std::atomic<State> state = Idle;
  const std::function<void(int)>* work = nullptr;
  Signal called;
  Signal finished;
};

class Pool {
 public:
  // It joins no thread, since after a fork there are none.
  ~Pool() {
    for (const std::shared_ptr<Helper>& helper : helpers_) {
      helper->call(Helper::Dismissed);
    }
  }

  void run(int threads, const std::function<void(int)>& work) {
    const std::size_t count = isRunning_ ? 0 : threads - 1;
    while (helpers_.size() < count) {
      auto helper = std::make_shared<Helper>();
      std::thread(&Helper::serve, helper, static_cast<int>(helpers_.size()) + 1).detach();
      helpers_.push_back(std::move(helper));
    }
    const bool wasRunning = std::exchange(isRunning_, true);
    for (std::size_t i = 0; i < count; ++i) {
      helpers_[i]->work = &work;
      helpers_[i]->call(Helper::Offered);
    }
    work(0);
    for (std::size_t i = 0; i < count; ++i) {
      if (Helper& helper = *helpers_[i]; !helper.answer(Helper::Idle)) {
        helper.finished.await([&] { return helper.state == Helper::Idle; });
      }
    }
    isRunning_ = wasRunning;
  }

 private:
  std::vector<std::shared_ptr<Helper>> helpers_;
  bool isRunning_ = false;
};

}  // namespace

void workWithHelpers(int threads, const std::function<void(int)>& work) {
  thread_local Pool pool;
  pool.run(threads, work);
}

}  // namespace pm
