#pragma once

#include <algorithm>
#include <array>

#include "Core/State/RowSchema.h"

namespace pm {

/// Copies values into the columns of one table or out of them, so that one list of members serves
/// both ways. Reading throws a Misfit for a column of another shape, or a missing one that has no
/// default. Stored columns that nothing asks for are passed over.
class Table {
 public:
  using Fallback = std::optional<double>;

  bool isReading() const { return source_ != nullptr; }

  /// One row.
  template <class Row>
  void operator()(const std::string& name, Row& row, Fallback fallback = {}) const {
    fixed(name, &row, 1, fallback);
  }
  /// As many rows as there are.
  template <class Row, class Allocator>
  void operator()(const std::string& name, std::vector<Row, Allocator>& rows) const {
    if (isReading()) {
      rows.resize(storedRows(schemaOf<Row>(name)));
    }
    fixed(name, rows);
  }
  void operator()(const std::string& name, std::string& text) const;
  void operator()(const std::string& name, std::vector<std::string>& texts) const;

  /// For rows whose count the reader knows.
  template <class Rows>
  void fixed(const std::string& name, Rows& rows, Fallback fallback = {}) const {
    fixed(name, rows.data(), rows.size(), fallback);
  }
  template <class Row>
  void fixed(const std::string& name, Row* rows, std::size_t count, Fallback fallback = {}) const {
    const RowSchema schema = schemaOf<Row>(name, fallback);
    if (isReading()) {
      readRows(schema, reinterpret_cast<char*>(rows), count);
    } else {
      writeRows(schema, allocate(schema, count), reinterpret_cast<const char*>(rows), 0, count);
    }
  }
  /// An Eigen array or matrix, a row for each of its columns; or a vector, a row for each number.
  template <class Matrix>
  void matrix(const std::string& name, Matrix& values) const {
    constexpr int width = std::max<int>(Matrix::RowsAtCompileTime, 1);
    using Row = std::array<typename Matrix::Scalar, width>;
    if (isReading()) {
      const auto count = static_cast<std::ptrdiff_t>(storedRows(schemaOf<Row>(name)));
      values.resize(width > 1 ? width : count, width > 1 ? count : 1);
    }
    fixed(name, reinterpret_cast<Row*>(values.data()), values.size() / width);
  }
  /// The lists one after another, and their lengths in a table of their own.
  template <class Row>
  void nested(const std::string& name, std::vector<std::vector<Row>>& lists) const;

  template <class Row>
  std::vector<Row> read(const std::string& name = "") const {
    std::vector<Row> rows;
    (*this)(name, rows);
    return rows;
  }
  /// Writes rowAt(0) … rowAt(count − 1), without a list of them all.
  template <class RowAt>
  void write(const std::string& name, std::size_t count, const RowAt& rowAt) const;

 private:
  friend class Archive;
  Table(Checkpoint* target, const Checkpoint* source, std::string name, Scope scope)
      : target_(target), source_(source), name_(std::move(name)), scope_(scope) {}

  template <class Row>
  RowSchema schemaOf(const std::string& name, Fallback fallback = {}) const {
    return RowSchema::of<Row>(name_ + "/" + name, fallback);
  }
  std::size_t storedRows(const RowSchema& schema) const;
  void readRows(const RowSchema& schema, char* rows, std::size_t count) const;
  std::vector<Column*> allocate(const RowSchema& schema, std::size_t count) const;
  static void writeRows(const RowSchema& schema, const std::vector<Column*>& columns,
                        const char* rows, std::size_t first, std::size_t count);

  Checkpoint* target_;
  const Checkpoint* source_;
  std::string name_;
  Scope scope_;
};

/// A checkpoint that is being written or read. It gives out its tables, each for one Scope.
class Archive {
 public:
  static Archive writing(Checkpoint& checkpoint) { return {&checkpoint, nullptr, true}; }
  static Archive reading(const Checkpoint& checkpoint, bool hasLayout = true) {
    return {nullptr, &checkpoint, hasLayout};
  }

  bool isReading() const { return source_ != nullptr; }
  /// If so, the rows are those that this very rank saved. If not they are any share of all ranks'.
  bool hasLayout() const { return hasLayout_; }

  /// Whether it is being read, and was stored without this table.
  bool lacks(const std::string& table) const;

  Table shared(std::string name) const { return table(std::move(name), Scope::Shared); }
  Table totals(std::string name) const { return table(std::move(name), Scope::Total); }
  Table rows(std::string name) const { return table(std::move(name), Scope::Rows); }
  Table layout(std::string name) const { return table(std::move(name), Scope::Layout); }

 private:
  Archive(Checkpoint* target, const Checkpoint* source, bool hasLayout)
      : target_(target), source_(source), hasLayout_(hasLayout) {}
  Table table(std::string name, Scope scope) const {
    return {target_, source_, std::move(name), scope};
  }

  Checkpoint* target_;
  const Checkpoint* source_;
  bool hasLayout_;
};

template <class Row>
void Table::nested(const std::string& name, std::vector<std::vector<Row>>& lists) const {
  std::vector<std::ptrdiff_t> lengths;
  std::vector<Row> rows;
  for (std::size_t i = 0; i < lists.size() && !isReading(); ++i) {
    lengths.push_back(lists[i].size());
    rows.insert(rows.end(), lists[i].begin(), lists[i].end());
  }
  Table(target_, source_, name_ + "Lengths", scope_)(name.empty() ? "Length" : name, lengths);
  (*this)(name, rows);
  if (isReading()) {
    lists.clear();
    auto next = rows.begin();
    for (const std::ptrdiff_t length : lengths) {
      requireWithin(length, rows.end() - next + 1);
      lists.emplace_back(next, next + length);
      next += length;
    }
    requireFit(next == rows.end());
  }
}

template <class RowAt>
void Table::write(const std::string& name, std::size_t count, const RowAt& rowAt) const {
  using Row = std::decay_t<decltype(rowAt(0))>;
  const RowSchema schema = schemaOf<Row>(name);
  const std::vector<Column*> columns = allocate(schema, count);
  std::vector<Row> batch(16384 / sizeof(Row));
  for (std::size_t first = 0; first < count; first += batch.size()) {
    const std::size_t size = std::min(batch.size(), count - first);
    for (std::size_t i = 0; i < size; ++i) {
      batch[i] = rowAt(static_cast<int>(first + i));
    }
    writeRows(schema, columns, reinterpret_cast<const char*>(batch.data()), first, size);
  }
}

}  // namespace pm
