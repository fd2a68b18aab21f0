#include "Filters/Tables/ArrayNames.h"

#include <cctype>
#include <regex>

#include "Filters/Tables/DelimitedText.h"
#include "Filters/Tables/Units.h"

namespace pm {

ArrayName::ArrayName(const std::string& written) {
  constexpr std::size_t longest = 200;
  std::string stem = trimmed(written).substr(0, longest);
  // A digit in brackets is a component, as in v[1].
  static const std::regex bracketed(R"((.+?)[(\[]\s*([^\d)\]][^)\]]*?|1/s)\s*[)\]](.*))");
  if (std::smatch match; std::regex_match(stem, match, bracketed)) {
    unit = match[2];
    stem = match.str(1) + match.str(3);
  }
  for (std::size_t i = 1; i < stem.size() && unit.empty(); ++i) {
    if (stem[i] == '_' && isKnownUnit(stem.substr(i + 1))) {
      unit = stem.substr(i + 1);
      stem.erase(i);
    }
  }
  for (const unsigned char letter : stem) {
    if (letter < 128 && std::isalnum(letter) != 0) {
      word += static_cast<char>(std::tolower(letter));
    }
  }
}

bool ArrayName::is(const std::string& pattern) const {
  return std::regex_match(word, std::regex(pattern));
}

char ArrayName::componentOf(const std::string& stem) const {
  return is("(" + stem + ")[xyz0-3]") ? word.back()
         : is("[xyz](" + stem + ")")  ? word.front()
                                      : '\0';
}

}  // namespace pm
