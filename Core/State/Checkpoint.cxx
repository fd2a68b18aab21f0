#include "Core/State/Checkpoint.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <sstream>

namespace pm {
namespace {

constexpr std::array typeNames = {"byte", "int32", "int64", "float32", "float64"};
constexpr std::array scopeNames = {"shared", "total", "rows", "layout"};

// Calls visit(a number of that type).
template <class Visit>
auto withType(NumberType type, const Visit& visit) {
  switch (type) {
    case NumberType::Byte:
      return visit(std::uint8_t{});
    case NumberType::Int32:
      return visit(std::int32_t{});
    case NumberType::Int64:
      return visit(std::int64_t{});
    case NumberType::Float32:
      return visit(float{});
    default:
      return visit(double{});
  }
}

template <class Kind, class Names>
Kind kindNamed(const std::string& name, const Names& names) {
  const auto found = std::find(names.begin(), names.end(), name);
  requireFit(found != names.end());
  return static_cast<Kind>(found - names.begin());
}

}  // namespace

std::size_t Column::rowBytes() const {
  return width * withType(type, [](auto number) { return sizeof number; });
}

std::size_t bytesOf(const Checkpoint& checkpoint) {
  std::size_t bytes = 0;
  for (const auto& [name, column] : checkpoint) {
    bytes += column.bytes.size();
  }
  return bytes;
}

std::string labelOf(const std::string& name, const Column& column) {
  return typeNames[static_cast<int>(column.type)] + (" " + std::to_string(column.width)) + " " +
         scopeNames[static_cast<int>(column.scope)] + " " + name;
}

void addColumn(const std::string& label, std::vector<char> bytes, Checkpoint& checkpoint) {
  std::istringstream words(label);
  std::string type;
  std::string scope;
  std::string name;
  int width = 0;
  std::getline(words >> type >> width >> scope >> std::ws, name);
  Column column{kindNamed<NumberType>(type, typeNames), width, kindNamed<Scope>(scope, scopeNames),
                std::move(bytes)};
  requireFit(width > 0 && column.bytes.size() % column.rowBytes() == 0);
  withType(column.type, [&](auto number) {
    const auto* first = reinterpret_cast<const decltype(number)*>(column.bytes.data());
    requireFit(std::none_of(first, first + column.bytes.size() / sizeof number,
                            [](auto value) { return std::isnan(value); }));
  });
  checkpoint[name] = std::move(column);
}

void merge(const Checkpoint& part, Checkpoint& whole) {
  for (const auto& [name, column] : part) {
    if (column.scope == Scope::Layout || whole.try_emplace(name, column).second) {
      continue;
    }
    Column& all = whole.at(name);
    requireFit(labelOf(name, all) == labelOf(name, column));
    const std::vector<char>& more = column.bytes;
    if (column.scope == Scope::Rows) {
      all.bytes.insert(all.bytes.end(), more.begin(), more.end());
    } else if (column.scope == Scope::Total) {
      requireFit(all.bytes.size() == more.size());
      withType(column.type, [&](auto number) {
        auto* sums = reinterpret_cast<decltype(number)*>(all.bytes.data());
        std::transform(sums, sums + more.size() / sizeof number,
                       reinterpret_cast<const decltype(number)*>(more.data()), sums, std::plus());
      });
    }
  }
}

Checkpoint emptied(const Checkpoint& checkpoint) {
  Checkpoint empty;
  for (const auto& [name, column] : checkpoint) {
    if (column.scope == Scope::Shared) {
      empty[name] = column;
    } else if (column.scope != Scope::Layout) {
      empty[name] = {column.type, column.width, column.scope,
                     std::vector<char>(column.scope == Scope::Total ? column.bytes.size() : 0)};
    }
  }
  return empty;
}

}  // namespace pm
