#include "Filters/Migration/Records.h"

#include <algorithm>
#include <sstream>

#include "Core/Model/Error.h"

namespace pm::migration {

Records::Records(std::vector<char> bytes, const std::string& members) : bytes_(std::move(bytes)) {
  const auto padTo = [&](std::size_t size) { stride_ = (stride_ + size - 1) / size * size; };
  std::size_t alignment = 1;
  std::istringstream words(members);
  for (std::string type, name; words >> type >> name;) {
    const bool isQuaternion = type == "q";
    type = isQuaternion ? "d4" : type;
    const auto number = static_cast<NumberType>(std::string_view("bilfd").find(type[0]));
    const Column shape{number, type.size() > 1 ? std::stoi(type.substr(1)) : 1};
    const std::size_t own = isQuaternion ? 16 : shape.rowBytes() / shape.width;
    padTo(own);
    members_.push_back({name, shape, stride_});
    stride_ += shape.rowBytes();
    alignment = std::max(alignment, own);
  }
  padTo(alignment);
  requireFit(bytes_.size() % stride_ == 0);
}

std::size_t Records::placeOf(const std::string& name, int row) const {
  requireWithin(row, count());
  const auto isNamed = [&](const Member& member) { return member.name == name; };
  return row * stride_ + std::find_if(members_.begin(), members_.end(), isNamed)->offset;
}

Records Records::rows(const std::vector<int>& chosen) const {
  Records some = *this;
  some.bytes_.resize(chosen.size() * stride_);
  for (std::size_t i = 0; i < chosen.size(); ++i) {
    requireWithin(chosen[i], count());
    std::copy_n(&bytes_[chosen[i] * stride_], stride_, &some.bytes_[i * stride_]);
  }
  return some;
}

Records Records::where(const std::function<bool(int)>& isChosen) const {
  std::vector<int> chosen;
  for (int row = 0; row < count(); ++row) {
    if (isChosen(row)) {
      chosen.push_back(row);
    }
  }
  return rows(chosen);
}

Records Records::mapped(const std::string& name, const std::function<int(int)>& map) const {
  Records changed = *this;
  for (int row = 0; row < count(); ++row) {
    const int value = map(get<int>(name, row));
    std::memcpy(&changed.bytes_[placeOf(name, row)], &value, sizeof value);
  }
  return changed;
}

void Records::copyTo(Checkpoint& checkpoint, const std::string& table, Scope scope) const {
  for (const auto& [name, shape, offset] : members_) {
    if (name == "-") {
      continue;
    }
    const std::size_t size = shape.rowBytes();
    std::vector<char> values(count() * size);
    for (std::size_t row = 0; row * size < values.size(); ++row) {
      std::copy_n(&bytes_[row * stride_ + offset], size, &values[row * size]);
    }
    const std::string whole = name.find('/') == std::string::npos ? text(table, '/', name) : name;
    addColumn(labelOf(whole, {shape.type, shape.width, scope}), std::move(values), checkpoint);
  }
}

Records Reader::one(const std::string& members) {
  Records records = list(members);
  requireFit(records.count() == 1);
  return records;
}

Records Reader::joined(const std::string& members) {
  std::vector<char> bytes;
  for (auto lists = one("l Count").get<std::int64_t>("Count"); lists > 0; --lists) {
    const std::vector<char>& more = next();
    bytes.insert(bytes.end(), more.begin(), more.end());
  }
  return {std::move(bytes), members};
}

}  // namespace pm::migration
