#include "Filters/TableReader.h"

#include <vtkAbstractArray.h>
#include <vtkVariant.h>

#include <algorithm>
#include <cmath>
#include <optional>
#include <regex>
#include <vtksys/SystemTools.hxx>

#include "Core/Model/Error.h"

namespace pm {
namespace {

using Columns = std::vector<vtkAbstractArray*>;

std::string trimmed(const std::string& words) {
  static const std::regex margins(R"(^\s+|\s+$)");
  return std::regex_replace(words, margins, "");
}

std::string nameOf(vtkAbstractArray* column) {
  return trimmed(column->GetName() != nullptr ? column->GetName() : "");
}

vtkAbstractArray* findColumn(const Columns& columns, const ColumnRule& rule) {
  const std::regex usual("\\W*(" + rule.pattern + R"()\s*([(\[].*)?)");
  Columns found;
  std::copy_if(columns.begin(), columns.end(), std::back_inserter(found), [&](auto* column) {
    return rule.chosen.empty() ? std::regex_match(lowerCase(nameOf(column)), usual)
                               : nameOf(column) == rule.chosen;
  });
  return found.size() == 1 ? found[0] : nullptr;
}

// Nothing for a blank cell.
std::optional<double> numberAt(vtkAbstractArray* column, vtkIdType row) {
  const vtkVariant cell = column->GetVariantValue(row);
  const std::string written = trimmed(cell.ToString());
  bool isNumber = false;
  const double value = (cell.IsString() ? vtkVariant(written) : cell).ToDouble(&isNumber);
  if (written.empty()) {
    return std::nullopt;
  }
  if (!isNumber || !std::isfinite(value)) {
    throw Error("Row ", row + 1, " of column \"", nameOf(column), "\" is \"", written,
                "\". Use finite numbers with a decimal point, under one row of names.");
  }
  return value;
}

}  // namespace

std::string lowerCase(const std::string& name) { return vtksys::SystemTools::LowerCase(name); }

TableCurve readCurve(vtkTable* table, const ColumnRule& x, const ColumnRule& y) {
  Columns columns;
  std::string names;
  for (vtkIdType i = 0; i < table->GetNumberOfColumns(); ++i) {
    if (table->GetColumn(i)->GetNumberOfComponents() == 1 && !nameOf(table->GetColumn(i)).empty()) {
      columns.push_back(table->GetColumn(i));
      names += text(names.empty() ? "\"" : ", \"", nameOf(columns.back()), "\"");
    }
  }
  bool isNumber = false;
  vtkVariant(columns.empty() ? "" : nameOf(columns[0])).ToDouble(&isNumber);
  if (isNumber) {
    throw Error("The table's columns are named ", names, ". Turn off the reader's Have Headers.");
  }
  if (columns.size() < 2) {
    throw Error("The table has ", columns.empty() ? "no columns" : "only the column " + names,
                ". Set the reader's Field Delimiter Characters, and remove any title above the "
                "column names.");
  }
  std::array<vtkAbstractArray*, 2> pair = {findColumn(columns, x), findColumn(columns, y)};
  for (int i = 0; i < 2; ++i) {
    const ColumnRule& rule = i == 0 ? x : y;
    if (pair[i] == nullptr && columns.size() == 2 && rule.chosen.empty()) {
      pair[i] = columns[pair[1 - i] == columns[i] ? 1 - i : i];
    }
    if (pair[i] == nullptr || pair[0] == pair[1]) {
      throw Error("It is not clear which of the columns ", names, " is the ", rule.meaning,
                  ". Choose it with ", rule.chooser, ".");
    }
  }
  std::vector<std::array<double, 2>> rows;
  for (vtkIdType row = 0; row < table->GetNumberOfRows(); ++row) {
    const auto first = numberAt(pair[0], row);
    const auto second = numberAt(pair[1], row);
    // The reader turns an empty row of numeric columns into zeros, which break the rising order.
    const bool hasRisen = !rows.empty() && rows.back()[0] > std::max(rows.front()[0], 0.0);
    if (first && second && !(hasRisen && *first == 0 && *second == 0)) {
      rows.push_back({*first, *second});
    }
  }
  if (rows.empty()) {
    throw Error("The table has no rows. Give it some.");
  }
  std::stable_sort(rows.begin(), rows.end(),
                   [](const auto& a, const auto& b) { return a[0] < b[0]; });
  rows.erase(std::unique(rows.begin(), rows.end()), rows.end());
  return {Eigen::Matrix2Xd::Map(rows[0].data(), 2, static_cast<Eigen::Index>(rows.size())),
          nameOf(pair[1])};
}

}  // namespace pm
