#include "Filters/Tables/DelimitedText.h"

#include <vtkDoubleArray.h>
#include <vtkIntArray.h>
#include <vtkStringArray.h>
#include <vtkUTF8TextCodec.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstring>
#include <fstream>
#include <map>
#include <regex>
#include <set>
#include <utility>
#include <vtksys/SystemTools.hxx>

#include "Core/Model/Error.h"
#include "Filters/Tables/Units.h"

namespace pm {
namespace {

using Texts = std::vector<std::string>;

// The layout is told from this many lines.
constexpr std::size_t linesSampled = 200;

// Without the blank ones at the end. vtkDelimitedTextReader would take time by the square of the
// line's length.
Texts cellsOf(const std::string& line, char delimiter) {
  Texts cells(1);
  bool isQuoted = false;
  bool isBlank = true;
  for (std::size_t i = line.find_first_not_of(" \t"); i < line.size(); ++i) {
    const char letter = line[i];
    const bool isSpace = letter == ' ' || letter == '\t';
    if (isQuoted && letter == '"') {
      isQuoted = line[i + 1] == '"';
      cells.back().append(isQuoted ? 1 : 0, '"');
      i += isQuoted ? 1 : 0;
    } else if (!isQuoted && (delimiter == ' ' ? isSpace : letter == delimiter)) {
      if (delimiter != ' ' || !isBlank) {
        cells.emplace_back();
      }
      isBlank = true;
    } else if (isBlank && letter == '"') {
      cells.back().clear();
      isQuoted = true;
      isBlank = false;
    } else {
      cells.back() += letter;
      isBlank = isBlank && isSpace;
    }
  }
  while (!cells.empty() && trimmed(cells.back()).empty()) {
    cells.pop_back();
  }
  return cells;
}

Texts fieldsOf(const std::string& line, char delimiter) {
  Texts fields = cellsOf(line, delimiter);
  std::transform(fields.begin(), fields.end(), fields.begin(), trimmed);
  return fields;
}

std::string withDecimalPoint(std::string cell) {
  std::replace(cell.begin(), cell.end(), ',', '.');
  return cell;
}

std::ptrdiff_t countNumbers(const Texts& fields) {
  return std::count_if(fields.begin(), fields.end(),
                       [](const std::string& field) { return numberIn(withDecimalPoint(field)); });
}

Texts linesOf(std::string content) {
  if (std::istringstream bytes(content); !vtkNew<vtkUTF8TextCodec>()->IsValid(bytes)) {
    throw Error("Its text is not in UTF-8. Save it again as CSV UTF-8.");
  }
  if (content.rfind("\xEF\xBB\xBF", 0) == 0) {
    content.erase(0, 3);
  }
  content.erase(std::remove(content.begin(), content.end(), '\0'), content.end());
  std::replace(content.begin(), content.end(), '\r', '\n');
  Texts lines;
  std::istringstream stream(content);
  for (std::string line; std::getline(stream, line);) {
    if (line.find_first_not_of(" \t,;|\"") != std::string::npos) {
      line.erase(line.find_last_not_of(' ') + 1);
      lines.push_back(line.substr(line.find_first_not_of(' ')));
    }
  }
  return lines;
}

// The one that makes the most numbers of the first lines.
char delimiterOf(const Texts& lines) {
  std::pair<std::ptrdiff_t, char> best = {0, ','};
  for (const char delimiter : {'\t', ';', '|', ',', ' '}) {
    std::ptrdiff_t count = 0;
    for (std::size_t i = 0; i < std::min(lines.size(), linesSampled); ++i) {
      if (lines[i].find(delimiter) != std::string::npos) {
        count += countNumbers(fieldsOf(lines[i], delimiter));
      }
    }
    best = count > best.first ? std::pair(count, delimiter) : best;
  }
  return best.second;
}

Texts namesIn(const std::string& line, char delimiter) {
  // Yade heads its files so.
  if (line.rfind("#format ", 0) == 0) {
    return fieldsOf(line.substr(8), '_');
  }
  const std::size_t marks = line.find_first_not_of("#%");
  std::string names;
  for (const char letter : line.substr(marks < line.size() && line[marks] == ' ' ? marks : 0)) {
    // A unit belongs to the name before it.
    if (delimiter == ' ' && (letter == '(' || letter == '[')) {
      names.erase(names.find_last_not_of(' ') + 1);
    }
    names += letter;
  }
  return fieldsOf(names, delimiter);
}

struct Head {
  Texts names;
  std::size_t firstRow;
};

Head headOf(const Texts& lines, char delimiter, bool mayLackNames) {
  std::vector<Texts> rows;
  std::map<std::size_t, int> votes;
  const auto isData = [&](std::size_t i) {
    return lines[i][0] != '#' && countNumbers(rows[i]) > 1;
  };
  for (std::size_t i = 0; i < std::min(lines.size(), linesSampled); ++i) {
    rows.push_back(fieldsOf(lines[i], delimiter));
    votes[rows[i].size()] += isData(i) ? 1 : 0;
  }
  const auto usual = std::max_element(votes.begin(), votes.end(),
                                      [](auto& a, auto& b) { return a.second < b.second; });
  if (usual == votes.end() || usual->second == 0) {
    throw Error("It has no row of two or more numbers. Give it a row for each particle or point, ",
                "split by commas, semicolons, tabs or spaces.");
  }
  const std::size_t width = usual->first;
  std::size_t first = 0;
  while (!isData(first) || rows[first].size() != width) {
    ++first;
  }
  while (first > 0 && countNumbers(rows[first - 1]) > 0 && lines[first - 1].rfind("# ", 0) != 0) {
    --first;
  }
  Texts names = first > 0 ? namesIn(lines[first - 1], delimiter) : Texts();
  const auto isUnit = [](const std::string& name) {
    return isKnownUnit(name) || (!name.empty() && std::strchr("([", name[0]) != nullptr);
  };
  if (first > 1 && std::count_if(names.begin(), names.end(), isUnit) > 1) {
    const Texts units = std::exchange(names, namesIn(lines[first - 2], delimiter));
    for (std::size_t i = 0; i < std::min(names.size(), units.size()); ++i) {
      names[i] += units[i].empty()        ? ""
                  : isKnownUnit(units[i]) ? " (" + units[i] + ")"
                                          : " " + units[i];
    }
  }
  if (names.size() < 2 || (delimiter == ' ' && names.size() != width && width <= 3)) {
    if (width > 3 && !mayLackNames) {
      throw Error("Its ", width, " columns have no names. Add a first row that names them, such ",
                  "as x, y, z, Radius.");
    }
    names.clear();
    while (names.size() < width) {
      names.push_back(text("Field ", names.size()));
    }
  }
  return {names, first};
}

// Only if no number has a point, which might then group thousands.
bool hasDecimalCommas(const std::vector<Texts>& columns) {
  const auto anyNumberHas = [&](char mark) {
    return std::any_of(columns.begin(), columns.end(), [&](const Texts& cells) {
      return std::any_of(cells.begin(), cells.end(), [&](const std::string& cell) {
        return cell.find(mark) != std::string::npos && numberIn(withDecimalPoint(cell));
      });
    });
  };
  if (!anyNumberHas(',')) {
    return false;
  }
  if (anyNumberHas('.')) {
    throw Error("Some of its numbers have a comma and some a point, so one of those may group ",
                "thousands. Save them all with a decimal point, and no grouping.");
  }
  return true;
}

// A spreadsheet's row of totals would pass for one more particle.
void refuseSummaryRow(const Texts& labels) {
  static const std::regex summary("(grand )?(total|sum|mean|average)s?:?", std::regex::icase);
  const std::string last = trimmed(labels.back());
  const bool isOnlyWord = labels.size() > 2 && !last.empty() && countNumbers({last}) == 0 &&
                          countNumbers(labels) + 1 == static_cast<std::ptrdiff_t>(labels.size());
  // A sieve analysis ends with what has passed all sieves.
  static const std::regex pan("pan", std::regex::icase);
  if ((isOnlyWord && !std::regex_match(last, pan)) || std::regex_match(last, summary)) {
    throw Error("Its last row starts with \"", last, "\", as a summary of the others would. ",
                "Remove that row, or start it as they start.");
  }
}

vtkSmartPointer<vtkAbstractArray> arrayOfCells(const Texts& cells, bool hasCommas) {
  vtkNew<vtkDoubleArray> numbers;
  bool areWhole = true;
  for (const std::string& cell : cells) {
    const std::optional<double> number = numberIn(hasCommas ? withDecimalPoint(cell) : cell);
    if (!number) {
      auto words = vtkSmartPointer<vtkStringArray>::New();
      for (const std::string& word : cells) {
        words->InsertNextValue(word);
      }
      return words;
    }
    numbers->InsertNextValue(*number);
    areWhole = areWhole && std::abs(*number) <= VTK_INT_MAX &&
               cell.find_first_of(".,eE") == std::string::npos;
  }
  if (!areWhole) {
    return numbers.Get();
  }
  auto integers = vtkSmartPointer<vtkIntArray>::New();
  integers->DeepCopy(numbers);
  return integers;
}

}  // namespace

std::string trimmed(const std::string& words) {
  const std::size_t first = words.find_first_not_of(" \t\r\n");
  return first == std::string::npos
             ? ""
             : words.substr(first, words.find_last_not_of(" \t\r\n") + 1 - first);
}

std::optional<double> numberIn(const std::string& cell) {
  std::string written = trimmed(cell);
  vtksys::SystemTools::ReplaceString(written, "−", "-");
  const char* end = written.data() + written.size();
  double value = 0;
  const auto [stop, error] =
      std::from_chars(written.data() + (written[0] == '+' ? 1 : 0), end, value);
  return error == std::errc() && stop == end && std::isfinite(value) ? std::optional(value)
                                                                     : std::nullopt;
}

std::string contentOf(const std::string& file) {
  std::ifstream stream(file, std::ios::binary);
  if (!stream || vtksys::SystemTools::FileIsDirectory(file)) {
    throw Error("It cannot be read. Check its name and its permissions.");
  }
  return text(stream.rdbuf());
}

vtkSmartPointer<vtkTable> tableIn(const std::string& content, bool mayLackNames) {
  const Texts lines = linesOf(content);
  const char delimiter = delimiterOf(lines);
  const auto [names, firstRow] = headOf(lines, delimiter, mayLackNames);

  // Of the columns without a name, only the first is looked at.
  std::vector<std::size_t> kept;
  std::set<std::string> seen;
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (!seen.insert(names[i]).second && !names[i].empty()) {
      throw Error("Two of its columns are named \"", names[i], "\". Rename one.");
    }
    if (i == 0 || !names[i].empty()) {
      kept.push_back(i);
    }
  }
  std::vector<Texts> columns(kept.size());
  for (std::size_t line = firstRow; line < lines.size(); ++line) {
    if (lines[line].rfind("# ", 0) == 0) {
      continue;
    }
    Texts cells = cellsOf(lines[line], delimiter);
    if (cells.size() > names.size()) {
      throw Error("Row ", columns.front().size() + 1, " has more cells than the ", names.size(),
                  " that are named. Name them all, and save numbers without commas in them.");
    }
    for (std::size_t i = 0; i < kept.size(); ++i) {
      columns[i].push_back(kept[i] < cells.size() ? std::move(cells[kept[i]]) : "");
    }
  }

  refuseSummaryRow(columns.front());

  const bool hasCommas = delimiter != ',' && hasDecimalCommas(columns);
  auto table = vtkSmartPointer<vtkTable>::New();
  for (std::size_t i = 0; i < kept.size(); ++i) {
    if (const std::string& name = names[kept[i]]; !name.empty()) {
      const vtkSmartPointer<vtkAbstractArray> array = arrayOfCells(columns[i], hasCommas);
      array->SetName(name.c_str());
      table->AddColumn(array);
    }
  }
  return table;
}

}  // namespace pm
