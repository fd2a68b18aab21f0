#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "Filters/Common/Declaration.h"

namespace pm {

/// A solver's properties that change its frames.
using NamedValues = std::map<std::string, std::vector<double>>;

/// All that a run's frames depend on.
struct RunInputs {
  std::string solver;
  NamedValues properties;
  NamedValues defaults;
  std::vector<vtkDataObject*> data;
  std::set<std::string> arraysRead;
};

/// What a CheckpointFolder knows its run by: a digest of the geometry, and each property by name.
/// A property that a folder does not name counts as having its default, so a release can add one.
class RunIdentity {
 public:
  explicit RunIdentity(const RunInputs& run);

  std::string text() const { return values_.dump(-1, ' ', true); }
  /// For an earlier text(): the first thing that differs, in words; empty if it is this run's.
  /// Throws a Misfit if it is no such text.
  std::string differenceFrom(const std::string& stored) const;

 private:
  Declaration values_ = Declaration::object();
  Declaration defaults_ = Declaration::object();
};

}  // namespace pm
