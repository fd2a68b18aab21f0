#pragma once

#include <functional>
#include <unordered_map>
#include <utility>

#include "Core/Parallel/GlobalIds.h"
#include "Core/State/Archive.h"

namespace pm {

/// The rows of a checkpoint that are about this rank's particles. All ranks make each call.
class StoredRows {
 public:
  /// It refers to `globalIds`. `migrants` are the indices, by global id, of the particles that are
  /// here and were seeded elsewhere.
  StoredRows(const Archive& archive, const GlobalIds& globalIds,
             std::unordered_map<int, int> migrants = {})
      : archive_(archive), globalIds_(globalIds), migrants_(std::move(migrants)) {}

  const Archive& archive() const { return archive_; }

  /// −1 if this rank has neither seeded the particle nor been sent it.
  int find(int globalId) const {
    requireWithin(globalId, globalIds_.total());
    const auto migrant = migrants_.find(globalId);
    return migrant != migrants_.end() ? migrant->second : globalIds_.indexOf(globalId);
  }
  int indexOf(int globalId) const {
    const int index = find(globalId);
    requireFit(index >= 0);
    return index;
  }

  /// Without a layout, each row goes to the rank that seeded the particle globalIdOf(row).
  template <class Row, class GlobalIdOf>
  std::vector<Row> own(std::vector<Row> rows, const GlobalIdOf& globalIdOf) const {
    if (archive_.hasLayout() || !globalIds_.ranks().areSeveral()) {
      return rows;
    }
    Mailbox mailbox;
    for (const Row& row : std::exchange(rows, {})) {
      const int globalId = std::invoke(globalIdOf, row);
      requireWithin(globalId, globalIds_.total());
      mailbox[globalIds_.homeOf(globalId)].put(row);
    }
    for (auto& [rank, buffer] : globalIds_.ranks().exchange(std::move(mailbox))) {
      while (buffer.hasMore()) {
        rows.push_back(buffer.template take<Row>());
      }
    }
    return rows;
  }
  template <class Row, class GlobalIdOf>
  std::vector<Row> read(const std::string& table, const GlobalIdOf& globalIdOf) const {
    return own(archive_.rows(table).read<Row>(), globalIdOf);
  }

 private:
  Archive archive_;
  const GlobalIds& globalIds_;
  std::unordered_map<int, int> migrants_;
};

}  // namespace pm
