#include "Core/State/Archive.h"

#include <cstdint>
#include <cstring>

#include "Core/Platform/Platform.h"

namespace pm {
namespace {

// A size that the compiler knows makes a copy one or two instructions.
template <class Word>
void copyWords(const char* from, std::size_t fromStride, char* to, std::size_t toStride,
               std::size_t bytes, std::size_t count) {
  for (std::size_t word = 0; word < bytes; word += sizeof(Word)) {
    for (std::size_t row = 0; row < count; ++row) {
      std::memcpy(to + row * toStride + word, from + row * fromStride + word, sizeof(Word));
    }
  }
}

void copyRows(const char* from, std::size_t fromStride, char* to, std::size_t toStride,
              std::size_t bytes, std::size_t count) {
  if (fromStride == bytes && toStride == bytes) {
    std::copy_n(from, bytes * count, to);
  } else {
    (bytes % 8 == 0   ? copyWords<std::uint64_t>
     : bytes % 4 == 0 ? copyWords<std::uint32_t>
                      : copyWords<char>)(from, fromStride, to, toStride, bytes, count);
  }
}

template <class To, class From>
std::vector<char> converted(const From* numbers, std::size_t count) {
  std::vector<char> bytes(count * sizeof(To));
  std::transform(numbers, numbers + count, reinterpret_cast<To*>(bytes.data()),
                 [](From number) { return static_cast<To>(number); });
  return bytes;
}

// One row.
std::vector<char> defaultOf(const RowSchema::Member& member) {
  const std::vector<double> row(member.width, *member.fallback);
  const std::array convert = {converted<std::uint8_t, double>, converted<std::int32_t, double>,
                              converted<std::int64_t, double>, converted<float, double>,
                              converted<double, double>};
  return convert[static_cast<int>(member.type)](row.data(), row.size());
}

// A solver may change its precision, and still read what it stored.
std::vector<char> inPrecision(NumberType type, const Column& column) {
  const std::size_t count = column.rowCount() * column.width;
  if (column.type == NumberType::Float32 && type == NumberType::Float64) {
    return converted<double>(reinterpret_cast<const float*>(column.bytes.data()), count);
  }
  requireFit(column.type == NumberType::Float64 && type == NumberType::Float32);
  return converted<float>(reinterpret_cast<const double*>(column.bytes.data()), count);
}

}  // namespace

bool Archive::lacks(const std::string& table) const {
  if (!isReading()) {
    return false;
  }
  const auto first = source_->lower_bound(table + "/");
  return first == source_->end() || first->first.rfind(table + "/", 0) != 0;
}

void Table::operator()(const std::string& name, std::string& text) const {
  std::vector<char> letters(text.begin(), text.end());
  (*this)(name, letters);
  text.assign(letters.begin(), letters.end());
}

void Table::operator()(const std::string& name, std::vector<std::string>& texts) const {
  std::vector<std::vector<char>> lists;
  lists.reserve(texts.size());
  for (const std::string& text : texts) {
    lists.emplace_back(text.begin(), text.end());
  }
  nested(name, lists);
  texts.clear();
  for (const std::vector<char>& letters : lists) {
    texts.emplace_back(letters.begin(), letters.end());
  }
}

std::size_t Table::storedRows(const RowSchema& schema) const {
  for (const RowSchema::Member& member : schema.members) {
    if (const auto found = source_->find(member.name); found != source_->end()) {
      return found->second.rowCount();
    }
  }
  return 0;
}

void Table::readRows(const RowSchema& schema, char* rows, std::size_t count) const {
  for (const RowSchema::Member& member : schema.members) {
    const auto found = source_->find(member.name);
    const Column* column = found != source_->end() ? &found->second : nullptr;
    requireFit(column == nullptr ? member.fallback.has_value()
                                 : column->width == member.width && column->rowCount() == count);
    const std::vector<char> made = column == nullptr             ? defaultOf(member)
                                   : column->type != member.type ? inPrecision(member.type, *column)
                                                                 : std::vector<char>();
    const std::vector<char>& numbers = made.empty() && column != nullptr ? column->bytes : made;
    requireFit(!member.isFlag || std::all_of(numbers.begin(), numbers.end(),
                                             [](char flag) { return flag == 0 || flag == 1; }));
    const std::size_t bytes = Column{member.type, member.width}.rowBytes();
    if (count > 0) {
      copyRows(numbers.data(), column == nullptr ? 0 : bytes, rows + member.offset, schema.rowBytes,
               bytes, count);
    }
  }
}

std::vector<Column*> Table::allocate(const RowSchema& schema, std::size_t count) const {
  std::vector<Column*> columns;
  for (const RowSchema::Member& member : schema.members) {
    const auto [entry, isNew] =
        target_->try_emplace(member.name, Column{member.type, member.width, scope_});
    if (!isNew) {
      throw std::logic_error("Two columns are named " + member.name + ".");
    }
    Column& column = *columns.emplace_back(&entry->second);
    column.bytes.reserve(count * column.rowBytes());
    preferHugePages(column.bytes.data(), column.bytes.capacity());
    column.bytes.resize(count * column.rowBytes());
  }
  return columns;
}

void Table::writeRows(const RowSchema& schema, const std::vector<Column*>& columns,
                      const char* rows, std::size_t first, std::size_t count) {
  for (std::size_t i = 0; i < columns.size() && count > 0; ++i) {
    const std::size_t bytes = columns[i]->rowBytes();
    copyRows(rows + schema.members[i].offset, schema.rowBytes, &columns[i]->bytes[first * bytes],
             bytes, bytes, count);
  }
}

}  // namespace pm
