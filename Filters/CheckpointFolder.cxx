#include "Filters/CheckpointFolder.h"

#include <iomanip>
#include <regex>
#include <set>

#include "Core/Model/Error.h"
#include "Filters/CheckpointFile.h"

namespace pm {
namespace {

namespace fs = std::filesystem;

struct Heading {
  std::vector<char> run;
  int frame = 0;
  int firstRow = 0;
  std::vector<double> rows;
  std::vector<char> shape;
  int rankCount = 1;

  void transfer(Archive archive) {
    archive(run);
    archive(frame);
    archive(firstRow);
    archive(rows);
    // Format 1 ends here.
    if (!archive.isReading() || archive.hasMore()) {
      archive(shape);
      archive(rankCount);
    }
  }

  bool isOf(const RunKeys& keys) const {
    return std::string(run.begin(), run.end()) == keys.exact ||
           std::string(shape.begin(), shape.end()) == keys.shape;
  }
};

std::optional<Heading> headingFrom(SectionReader& reader) {
  const std::optional<Checkpoint> section = reader.next();
  if (!section) {
    return std::nullopt;
  }
  Heading heading;
  heading.transfer(Archive::reading(*section));
  return heading;
}

}  // namespace

CheckpointFolder::CheckpointFolder(const std::string& path, RunKeys keys, Ranks ranks)
    : keys_(std::move(keys)), ranks_(std::move(ranks)) {
  try {
    path_ = fs::absolute(path);
    if (ranks_.isFirst()) {
      survey();
    }
  } catch (const fs::filesystem_error& error) {
    throw Error("CheckpointFolder ", path, " cannot be used (", error.code().message(),
                "). Choose a folder that you can write to.");
  }
  const auto all =
      ranks_.gather(std::vector<std::pair<int, int>>(rankCounts_.begin(), rankCounts_.end()));
  rankCounts_ = {all.begin(), all.end()};
  history_ = ranks_.gather(std::move(history_));
}

fs::path CheckpointFolder::fileOf(int frame, int rank, int rankCount) const {
  return path_ / text("frame-", std::setfill('0'), std::setw(7), frame,
                      rank == 0 ? "" : text(".rank-", rank, "-of-", rankCount), ".checkpoint");
}

void CheckpointFolder::survey() {
  fs::create_directories(path_);
  const std::regex pattern(R"(frame-(\d{7})\.checkpoint)");
  std::set<int> frames;
  for (const fs::path& file : fs::directory_iterator(path_)) {
    const std::string name = file.filename();
    if (std::smatch match; std::regex_match(name, match, pattern)) {
      frames.insert(std::stoi(match[1]));
    }
  }
  for (const int frame : frames) {
    learn(frame);
  }
}

void CheckpointFolder::learn(int frame) {
  SectionReader reader(fileOf(frame));
  const std::optional<Heading> heading = headingFrom(reader);
  if (!heading) {
    passOver(fileOf(frame));
    return;
  }
  if (!heading->isOf(keys_)) {
    throw Error("CheckpointFolder ", path_.string(), " belongs to another model: its inputs, ",
                "physics or FrameInterval differ. Choose another folder, empty this one, or undo ",
                "the change.");
  }
  // Past a gap in History a checkpoint is of no use.
  if (heading->frame == frame && heading->firstRow <= firstRowFor(frame)) {
    history_.resize(heading->rows.size() / (frame + 1 - heading->firstRow) * heading->firstRow);
    history_.insert(history_.end(), heading->rows.begin(), heading->rows.end());
    rankCounts_[frame] = heading->rankCount;
  }
}

void CheckpointFolder::passOver(const fs::path& file) {
  warnings_.push_back(text("CheckpointFolder: ", file.string(), " is damaged or gone, so the run ",
                           "goes on from an earlier frame."));
}

int CheckpointFolder::lastUpTo(int frame) const {
  const auto later = rankCounts_.upper_bound(frame);
  return later == rankCounts_.begin() ? -1 : std::prev(later)->first;
}

std::optional<CheckpointFolder::Stored> CheckpointFolder::read(int frame) {
  Stored stored{rankCounts_.at(frame), {}};
  bool isWhole = true;
  for (int rank = ranks_.rank(); rank < stored.rankCount && isWhole; rank += ranks_.count()) {
    const fs::path file = fileOf(frame, rank, stored.rankCount);
    SectionReader reader(file);
    const std::optional<Heading> heading = headingFrom(reader);
    std::optional<Checkpoint> checkpoint = reader.next();
    // Another run may have been given the folder since.
    if (heading && checkpoint && heading->isOf(keys_) && heading->rankCount == stored.rankCount) {
      stored.parts.push_back(std::move(*checkpoint));
    } else {
      isWhole = false;
      passOver(file);
    }
  }
  if (ranks_.any(!isWhole)) {
    rankCounts_.erase(frame);
    return std::nullopt;
  }
  return stored;
}

void CheckpointFolder::write(int frame, const std::vector<double>& rows,
                             const Checkpoint& checkpoint) {
  Checkpoint section;
  Heading{{keys_.exact.begin(), keys_.exact.end()}, frame,         firstRowFor(frame), rows,
          {keys_.shape.begin(), keys_.shape.end()}, ranks_.count()}
      .transfer(Archive::writing(section));
  const fs::path file = fileOf(frame, ranks_.rank(), ranks_.count());

  // The first rank's file comes last, and so vouches for the others.
  std::vector<std::string> failures;
  for (const bool isFirstsTurn : {false, true}) {
    if (ranks_.isFirst() == isFirstsTurn && failures.empty()) {
      if (const std::string reason = writeSections(file, section, checkpoint); !reason.empty()) {
        failures.push_back(text(file.string(), " cannot be written (", reason, ")"));
      }
    }
    failures = ranks_.gatherTexts(failures);
  }
  if (failures.empty()) {
    rankCounts_[frame] = ranks_.count();
  } else if (!isFailing_) {
    warnings_.push_back(text("CheckpointFolder: ", failures.front(),
                             ". The run goes on, and saves checkpoints ",
                             "again once it can. Make room, or choose another folder",
                             ranks_.areSeveral() ? " that all ranks see." : "."));
  }
  isFailing_ = !failures.empty();
}

}  // namespace pm
