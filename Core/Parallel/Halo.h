#pragma once

#include "Core/Parallel/Ranks.h"

namespace pm {

/// Items that other ranks own and this one has copies of, and the other way round.
class Halo {
 public:
  /// Indices of items. One rank's `sent` are the other's `received`, in the same order.
  struct Border {
    std::vector<int> sent;
    std::vector<int> received;
  };
  using Borders = std::map<int, Border>;

  struct Copy {
    int index;
    int owner;
    int id;
  };

  Halo() = default;
  Halo(Ranks ranks, Borders borders) : ranks_(std::move(ranks)), borders_(std::move(borders)) {}
  /// Asks the owners, each of which finds its items by `indexOf` their ids.
  Halo(Ranks ranks, const std::vector<Copy>& copies, const std::function<int(int)>& indexOf);

  const Ranks& ranks() const { return ranks_; }
  const Borders& borders() const { return borders_; }

  /// Calls write(border, buffer) for each neighbour, and then read(border, buffer, its rank).
  template <class Write, class Read>
  void swap(const Write& write, const Read& read) const {
    Mailbox mailbox;
    for (const auto& [rank, border] : borders_) {
      write(border, mailbox[rank]);
    }
    for (auto& [rank, buffer] : ranks_.swap(std::move(mailbox))) {
      read(borders_.at(rank), buffer, rank);
    }
  }

  /// Calls set(index, value) for each copy, with what get(index) gives on its owner.
  template <class Get, class Set>
  void refresh(const Get& get, const Set& set) const {
    using Value = decltype(get(0));
    swap(
        [&](const Border& border, Buffer& buffer) {
          buffer.bytes.reserve(border.sent.size() * sizeof(Value));
          for (const int index : border.sent) {
            buffer.put(get(index));
          }
        },
        [&](const Border& border, Buffer& buffer, int /*rank*/) {
          for (const int index : border.received) {
            set(index, buffer.take<Value>());
          }
        });
  }

  template <class T>
  void refresh(std::vector<T>& values) const {
    refresh([&](int index) -> T { return values[index]; },
            [&](int index, const T& value) { values[index] = value; });
  }

  /// Gives each item and all its copies the lowest value that any of them has.
  void lower(std::vector<int>& values) const;

 private:
  Ranks ranks_;
  Borders borders_;
};

}  // namespace pm
