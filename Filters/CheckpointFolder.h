#pragma once

#include <filesystem>
#include <map>
#include <optional>

#include "Core/Simulation/Checkpoint.h"

namespace pm {

/// The checkpoints of one run on disk, a file for each frame. docs/restart.md states the format.
class CheckpointFolder {
 public:
  /// Makes the folder if need be. `run` is a Digest of all that the frames depend on. Throws if it
  /// cannot be used, or holds another run or a later format.
  CheckpointFolder(const std::string& path, std::string run);

  /// The rows of History that the files hold, one after another from frame 0.
  std::vector<double> takeHistory() { return std::move(history_); }

  /// The last frame up to `frame` that has a file, or −1.
  int lastUpTo(int frame) const;

  /// Nothing, and a warning, if the file is damaged.
  std::optional<Checkpoint> read(int frame);

  /// The first frame whose row of History the file for `frame` must hold.
  int firstRowFor(int frame) const { return lastUpTo(frame - 1) + 1; }

  /// The file appears whole or not at all. A failure is a warning, so that the run goes on.
  void write(int frame, const std::vector<double>& rows, const Checkpoint& checkpoint);

  std::vector<std::string> takeWarnings() { return std::move(warnings_); }

 private:
  void learn(int frame, const std::filesystem::path& file);
  void passOver(const std::filesystem::path& file);

  std::filesystem::path path_;
  std::string run_;
  std::map<int, std::filesystem::path> files_;
  std::vector<double> history_;
  std::vector<std::string> warnings_;
  bool isFailing_ = false;
};

}  // namespace pm
