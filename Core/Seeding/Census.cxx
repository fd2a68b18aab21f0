#include "Core/Seeding/Census.h"

namespace pm {

void Census::add(const Roll& roll, int countHere) {
  ids_.reserve(ids_.size() + roll.numbers.size());
  for (const int number : roll.numbers) {
    ids_.push_back(total() + number);
  }
  owners_.insert(owners_.end(), roll.owners.begin(), roll.owners.end());
  homes_.push_back({roll.homes});
  firstIds_.push_back(total() + (ranks_.areSeveral() ? roll.total : countHere));
  firstIndices_.push_back(count() + countHere);
}

void Census::deal(int size, int copies) {
  const int body = static_cast<int>(homes_.size());
  const int countHere = size * copiesHere(body, copies);
  for (int i = 0; i < countHere && ranks_.areSeveral(); ++i) {
    ids_.push_back(total() + copyNumber(body, i / size) * size + i % size);
    owners_.push_back(ranks_.rank());
  }
  homes_.push_back({{}, size});
  firstIds_.push_back(total() + size * copies);
  firstIndices_.push_back(count() + countHere);
}

int Census::bodyOf(int id) const {
  return static_cast<int>(std::upper_bound(firstIds_.begin(), firstIds_.end(), id) -
                          firstIds_.begin() - 1);
}

int Census::homeOf(int id) const {
  if (!ranks_.areSeveral()) {
    return 0;
  }
  const int body = bodyOf(id);
  const int number = id - firstIds_[body];
  const auto& [stretches, dealtSize] = homes_[body];
  if (dealtSize > 0) {
    return (number / dealtSize + body) % ranks_.count();
  }
  return std::partition_point(stretches.begin(), stretches.end(),
                              [&](const Roll::Home& home) { return home.first <= number; })[-1]
      .rank;
}

int Census::indexOf(int id) const {
  if (!ranks_.areSeveral()) {
    return id;
  }
  const auto found = std::lower_bound(ids_.begin(), ids_.end(), id);
  const auto index = static_cast<int>(found - ids_.begin());
  return found != ids_.end() && *found == id && owners_[index] != Roll::nobody ? index : -1;
}

Halo Census::halo(const std::function<bool(int)>& isWanted) const {
  std::vector<Halo::Copy> copies;
  for (int index = 0; index < static_cast<int>(owners_.size()); ++index) {
    if (!owns(index) && owners_[index] != Roll::nobody && isWanted(index)) {
      copies.push_back({index, owners_[index], ids_[index]});
    }
  }
  return {ranks_, copies, [&](int id) { return indexOf(id); }};
}

}  // namespace pm
