#pragma once

#include <vtkSmartPointer.h>
#include <vtkTable.h>

#include <optional>
#include <string>

namespace pm {

/// A table as people and programs save it: split at commas, semicolons, tabs, bars or spaces, with
/// or without a title, a row of units or decimal commas. A column that is not all numbers stays
/// text, so an empty cell stays empty. Throws if the text holds no such table, or more
/// than three columns and no names for them.
vtkSmartPointer<vtkTable> tableIn(const std::string& content, bool mayLackNames = false);

/// Throws if it cannot be read.
std::string contentOf(const std::string& file);

/// A finite number with a decimal point, and nothing else but spaces.
std::optional<double> numberIn(const std::string& cell);

std::string trimmed(const std::string& words);

}  // namespace pm
