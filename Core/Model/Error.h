#pragma once

#include <sstream>
#include <stdexcept>
#include <string>

namespace pm {

template <class... Parts>
std::string text(const Parts&... parts) {
  std::ostringstream stream;
  (stream << ... << parts);
  return stream.str();
}

/// A fault that the user can mend. The message names the property or data, and the mend.
class Error : public std::runtime_error {
 public:
  template <class... Parts>
  explicit Error(const Parts&... parts) : std::runtime_error(text(parts...)) {}
};

/// Runs `work`, and puts `subject` in front of an Error from it.
template <class Work>
auto about(const std::string& subject, const Work& work) {
  try {
    return work();
  } catch (const Error& error) {
    throw Error(subject, ": ", error.what());
  }
}

}  // namespace pm
