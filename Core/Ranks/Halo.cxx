#include "Core/Ranks/Halo.h"

namespace pm {

Halo::Halo(Ranks ranks, const std::vector<Copy>& copies, const std::function<int(int)>& indexOf)
    : ranks_(std::move(ranks)) {
  Post wishes;
  for (const Copy& copy : copies) {
    borders_[copy.owner].received.push_back(copy.index);
    wishes[copy.owner].put(copy.id);
  }
  for (auto& [rank, letter] : ranks_.exchange(std::move(wishes))) {
    while (letter.hasMore()) {
      borders_[rank].sent.push_back(indexOf(letter.take<int>()));
    }
  }
}

void Halo::lower(std::vector<int>& values) const {
  swap(
      [&](const Border& border, Letter& letter) {
        for (const int index : border.received) {
          letter.put(values[index]);
        }
      },
      [&](const Border& border, Letter& letter, int /*rank*/) {
        for (const int index : border.sent) {
          values[index] = std::min(values[index], letter.take<int>());
        }
      });
  refresh(values);
}

}  // namespace pm
