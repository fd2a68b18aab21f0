#include "Core/Parallel/Halo.h"

namespace pm {

Halo::Halo(Ranks ranks, const std::vector<Copy>& copies, const std::function<int(int)>& indexOf)
    : ranks_(std::move(ranks)) {
  Mailbox wishes;
  for (const Copy& copy : copies) {
    borders_[copy.owner].received.push_back(copy.index);
    wishes[copy.owner].put(copy.id);
  }
  for (auto& [rank, buffer] : ranks_.exchange(std::move(wishes))) {
    while (buffer.hasMore()) {
      borders_[rank].sent.push_back(indexOf(buffer.take<int>()));
    }
  }
}

void Halo::lower(std::vector<int>& values) const {
  swap(
      [&](const Border& border, Buffer& buffer) {
        for (const int index : border.received) {
          buffer.put(values[index]);
        }
      },
      [&](const Border& border, Buffer& buffer, int /*rank*/) {
        for (const int index : border.sent) {
          values[index] = std::min(values[index], buffer.take<int>());
        }
      });
  refresh(values);
}

}  // namespace pm
