#include "Core/Parallel/GlobalIds.h"

#include <climits>
#include <utility>

namespace pm {

void GlobalIds::list(int id, int owner) {
  if (owner != BodyOwnership::nobody &&
      (ids_.empty() || ids_.back() + 1 != id || owners_.back() == BodyOwnership::nobody)) {
    starts_.emplace_back(id, ids_.size());
  }
  ids_.push_back(id);
  owners_.push_back(owner);
}

void GlobalIds::add(const BodyOwnership& ownership, int countHere) {
  ids_.reserve(ids_.size() + ownership.numbers.size());
  owners_.reserve(ids_.capacity());
  for (std::size_t i = 0; i < ownership.numbers.size(); ++i) {
    list(total() + ownership.numbers[i], ownership.owners[i]);
  }
  homes_.push_back({ownership.homes});
  firstIds_.push_back(total() + (ranks_.areSeveral() ? ownership.total : countHere));
  firstIndices_.push_back(count() + countHere);
}

void GlobalIds::deal(int size, int copies) {
  const int body = static_cast<int>(homes_.size());
  const int countHere = size * copiesHere(body, copies);
  for (int i = 0; i < countHere && ranks_.areSeveral(); ++i) {
    list(total() + copyNumber(body, i / size) * size + i % size, ranks_.rank());
  }
  homes_.push_back({{}, size});
  firstIds_.push_back(total() + size * copies);
  firstIndices_.push_back(count() + countHere);
}

void GlobalIds::transferSeeding(const Archive& archive) {
  const Table bodies = archive.rows("Numbering");
  bodies("FirstId", firstIds_);
  firstIndices_.resize(firstIds_.size());
  bodies.fixed("FirstIndex", firstIndices_);
  requireFit(!firstIds_.empty() && firstIds_[0] == 0 && firstIndices_[0] == 0 &&
             std::is_sorted(firstIds_.begin(), firstIds_.end()) &&
             std::is_sorted(firstIndices_.begin(), firstIndices_.end()));
  homes_.resize(firstIds_.size() - 1);
  for (std::size_t body = 0; body < homes_.size(); ++body) {
    archive.rows("Homes" + std::to_string(body))("", homes_[body].stretches);
    archive.shared("Dealt" + std::to_string(body))("Size", homes_[body].dealtSize);
  }
  archive.rows("Owners")("Id", ids_);
  archive.rows("Owners")("Rank", owners_);
  requireFit(ids_.size() == owners_.size() &&
             (ranks_.areSeveral() ? static_cast<int>(ids_.size()) == count()
                                  : ids_.empty() && firstIds_ == firstIndices_));
  requireAllWithin(owners_, ranks_.count(), BodyOwnership::nobody);
  const std::vector<int> ids = std::exchange(ids_, {});
  const std::vector<int> owners = std::exchange(owners_, {});
  starts_.clear();
  ids_.reserve(ids.size());
  owners_.reserve(ids.size());
  for (std::size_t index = 0; index < ids.size(); ++index) {
    list(ids[index], owners[index]);
  }
}

int GlobalIds::bodyOf(int id) const {
  return static_cast<int>(std::upper_bound(firstIds_.begin(), firstIds_.end(), id) -
                          firstIds_.begin() - 1);
}

int GlobalIds::homeOf(int id) const {
  if (!ranks_.areSeveral()) {
    return 0;
  }
  const int body = bodyOf(id);
  const int number = id - firstIds_[body];
  const auto& [stretches, dealtSize] = homes_[body];
  if (dealtSize > 0) {
    return (number / dealtSize + body) % ranks_.count();
  }
  return std::partition_point(
             stretches.begin(), stretches.end(),
             [&](const BodyOwnership::Home& home) { return home.first <= number; })[-1]
      .rank;
}

int GlobalIds::indexOf(int id) const {
  if (!ranks_.areSeveral()) {
    return id;
  }
  const auto later = std::upper_bound(starts_.begin(), starts_.end(), std::pair(id, INT_MAX));
  if (later == starts_.begin()) {
    return -1;
  }
  const int index = later[-1].second + (id - later[-1].first);
  return index < count() && ids_[index] == id && owners_[index] != BodyOwnership::nobody ? index
                                                                                         : -1;
}

Halo GlobalIds::halo(const std::function<bool(int)>& isWanted) const {
  std::vector<Halo::Copy> copies;
  for (int index = 0; index < static_cast<int>(owners_.size()); ++index) {
    if (!owns(index) && owners_[index] != BodyOwnership::nobody && isWanted(index)) {
      copies.push_back({index, owners_[index], ids_[index]});
    }
  }
  return {ranks_, copies, [&](int id) { return indexOf(id); }};
}

}  // namespace pm
