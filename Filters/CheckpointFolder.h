#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>

#include "Core/Ranks/Ranks.h"
#include "Core/Simulation/Checkpoint.h"

namespace pm {

/// Digests of all that a run's frames depend on.
struct RunKeys {
  std::string exact;
  std::string shape;  ///< The same however the geometry was cut into pieces.
};

/// The checkpoints of one run on disk, a file for each frame and rank. All ranks make each call.
class CheckpointFolder {
 public:
  /// Makes the folder if need be. Throws if it cannot be used, or holds another run or a later
  /// format.
  CheckpointFolder(const std::string& path, RunKeys keys, Ranks ranks);

  /// The rows of History that the files hold, one after another from frame 0.
  std::vector<double> takeHistory() { return std::move(history_); }

  /// The last frame up to `frame` that has its files, or −1.
  int lastUpTo(int frame) const;

  struct Stored {
    int rankCount;
    std::vector<Checkpoint> parts;  ///< Those that fall to this rank.
  };
  /// Nothing, and a warning, if a file is damaged.
  std::optional<Stored> read(int frame);

  /// The first frame whose row of History the file for `frame` must hold.
  int firstRowFor(int frame) const { return lastUpTo(frame - 1) + 1; }

  /// A failure is a warning, so that the run goes on.
  void write(int frame, const std::vector<double>& rows, const Checkpoint& checkpoint);

  std::vector<std::string> takeWarnings() {
    return ranks_.gatherTexts(std::exchange(warnings_, {}));
  }

 private:
  std::filesystem::path fileOf(int frame, int rank = 0, int rankCount = 1) const;
  void survey();
  void learn(int frame);
  void passOver(const std::filesystem::path& file);

  std::filesystem::path path_;
  RunKeys keys_;
  Ranks ranks_;
  std::map<int, int> rankCounts_;  ///< By frame.
  std::vector<double> history_;
  std::vector<std::string> warnings_;
  bool isFailing_ = false;
};

}  // namespace pm
