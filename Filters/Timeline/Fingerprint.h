#pragma once

#include <functional>
#include <string>

#include "Filters/Common/Declaration.h"

namespace pm {

/// Gives what a hash takes of a declaration. An empty one takes all.
using DeclarationMap = std::function<Declaration(const Declaration&)>;
std::vector<Declaration> mapped(std::vector<Declaration> declarations, const DeclarationMap& map);

/// A hash of the points, cells and arrays in a data set or composite. Unlike a modification time,
/// it stays the same when the filters upstream run again and give the same data.
std::string fingerprintOf(vtkDataObject* data, const DeclarationMap& hashedPart = {});

}  // namespace pm
