#pragma once

#include <string>

namespace pm {

/// The name of an array or column, without what differs from one person or program to the next.
struct ArrayName {
  explicit ArrayName(const std::string& written);

  std::string word;  ///< Its letters and digits, in lower case.
  std::string unit;  ///< From brackets, or after an underscore; else empty.

  /// Whether the word matches a regular expression.
  bool is(const std::string& pattern) const;

  /// If it names one component of a vector whose word matches `stem`, that label: x, y, z or a
  /// digit. Else 0.
  char componentOf(const std::string& stem) const;
};

}  // namespace pm
