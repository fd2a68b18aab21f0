#pragma once

#include <cstring>
#include <functional>

#include "Filters/Timeline/CheckpointFile.h"

// Formats 1 and 2 stored structs as they lay in memory, a list of them in each entry.

namespace pm::migration {

/// An entry, and the struct that it lists. `members` gives a type and a name for each, as in
/// "d3 Position i Id". The types are b, i, l, f and d: a byte, an integer of 32 or 64 bits, a float
/// and a double. q is a quaternion of doubles, which is aligned to 16. A name "-" is not copied.
class Records {
 public:
  Records(std::vector<char> bytes, const std::string& members);

  int count() const { return static_cast<int>(bytes_.size() / stride_); }
  template <class T>
  T get(const std::string& name, int row = 0) const {
    T value;
    std::memcpy(&value, &bytes_[placeOf(name, row)], sizeof value);
    return value;
  }

  Records rows(const std::vector<int>& chosen) const;
  Records where(const std::function<bool(int)>& isChosen) const;
  /// Replaces each value of a member that is an integer.
  Records mapped(const std::string& name, const std::function<int(int)>& map) const;
  /// Makes each member the column of its name. A name with a slash has its own table.
  void copyTo(Checkpoint& checkpoint, const std::string& table, Scope scope = Scope::Shared) const;

 private:
  struct Member {
    std::string name;
    Column shape;
    std::size_t offset;
  };
  std::size_t placeOf(const std::string& name, int row) const;

  std::vector<char> bytes_;
  std::vector<Member> members_;
  std::size_t stride_ = 0;
};

/// Takes the entries of a section in order.
class Reader {
 public:
  explicit Reader(const Entries& entries) : entries_(entries) {}

  int left() const { return static_cast<int>(entries_.size() - next_); }
  const std::vector<char>& next() {
    requireFit(left() > 0);
    return entries_[next_++];
  }
  void skip(int count) {
    requireFit(count <= left());
    next_ += count;
  }
  Records list(const std::string& members) { return {next(), members}; }
  Records one(const std::string& members);
  /// Lists that follow their count, as one.
  Records joined(const std::string& members);

 private:
  const Entries& entries_;
  std::size_t next_ = 0;
};

}  // namespace pm::migration
