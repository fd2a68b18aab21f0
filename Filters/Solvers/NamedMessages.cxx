#include "Filters/Solvers/NamedMessages.h"

namespace pm {

NamedMessages::NamedMessages(const Model& model) {
  const auto add = [&](const auto& items, const char* upper, const char* lower) {
    for (std::size_t i = 0; i < items.size(); ++i) {
      if (!items[i].name.empty()) {
        names_[text(upper, i)] = names_[text(lower, i)] = items[i].name;
      }
    }
  };
  add(model.bodies, "Body ", "body ");
  add(model.walls, "Wall ", "wall ");
}

std::string NamedMessages::operator()(const std::string& message) const {
  std::string named;
  for (std::size_t at = 0; at < message.size();) {
    const std::size_t end =
        std::min(message.find_first_not_of("0123456789", at + 5), message.size());
    if (const auto found = names_.find(message.substr(at, end - at)); found != names_.end()) {
      named += text(found->first, " (", found->second, ")");
      at = end;
    } else {
      named += message[at++];
    }
  }
  return named;
}

std::vector<std::string> NamedMessages::operator()(std::vector<std::string> messages) const {
  for (std::string& message : messages) {
    message = (*this)(message);
  }
  return messages;
}

}  // namespace pm
