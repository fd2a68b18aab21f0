#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <utility>

#include "Core/Parallel/Ranks.h"
#include "Core/State/Checkpoint.h"

namespace pm {

/// Digests of all that a run's frames depend on.
struct RunKeys {
  std::string exact;      ///< Of the inputs as they came.
  std::string model;      ///< The same however the geometry was cut into pieces.
  std::string shape;      ///< See ShapeKey.h.
  bool isDivided = true;  ///< If not, a file's count of ranks does not tell how they were cut.
};

/// The checkpoints of one run on disk, a file for each frame kept and rank. All ranks make each
/// call.
class CheckpointFolder {
 public:
  /// Makes the folder if need be. Throws if it cannot be used, or holds another run or a later
  /// format.
  CheckpointFolder(const std::string& path, RunKeys keys, Ranks ranks);

  /// How many frames keep their files: the last two, and others evenly spread. 0 is all.
  void setMostKept(int count) { mostKept_ = count; }

  /// Whether it lacks this frame, and would keep it.
  bool wants(int frame) const;

  const std::filesystem::path& path() const { return path_; }

  /// The rows of History that the files hold, one after another from frame 0.
  std::vector<double> takeHistory() { return std::move(history_); }

  /// The last frame up to `frame` that has its files, or −1.
  int lastUpTo(int frame) const;

  struct Stored {
    bool isCutAlike;                ///< It was written by as many ranks, from the very same inputs.
    std::vector<Checkpoint> parts;  ///< Those that fall to this rank.
  };
  /// Nothing, and a warning, if a file is damaged.
  std::optional<Stored> read(int frame);

  /// The first frame whose row of History the file for `frame` must hold.
  int firstRowFor(int frame) const;

  /// A failure is a warning, so that the run goes on.
  void write(int frame, const std::vector<double>& rows, const Checkpoint& checkpoint);

  std::vector<std::string> takeWarnings() {
    return ranks_.gatherTexts(std::exchange(warnings_, {}));
  }

 private:
  struct Entry {
    int rankCount;
    int firstRow;
    bool isProtected;  ///< It is from a release that kept all.
  };

  int strideAt(int last) const;
  void thin();
  std::filesystem::path fileOf(int frame, int rank = 0, int rankCount = 1) const;
  void survey();
  void learn(int frame);
  void passOver(const std::filesystem::path& file);

  std::filesystem::path path_;
  RunKeys keys_;
  Ranks ranks_;
  std::map<int, Entry> entries_;  ///< By frame.
  int mostKept_ = 0;
  std::vector<double> history_;
  std::vector<std::string> warnings_;
  bool isFailing_ = false;
};

}  // namespace pm
