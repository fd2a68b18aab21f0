#pragma once

#include <filesystem>
#include <fstream>
#include <optional>

#include "Core/State/Checkpoint.h"

// One file of a CheckpointFolder. docs/restart.md states the format.
namespace pm {

/// The file appears whole or not at all. Returns the reason for a failure, or nothing.
std::string writeSections(const std::filesystem::path& file, const Checkpoint& heading,
                          const Checkpoint& state);

class SectionReader {
 public:
  /// Throws for a later format.
  explicit SectionReader(const std::filesystem::path& file);

  /// Nothing if the file is damaged.
  std::optional<Checkpoint> next();

 private:
  std::uint64_t count();

  std::ifstream stream_;
  std::uint64_t size_;
};

}  // namespace pm
