#include "Filters/Tables/DelimitedText.h"

#include <vtkDelimitedTextReader.h>
#include <vtkDoubleArray.h>
#include <vtkIntArray.h>
#include <vtkStringArray.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstring>
#include <fstream>
#include <map>
#include <regex>
#include <utility>
#include <vtksys/SystemTools.hxx>

#include "Core/Model/Error.h"
#include "Filters/Common/VtkVersions.h"
#include "Filters/Tables/Units.h"

namespace pm {
namespace {

using Texts = std::vector<std::string>;

// The layout is told from this many lines.
constexpr std::size_t linesSampled = 200;

// VTK takes a backslash as an escape, and in 9.1 drops a cell's text up to a doubled quote.
std::string escaped(const std::string& content) {
  std::string result;
  bool isQuoted = false;
  for (std::size_t i = 0; i < content.size(); ++i) {
    const bool isDoubledQuote = isQuoted && content.compare(i, 2, "\"\"") == 0;
    if (isDoubledQuote || content[i] == '\\') {
      result += '\\';
      i += isDoubledQuote ? 1 : 0;
    } else if (content[i] == '"' || content[i] == '\n') {
      isQuoted = content[i] == '"' && !isQuoted;
    }
    result += content[i];
  }
  return result;
}

// Columns of text; the first line says how many.
std::vector<Texts> splitText(const std::string& lines, char delimiter) {
  const std::string content = escaped(lines);
  if (content.size() >= VTK_INT_MAX) {
    throw Error("It has over 2 GiB of text. Convert it to a VTK file, or use fewer rows.");
  }
  vtkNew<vtkDelimitedTextReader> reader;
  reader->SetReadFromInputString(1);
  reader->SetInputString(content.data(), static_cast<int>(content.size()));
  reader->SetFieldDelimiterCharacters(delimiter == ' ' ? " \t" : std::string(1, delimiter).c_str());
  reader->SetMergeConsecutiveDelimiters(delimiter == ' ');
  readNoComments(reader.Get());
  reader->Update();
  std::vector<Texts> columns;
  for (vtkIdType i = 0; i < reader->GetOutput()->GetNumberOfColumns(); ++i) {
    auto* column = vtkStringArray::SafeDownCast(reader->GetOutput()->GetColumn(i));
    columns.emplace_back(column->GetPointer(0), column->GetPointer(column->GetNumberOfValues()));
  }
  return columns;
}

// Without the empty ones at the end.
Texts fieldsOf(const std::string& line, char delimiter) {
  Texts fields;
  for (const Texts& column : splitText(line + "\n", delimiter)) {
    fields.push_back(trimmed(column.front()));
  }
  while (!fields.empty() && fields.back().empty()) {
    fields.pop_back();
  }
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

Texts namesIn(std::string line, char delimiter) {
  // Yade heads its files so.
  if (line.rfind("#format ", 0) == 0) {
    return fieldsOf(line.substr(8), '_');
  }
  line = std::regex_replace(line, std::regex("^[#%]+ +"), "");
  return fieldsOf(
      delimiter == ' ' ? std::regex_replace(line, std::regex(R"( +([(\[]))"), "$1") : line,
      delimiter);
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
  if (isOnlyWord || std::regex_match(last, summary)) {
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

  // A first line with a column to spare catches the rows that are too long.
  std::string rows = "-";
  for (std::size_t i = 0; i < names.size(); ++i) {
    rows += text(delimiter, "-");
  }
  for (std::size_t i = firstRow; i < lines.size(); ++i) {
    rows += lines[i].rfind("# ", 0) == 0 ? "" : "\n" + lines[i];
  }
  std::vector<Texts> columns = splitText(rows + "\n", delimiter);
  for (Texts& cells : columns) {
    cells.erase(cells.begin());
    cells.resize(columns.front().size());
  }
  const Texts& spare = columns.at(names.size());
  for (std::size_t row = 0; row < spare.size(); ++row) {
    if (!trimmed(spare[row]).empty()) {
      throw Error("Row ", row + 1, " has more cells than the ", names.size(), " that are named. ",
                  "Name them all, and save numbers without commas in them.");
    }
  }

  refuseSummaryRow(columns.front());

  const bool hasCommas = delimiter != ',' && hasDecimalCommas(columns);
  auto table = vtkSmartPointer<vtkTable>::New();
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (table->GetColumnByName(names[i].c_str()) != nullptr) {
      throw Error("Two of its columns are named \"", names[i], "\". Rename one.");
    }
    if (!names[i].empty()) {
      const vtkSmartPointer<vtkAbstractArray> array = arrayOfCells(columns[i], hasCommas);
      array->SetName(names[i].c_str());
      table->AddColumn(array);
    }
  }
  return table;
}

}  // namespace pm
