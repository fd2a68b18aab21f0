#include "Core/Platform/ControlGroup.h"

#include <algorithm>
#include <filesystem>
#include <fstream>

namespace pm {
namespace {

// No limit is written as "max" or as −1.
double limitIn(std::istream&& file) {
  double value = 0;
  return file >> value && value > 0 ? value : HUGE_VAL;
}

void tighten(ControlGroupLimits& limits, const std::filesystem::path& group) {
  limits.bytes = std::min({limits.bytes, limitIn(std::ifstream(group / "memory.max")),
                           limitIn(std::ifstream(group / "memory.limit_in_bytes"))});
  double quota = 0;
  double period = 0;
  std::ifstream(group / "cpu.max") >> quota >> period;
  std::ifstream(group / "cpu.cfs_quota_us") >> quota;
  std::ifstream(group / "cpu.cfs_period_us") >> period;
  if (quota > 0 && period > 0) {
    limits.cores = std::min(limits.cores, quota / period);
  }
}

}  // namespace

ControlGroupLimits controlGroupLimits(const std::string& root) {
  ControlGroupLimits limits;
  std::ifstream groups(std::filesystem::path(root) / "proc/self/cgroup");
  std::string number;
  std::string controllers;
  std::string path;
  while (std::getline(groups, number, ':') && std::getline(groups, controllers, ':') &&
         std::getline(groups, path)) {
    // A container sees its own group at the top, whatever the path says.
    std::filesystem::path group = std::filesystem::path(root) / "sys/fs/cgroup" / controllers;
    tighten(limits, group);
    for (const std::filesystem::path& part : std::filesystem::path(path).relative_path()) {
      tighten(limits, group /= part);
    }
  }
  return limits;
}

}  // namespace pm
