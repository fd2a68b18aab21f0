#include "Filters/TableReader.h"

#include <vtkAbstractArray.h>
#include <vtkCellArray.h>
#include <vtkPointData.h>
#include <vtkVariant.h>

#include <algorithm>
#include <cmath>
#include <optional>
#include <regex>
#include <utility>
#include <vtksys/SystemTools.hxx>

#include "Core/Model/Error.h"

namespace pm {
namespace {

using Columns = std::vector<vtkAbstractArray*>;

std::string trimmed(const std::string& words) {
  const std::size_t first = words.find_first_not_of(" \t\r\n");
  return first == std::string::npos
             ? ""
             : words.substr(first, words.find_last_not_of(" \t\r\n") + 1 - first);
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

// With a list of their names. Throws if the file was not split into columns as meant.
std::pair<Columns, std::string> namedColumnsOf(vtkTable* table) {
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
  return {columns, names};
}

std::array<vtkAbstractArray*, 3> axesAmong(const Columns& columns, const std::string& names) {
  std::array<vtkAbstractArray*, 3> axes{};
  for (int axis = 0; axis < 3; ++axis) {
    const char letter = "xyz"[axis];
    const std::string stem = "(points?|coord[a-z]*?|pos[a-z]*?)";
    axes[axis] = findColumn(columns, {"",
                                      text(letter, "|", stem, "[ _:.]?[", letter, axis, "]|",
                                           letter, "[ _-]?", stem, "|field ", axis),
                                      "", ""});
  }
  if (axes[0] == nullptr || axes[1] == nullptr) {
    throw Error("It is not clear which of the columns ", names, " are the coordinates. Name them ",
                "x, y and z in the file's first row, or use Table To Points.");
  }
  return axes;
}

}  // namespace

std::string lowerCase(const std::string& name) { return vtksys::SystemTools::LowerCase(name); }

vtkSmartPointer<vtkPolyData> readPoints(vtkTable* table) {
  const auto [columns, names] = namedColumnsOf(table);
  const std::array<vtkAbstractArray*, 3> axes = axesAmong(columns, names);
  vtkNew<vtkPoints> points;
  points->SetDataTypeToDouble();
  vtkNew<vtkIdList> rows;
  vtkIdType rowAtOrigin = -1;
  for (vtkIdType row = 0; row < table->GetNumberOfRows(); ++row) {
    Eigen::Vector3d place = Eigen::Vector3d::Zero();
    int blanks = 0;
    for (int axis = 0; axis < 3 && axes[axis] != nullptr; ++axis) {
      const std::optional<double> number = numberAt(axes[axis], row);
      place[axis] = number.value_or(0);
      blanks += number ? 0 : 1;
    }
    if (blanks == (axes[2] != nullptr ? 3 : 2)) {
      continue;
    }
    if (blanks > 0) {
      throw Error("Row ", row + 1, " lacks a coordinate. Fill it in, or remove the row.");
    }
    if (place.isZero(0) && std::exchange(rowAtOrigin, row) >= 0) {
      throw Error("Row ", row + 1, " is a second point at the origin. The reader makes those of ",
                  "empty rows: remove them, or turn off its Detect Numeric Columns.");
    }
    points->InsertNextPoint(place.data());
    rows->InsertNextId(row);
  }
  auto data = vtkSmartPointer<vtkPolyData>::New();
  data->SetPoints(points);
  vtkNew<vtkCellArray> vertices;
  for (vtkIdType id = 0; id < points->GetNumberOfPoints(); ++id) {
    vertices->InsertNextCell(1, &id);
  }
  data->SetVerts(vertices);
  for (vtkAbstractArray* column : columns) {
    if (std::find(axes.begin(), axes.end(), column) == axes.end()) {
      const auto array = vtk::TakeSmartPointer(column->NewInstance());
      array->SetName(nameOf(column).c_str());
      array->SetNumberOfTuples(rows->GetNumberOfIds());
      column->GetTuples(rows, array);
      data->GetPointData()->AddArray(array);
    }
  }
  return data;
}

TableCurve readCurve(vtkTable* table, const ColumnRule& x, const ColumnRule& y) {
  const auto [columns, names] = namedColumnsOf(table);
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
