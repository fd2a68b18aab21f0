#include "Testing/Core/ThreadRanks.h"

#include <atomic>
#include <thread>

namespace pm::test {
namespace {

struct Table {
  std::vector<const void*> shown;
  std::atomic<int> arrivals = 0;
};

class ThreadTransport final : public Transport {
 public:
  ThreadTransport(Table& table, int rank) : table_(table), rank_(rank) {}
  int count() const override { return static_cast<int>(table_.shown.size()); }
  int rank() const override { return rank_; }

  void reduce(double* values, std::size_t size, Reduction reduction) override {
    show(std::vector(values, values + size), [&](const std::vector<double>& more, int rank) {
      for (std::size_t i = 0; i < size; ++i) {
        values[i] = rank == 0                     ? more.at(i)
                    : reduction == Reduction::Sum ? values[i] + more.at(i)
                                                  : std::max(values[i], more.at(i));
      }
    });
  }
  std::vector<char> gather(const std::vector<char>& own) override {
    std::vector<char> all;
    show(own, [&](const std::vector<char>& more, int /*rank*/) {
      all.insert(all.end(), more.begin(), more.end());
    });
    return all;
  }
  std::vector<int> sendersFor(const std::vector<int>& receivers) override {
    std::vector<int> senders;
    show(receivers, [&](const std::vector<int>& named, int rank) {
      senders.insert(senders.end(), std::count(named.begin(), named.end(), rank_), rank);
    });
    return senders;
  }
  Mailbox deliver(const Mailbox& mailbox, const std::vector<int>& senders) override {
    Mailbox received;
    show(mailbox, [&](const Mailbox& sent, int rank) {
      // MPI would hang.
      if (sent.count(rank_) !=
          static_cast<std::size_t>(std::count(senders.begin(), senders.end(), rank))) {
        std::abort();
      }
      if (sent.count(rank_) != 0) {
        received[rank] = sent.at(rank_);
      }
    });
    return received;
  }

 private:
  template <class T, class Look>
  void show(const T& own, const Look& look) {
    table_.shown[rank_] = &own;
    waitForAll();
    for (int rank = 0; rank < count(); ++rank) {
      look(*static_cast<const T*>(table_.shown[rank]), rank);
    }
    waitForAll();
  }

  void waitForAll() {
    const int awaited = (table_.arrivals++ / count() + 1) * count();
    while (table_.arrivals < awaited) {
      std::this_thread::yield();
    }
  }

  Table& table_;
  int rank_;
};

}  // namespace

std::vector<std::string> onRanks(int count, const std::function<void(const Ranks&)>& work) {
  Table table{std::vector<const void*>(count)};
  std::vector<std::string> errors(count);
  std::vector<std::thread> threads(count);
  for (int rank = 0; rank < count; ++rank) {
    threads[rank] = std::thread([&, rank] {
      const Ranks ranks(std::make_unique<ThreadTransport>(table, rank));
      try {
        ranks.together([&] { work(ranks); });
      } catch (const std::exception& error) {
        errors[rank] = error.what();
      }
    });
  }
  for (std::thread& thread : threads) {
    thread.join();
  }
  return errors;
}

}  // namespace pm::test
