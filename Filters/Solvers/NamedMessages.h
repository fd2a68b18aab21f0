#pragma once

#include "Core/Model/Model.h"

namespace pm {

/// Core calls bodies and walls by their numbers. This adds the names that the user has given them.
class NamedMessages {
 public:
  NamedMessages() = default;
  explicit NamedMessages(const Model& model);

  std::string operator()(const std::string& message) const;
  std::vector<std::string> operator()(std::vector<std::string> messages) const;

  /// Runs `work`, and adds them to an Error from it.
  template <class Work>
  auto around(const Work& work) const {
    try {
      return work();
    } catch (const Error& error) {
      throw Error((*this)(error.what()));
    }
  }

 private:
  std::map<std::string, std::string> names_;  ///< By "body 0", "wall 1" and so on.
};

}  // namespace pm
