#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <utility>

#include "Core/Model/Error.h"
#include "Core/Stepping/Simulation.h"
#include "Filters/Timeline/EarlierFormats.h"

namespace pm {

/// One run on disk: its seeded model, and a checkpoint for each frame kept; of both a file for each
/// rank. All ranks make each call.
class CheckpointFolder {
 public:
  /// Makes the folder if need be. Throws if it cannot be used, or holds another run or a later
  /// format. `isDivided` tells whether the ranks have shared the run, or only its inputs.
  CheckpointFolder(const std::string& path, const RunInputs& run, bool isDivided, Ranks ranks);

  const std::filesystem::path& path() const { return path_; }
  /// How many frames keep their files: the last two, and others evenly spread. 0 is all.
  void setMostKept(int count) { mostKept_ = count; }

  /// Returns what simulate(seeded model) makes. That reads the folder's model if as many ranks have
  /// stored one, and else seeds; into an archive if the folder wants one. Throws if the checkpoints
  /// are of other particles.
  std::unique_ptr<Simulation> seed(
      const std::function<std::unique_ptr<Simulation>(const Archive*)>& simulate);

  /// Those that its checkpoints were seeded by.
  SeedingRules seedingRules() const;

  /// Returns whether the folder has it now. write() tries again.
  bool writeSeededModel();

  /// Fills in the rows of History that the files hold. It has its first row, and room for the rest.
  void readHistory(std::vector<Array>& history);

  /// The last frame up to `frame` that has its files, or −1.
  int lastUpTo(int frame) const;
  /// Returns false, and warns, if a file is damaged. `start` is the checkpoint of frame 0.
  bool restore(int frame, const Checkpoint& start, Simulation& simulation);

  /// Whether it lacks this frame, and would keep it.
  bool wants(int frame) const;
  /// A failure is a warning, so that the run goes on.
  void write(int frame, const std::vector<Array>& history, const Checkpoint& checkpoint);

  std::vector<std::string> takeWarnings() {
    return ranks_.gatherTexts(std::exchange(warnings_, {}));
  }

 private:
  struct Heading {
    int frame = -1;  ///< −1 for the seeded model.
    int firstRow = 0;
    int rankCount = 1;
    bool isOfEarlierFormat = false;  ///< A release that wrote one may have kept all frames.

    template <class Visit>
    void forColumns(Visit& visit) {
      visit("Frame", frame);
      visit("FirstRow", firstRow);
      visit("RankCount", rankCount);
    }
  };

  std::filesystem::path fileOf(int frame, int rank = 0, int rankCount = 1) const;
  void survey();
  void learn(int frame);
  Heading headingFrom(SectionReader& reader, Checkpoint& columns) const;
  std::optional<std::vector<Checkpoint>> read(
      int frame, const std::function<Checkpoint(const Entries&)>& migrate);
  void passOver(const std::filesystem::path& file);
  bool writeFiles(Heading heading, Checkpoint columns, const Checkpoint& state);
  int strideAt(int last) const;
  int firstRowFor(int frame) const;
  void thin();
  Error ofAnotherModel(const std::string& reason) const;

  std::filesystem::path path_;
  RunIdentity identity_;
  migration::Keys earlierKeys_;
  bool isDivided_;
  Ranks ranks_;
  std::map<int, Heading> headings_;     ///< By frame.
  std::map<int, Checkpoint> surveyed_;  ///< On the first rank, until History has been read.
  std::vector<double> seeding_;
  std::optional<Checkpoint> unsavedModel_;
  int mostKept_ = 0;
  std::vector<std::string> warnings_;
  bool isFailing_ = false;
};

}  // namespace pm
