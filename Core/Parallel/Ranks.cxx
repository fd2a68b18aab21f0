#include "Core/Parallel/Ranks.h"

#include <climits>
#include <optional>
#include <set>

#include <utility>
#include "Core/Model/Error.h"

namespace pm {
namespace {

constexpr std::size_t valuesInAgreement = 19;

// MPI counts in int.
void requireSendable(double bytes) {
  if (bytes > INT_MAX) {
    throw Error("The ranks would pass each other over 2 GiB at once. Use more ranks, or fewer ",
                "seed points.");
  }
}

}  // namespace

struct Ranks::Line {
  // An empty message stands for running out of memory.
  void agree(double* values, std::size_t count, const std::optional<std::string>& fault) {
    std::array<double, valuesInAgreement + 1> all{};
    std::copy_n(values, count, all.begin());
    all.back() = fault ? transport->count() - transport->rank() : 0;
    transport->reduce(all.data(), all.size(), Transport::Reduction::Largest);
    std::copy_n(all.begin(), count, values);
    if (all.back() > 0) {
      const bool speaks = fault && all.back() == transport->count() - transport->rank();
      const std::vector<char> message = transport->gather(
          speaks ? std::vector<char>(fault->begin(), fault->end()) : std::vector<char>());
      failure.emplace(message.begin(), message.end());
    }
  }

  std::unique_ptr<Transport> transport;
  double bytesSent = 0;
  int depth = 0;
  std::optional<std::string> failure;
  bool isThrownOnAll = false;
};

Ranks::Ranks(std::unique_ptr<Transport> transport)
    : line_(std::make_shared<Line>()), count_(transport->count()), rank_(transport->rank()) {
  line_->transport = std::move(transport);
}

double Ranks::bytesSent() const { return line_ ? line_->bytesSent : 0; }

void Ranks::agree(double* values, std::size_t count) const {
  line_->agree(values, count, std::nullopt);
  if (line_->failure) {
    throw Error(*line_->failure);
  }
}

void Ranks::together(const std::function<void()>& work) const {
  if (!areSeveral()) {
    work();
    return;
  }
  Line& line = *line_;
  if (line.depth++ == 0) {
    line.failure.reset();
    line.isThrownOnAll = false;
  }
  try {
    work();
    agree();
    --line.depth;
  } catch (const std::exception& error) {
    --line.depth;
    if (!line.failure) {
      const bool lacksMemory = dynamic_cast<const std::bad_alloc*>(&error) != nullptr;
      line.agree(nullptr, 0, lacksMemory ? "" : error.what());
    }
    if (std::exchange(line.isThrownOnAll, true)) {
      throw;
    }
    if (const std::string message = line.failure.value_or(""); !message.empty()) {
      throw Error(message);
    }
    throw std::bad_alloc();
  }
}

void Ranks::maximise(double* values, std::size_t count) const {
  if (!areSeveral()) {
    return;
  }
  std::replace_if(
      values, values + count, [](double value) { return std::isnan(value); }, HUGE_VAL);
  if (count <= valuesInAgreement) {
    agree(values, count);
  } else {
    agree();
    line_->transport->reduce(values, count, Transport::Reduction::Largest);
  }
}

void Ranks::add(double* values, std::size_t count) const {
  if (areSeveral() && count > 0) {
    agree();
    line_->transport->reduce(values, count, Transport::Reduction::Sum);
  }
}

Box Ranks::around(const Box& own) const {
  Eigen::Matrix<double, 3, 2> corners;
  corners << -own.min(), own.max();
  maximise(corners.data(), corners.size());
  return {-corners.col(0), corners.col(1)};
}

std::pair<double, double> Ranks::leastWith(double value, double label) const {
  const double lowest = least(value);
  return {lowest, least(value == lowest ? label : HUGE_VAL)};
}

// Quickselect, with the median of the ranks' medians as the pivot.
double Ranks::sortedAt(std::vector<double>& values, std::size_t index) const {
  auto first = values.begin();
  auto end = values.end();
  auto wanted = static_cast<double>(index);
  for (;;) {
    const auto middle = first + (areSeveral() ? (end - first) / 2 : static_cast<long>(index));
    std::nth_element(first, middle, end);
    if (!areSeveral()) {
      return *middle;
    }
    std::vector<double> medians = gather(std::vector(middle, middle + (first < end ? 1 : 0)));
    std::sort(medians.begin(), medians.end());
    const double pivot = medians.at(medians.size() / 2);
    const auto equal = std::partition(first, end, [&](double value) { return value < pivot; });
    const auto above = std::partition(equal, end, [&](double value) { return !(value > pivot); });
    std::array counts = {static_cast<double>(equal - first), static_cast<double>(above - first)};
    add(counts.data(), counts.size());
    if (wanted < counts[0]) {
      end = equal;
    } else if (wanted < counts[1]) {
      return pivot;
    } else {
      wanted -= counts[1];
      first = above;
    }
  }
}

std::vector<char> Ranks::gatherBytes(const std::vector<char>& own) const {
  requireSendable(sum(static_cast<double>(own.size())));
  return line_->transport->gather(own);
}

std::vector<std::string> Ranks::gatherTexts(const std::vector<std::string>& own) const {
  Buffer buffer;
  for (const std::string& message : own) {
    buffer.putList(std::vector(message.begin(), message.end()));
  }
  buffer.bytes = gather(std::move(buffer.bytes));
  std::vector<std::string> texts;
  for (std::set<std::vector<char>> known; buffer.hasMore();) {
    if (const auto [entry, isNew] = known.insert(buffer.takeList<char>()); isNew) {
      texts.emplace_back(entry->begin(), entry->end());
    }
  }
  return texts;
}

Mailbox Ranks::exchange(Mailbox mailbox) const { return deliver(std::move(mailbox), false); }
Mailbox Ranks::swap(Mailbox mailbox) const { return deliver(std::move(mailbox), true); }

Mailbox Ranks::deliver(Mailbox mailbox, bool isMutual) const {
  if (!areSeveral()) {
    return mailbox;
  }
  auto toItself = mailbox.extract(rank_);
  std::vector<int> receivers;
  for (const auto& [receiver, buffer] : mailbox) {
    requireSendable(static_cast<double>(buffer.bytes.size()));
    line_->bytesSent += static_cast<double>(buffer.bytes.size());
    receivers.push_back(receiver);
  }
  agree();
  Transport& transport = *line_->transport;
  Mailbox received =
      transport.deliver(mailbox, isMutual ? receivers : transport.sendersFor(receivers));
  received.insert(std::move(toItself));
  return received;
}

}  // namespace pm
