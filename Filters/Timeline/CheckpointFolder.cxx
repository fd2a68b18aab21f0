#include "Filters/Timeline/CheckpointFolder.h"

#include <climits>
#include <iomanip>
#include <regex>
#include <set>

#include "Core/Model/Error.h"
#include "Filters/Timeline/CheckpointFile.h"

namespace pm {
namespace {

namespace fs = std::filesystem;

struct Heading {
  std::vector<char> run;
  int frame = 0;
  int firstRow = 0;
  std::vector<double> rows;
  std::vector<char> model;
  int rankCount = 1;

  void transfer(Archive archive) {
    archive(run);
    archive(frame);
    archive(firstRow);
    archive(rows);
    // Format 1 ends here.
    if (!archive.isReading() || archive.hasMore()) {
      archive(model);
      archive(rankCount);
    }
  }

  bool isSound() const {
    return firstRow >= 0 && firstRow <= frame && rankCount > 0 && !rows.empty() &&
           rows.size() % rowCount() == 0;
  }
  std::size_t rowCount() const { return std::size_t{1} + frame - firstRow; }

  bool hasInputs(const RunKeys& keys) const {
    return std::string(run.begin(), run.end()) == keys.exact;
  }
  bool hasModel(const std::string& key) const {
    return std::string(model.begin(), model.end()) == key;
  }

  // The coarse key of older files counts only where the exact one cannot match.
  bool isOf(const RunKeys& keys, const Ranks& ranks) const {
    return hasInputs(keys) || hasModel(keys.model) ||
           (hasModel(keys.shape) && (!keys.isDivided || rankCount != ranks.count()));
  }
};

std::optional<Heading> headingFrom(SectionReader& reader) {
  const std::optional<Checkpoint> section = reader.next();
  if (!section) {
    return std::nullopt;
  }
  Heading heading;
  try {
    heading.transfer(Archive::reading(*section));
  } catch (const Misfit&) {
    return std::nullopt;
  }
  return heading.isSound() ? std::optional(heading) : std::nullopt;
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
      ranks_.gather(std::vector<std::pair<int, Entry>>(entries_.begin(), entries_.end()));
  entries_ = {all.begin(), all.end()};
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
  const std::size_t width = heading ? heading->rows.size() / heading->rowCount() : 0;
  if (heading && !heading->isOf(keys_, ranks_)) {
    throw Error("CheckpointFolder ", path_.string(), " belongs to another model: its inputs, ",
                "physics or FrameInterval differ. Choose another folder, empty this one, or undo ",
                "the change.");
  }
  if (!heading || (!history_.empty() && history_.size() != width * (lastUpTo(frame) + 1))) {
    passOver(fileOf(frame));
    return;
  }
  // Past a gap in History a checkpoint is of no use.
  if (heading->frame == frame && heading->firstRow <= lastUpTo(frame) + 1) {
    history_.resize(width * heading->firstRow);
    history_.insert(history_.end(), heading->rows.begin(), heading->rows.end());
    entries_[frame] = {heading->rankCount, heading->firstRow, !heading->hasModel(keys_.model)};
  }
}

void CheckpointFolder::passOver(const fs::path& file) {
  warnings_.push_back(text("CheckpointFolder: ", file.string(), " is damaged or gone, so the run ",
                           "goes on from an earlier frame."));
}

int CheckpointFolder::lastUpTo(int frame) const {
  const auto later = entries_.upper_bound(frame);
  return later == entries_.begin() ? -1 : std::prev(later)->first;
}

std::optional<CheckpointFolder::Stored> CheckpointFolder::read(int frame) {
  const int rankCount = entries_.at(frame).rankCount;
  Stored stored{rankCount == ranks_.count(), {}};
  bool isWhole = true;
  for (int rank = ranks_.rank(); rank < rankCount && isWhole; rank += ranks_.count()) {
    const fs::path file = fileOf(frame, rank, rankCount);
    SectionReader reader(file);
    const std::optional<Heading> heading = headingFrom(reader);
    std::optional<Checkpoint> checkpoint = reader.next();
    // Another run may have been given the folder since.
    if (heading && checkpoint && heading->isOf(keys_, ranks_) && heading->frame == frame &&
        heading->rankCount == rankCount) {
      stored.isCutAlike = stored.isCutAlike && heading->hasInputs(keys_);
      stored.parts.push_back(std::move(*checkpoint));
    } else {
      isWhole = false;
      passOver(file);
    }
  }
  if (ranks_.any(!isWhole)) {
    entries_.erase(frame);
    return std::nullopt;
  }
  stored.isCutAlike = !ranks_.any(!stored.isCutAlike);
  return stored;
}

// Its multiples are kept, beside the last two frames.
int CheckpointFolder::strideAt(int last) const {
  int stride = 1;
  while (mostKept_ > 0 && last >= mostKept_ && last / stride + 3 > mostKept_) {
    stride *= 2;
  }
  return stride;
}

bool CheckpointFolder::wants(int frame) const {
  const int last = lastUpTo(INT_MAX);
  return entries_.count(frame) == 0 && (frame >= last - 1 || frame % strideAt(last) == 0);
}

// From a frame that stays at least as long as this one, so that History outlasts the thinning.
int CheckpointFolder::firstRowFor(int frame) const {
  const int stride = strideAt(std::max(frame + 1, lastUpTo(INT_MAX)));
  return frame == 0 ? 0
                    : lastUpTo(std::min(frame & (frame - 1), (frame - 1) / stride * stride)) + 1;
}

void CheckpointFolder::thin() {
  const int last = lastUpTo(INT_MAX);
  const int stride = strideAt(last);
  int rowsNeeded = 0;
  for (int frame = stride > 1 ? last : 0; frame > 0; frame = lastUpTo(frame - 1)) {
    const Entry entry = entries_.at(frame);
    if (frame >= last - 1 || frame % stride == 0 || entry.isProtected ||
        lastUpTo(frame - 1) + 1 < rowsNeeded) {
      rowsNeeded = entry.firstRow;
      continue;
    }
    entries_.erase(frame);
    for (int rank = ranks_.rank(); rank < entry.rankCount; rank += ranks_.count()) {
      std::error_code ignored;
      fs::remove(fileOf(frame, rank, entry.rankCount), ignored);
    }
  }
}

void CheckpointFolder::write(int frame, const std::vector<double>& rows,
                             const Checkpoint& checkpoint) {
  const int firstRow = firstRowFor(frame);
  Checkpoint section;
  Heading{{keys_.exact.begin(), keys_.exact.end()}, frame,         firstRow, rows,
          {keys_.model.begin(), keys_.model.end()}, ranks_.count()}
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
    entries_[frame] = {ranks_.count(), firstRow, false};
    thin();
  } else if (!isFailing_) {
    warnings_.push_back(text("CheckpointFolder: ", failures.front(),
                             ". The run goes on, and saves checkpoints ",
                             "again once it can. Make room, or choose another folder",
                             ranks_.areSeveral() ? " that all ranks see." : "."));
  }
  isFailing_ = !failures.empty();
}

}  // namespace pm
