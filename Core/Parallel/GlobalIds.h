#pragma once

#include "Core/Parallel/BodyOwnership.h"
#include "Core/Parallel/Halo.h"
#include "Core/State/Archive.h"

namespace pm {

/// The particles that one rank has seeded. A particle's id is the same on any number of ranks; its
/// index counts those of this rank only. The rank that owns it at the start is its home.
class GlobalIds {
 public:
  explicit GlobalIds(Ranks ranks = {}) : ranks_(std::move(ranks)) {}

  /// Adds a body that is divided by subdomain.
  void add(const BodyOwnership& ownership, int countHere);
  /// Adds one whose whole copies are dealt out to the ranks in turn.
  void deal(int size, int copies);

  /// Of a dealt body, the copies here, and the number of one of them among all.
  int copiesHere(int body, int copies) const {
    return (copies - copyNumber(body, 0) + ranks_.count() - 1) / ranks_.count();
  }
  int copyNumber(int body, int copyHere) const {
    const int count = ranks_.count();
    return (ranks_.rank() + count - body % count) % count + copyHere * count;
  }

  const Ranks& ranks() const { return ranks_; }
  int count() const { return firstIndices_.back(); }
  int bodyCount() const { return static_cast<int>(homes_.size()); }
  int total() const { return firstIds_.back(); }
  int firstIndex(int body) const { return firstIndices_[body]; }
  int firstId(int body) const { return firstIds_[body]; }

  int idOf(int index) const { return ids_.empty() ? index : ids_[index]; }
  int ownerOf(int index) const { return owners_.empty() ? 0 : owners_[index]; }
  bool owns(int index) const { return ownerOf(index) == ranks_.rank(); }

  int bodyOf(int id) const;
  int homeOf(int id) const;
  /// −1 if it was not seeded here.
  int indexOf(int id) const;

  /// For the particles of the margin that are wanted.
  Halo halo(const std::function<bool(int)>& isWanted) const;

  void transferSeeding(const Archive& archive);

 private:
  struct Homes {
    std::vector<BodyOwnership::Home> stretches;
    int dealtSize = 0;
  };

  void list(int id, int owner);

  Ranks ranks_;
  std::vector<int> firstIds_ = {0};
  std::vector<int> firstIndices_ = {0};
  std::vector<Homes> homes_;
  std::vector<int> ids_;  ///< These three are empty on a lone rank.
  std::vector<int> owners_;
  std::vector<std::pair<int, int>> starts_;  ///< The id and index at which consecutive ids start.
};

}  // namespace pm
