#include "Filters/Timeline/CheckpointFolder.h"

#include <climits>
#include <iomanip>
#include <regex>
#include <set>
#include <utility>

namespace pm {
namespace {

namespace fs = std::filesystem;

constexpr int seededModel = -1;

std::vector<double> seedingOf(const Checkpoint& heading) {
  return Archive::reading(heading).shared("Run").read<double>("Seeding");
}

// Each row is as wide as the array. One that a later release has added is 0 in the frames before.
void readHistoryColumn(const Checkpoint& heading, int firstRow, int count, Array& array) {
  const auto found = heading.find("History/" + array.name);
  auto rows = array.values.middleCols(firstRow, count);
  if (found == heading.end()) {
    rows.setZero();
    return;
  }
  const Column& column = found->second;
  requireFit(column.type == NumberType::Float64 && column.width == rows.rows() &&
             column.rowCount() == static_cast<std::size_t>(count));
  std::copy(column.bytes.begin(), column.bytes.end(), reinterpret_cast<char*>(rows.data()));
}

}  // namespace

CheckpointFolder::CheckpointFolder(const std::string& path, const RunInputs& run, bool isDivided,
                                   Ranks ranks)
    : identity_(run),
      earlierKeys_(migration::keysOf(run)),
      isDivided_(isDivided),
      ranks_(std::move(ranks)) {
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
      ranks_.gather(std::vector<std::pair<int, Heading>>(headings_.begin(), headings_.end()));
  headings_ = {all.begin(), all.end()};
}

fs::path CheckpointFolder::fileOf(int frame, int rank, int rankCount) const {
  const std::string part = rank == 0 ? "" : text(".rank-", rank, "-of-", rankCount);
  return path_ / (frame == seededModel ? text("model", part, ".seeded")
                                       : text("frame-", std::setfill('0'), std::setw(7), frame,
                                              part, ".checkpoint"));
}

Error CheckpointFolder::ofAnotherModel(const std::string& reason) const {
  return Error("CheckpointFolder ", path_.string(), " belongs to another model: ", reason);
}

void CheckpointFolder::survey() {
  fs::create_directories(path_);
  const std::regex pattern(R"(frame-(\d{7})\.checkpoint)");
  std::set<int> frames;
  for (const fs::path& file : fs::directory_iterator(path_)) {
    const std::string name = file.filename();
    if (std::smatch match; std::regex_match(name, match, pattern)) {
      frames.insert(std::stoi(match[1]));
    } else if (file == fileOf(seededModel)) {
      frames.insert(seededModel);
    }
  }
  for (const int frame : frames) {
    learn(frame);
  }
}

void CheckpointFolder::learn(int frame) {
  try {
    SectionReader reader(fileOf(frame));
    Checkpoint columns;
    const Heading heading = headingFrom(reader, columns);
    requireFit(heading.frame == frame);
    // Past a gap in History a checkpoint is of no use.
    if (heading.firstRow <= lastUpTo(frame) + 1) {
      headings_[frame] = heading;
      surveyed_[frame] = std::move(columns);
    }
  } catch (const Misfit&) {
    passOver(fileOf(frame));
  }
}

// Throws a Misfit if the file is damaged, and an Error if it is another run's.
CheckpointFolder::Heading CheckpointFolder::headingFrom(SectionReader& reader,
                                                        Checkpoint& columns) const {
  std::string difference;
  if (reader.hasColumns()) {
    columns = columnsOf(reader.next());
    std::string identity;
    Archive::reading(columns).shared("Run")("Identity", identity);
    difference = identity_.differenceFrom(identity);
    requireFit(!seedingOf(columns).empty());
  } else if (auto migrated = migration::headingOf(reader.next(), earlierKeys_, [&](int rankCount) {
               return !isDivided_ || rankCount != ranks_.count();
             })) {
    columns = std::move(*migrated);
  } else {
    difference = "geometry, a property or FrameInterval" + earlierKeys_.advice;
  }
  if (!difference.empty()) {
    throw ofAnotherModel("its inputs or physics differ in " + difference +
                         ". Choose another folder, empty this one, or undo the change.");
  }
  Heading heading;
  Archive::reading(columns).shared("File")("", heading);
  requireWithin(heading.firstRow, std::max(heading.frame, 0) + 1L);
  requireFit(heading.rankCount > 0);
  heading.isOfEarlierFormat = !reader.hasColumns();
  return heading;
}

void CheckpointFolder::passOver(const fs::path& file) {
  warnings_.push_back(text("CheckpointFolder: ", file.string(), " is damaged or gone, so the ",
                           file.extension() == ".seeded" ? "model is seeded again."
                                                         : "run goes on from an earlier frame."));
}

int CheckpointFolder::lastUpTo(int frame) const {
  const auto later = headings_.upper_bound(frame);
  return later == headings_.begin() ? -1 : std::prev(later)->first;
}

// The files that fall to this rank; nothing if any rank's is damaged.
std::optional<std::vector<Checkpoint>> CheckpointFolder::read(
    int frame, const std::function<Checkpoint(const Entries&)>& migrate) {
  const int rankCount = headings_.at(frame).rankCount;
  std::vector<Checkpoint> parts;
  bool isWhole = true;
  for (std::int64_t rank = ranks_.rank(); rank < rankCount && isWhole; rank += ranks_.count()) {
    const fs::path file = fileOf(frame, static_cast<int>(rank), rankCount);
    try {
      SectionReader reader(file);
      Checkpoint columns;
      const Heading heading = headingFrom(reader, columns);
      requireFit(heading.frame == frame && heading.rankCount == rankCount &&
                 (reader.hasColumns() || migrate));
      parts.push_back(reader.hasColumns() ? columnsOf(reader.next()) : migrate(reader.next()));
    } catch (const Misfit&) {
      isWhole = false;
    } catch (const Error&) {
      isWhole = false;  // Another run has been given the folder since.
    }
    if (!isWhole) {
      passOver(file);
    }
  }
  if (ranks_.any(!isWhole)) {
    headings_.erase(frame);
    surveyed_.erase(frame);
    return std::nullopt;
  }
  return parts;
}

SeedingRules CheckpointFolder::seedingRules() const {
  const bool isEarlier = std::any_of(headings_.begin(), headings_.end(), [](const auto& entry) {
    return entry.second.isOfEarlierFormat;
  });
  return ranks_.any(isEarlier) ? SeedingRules::Formats1And2 : SeedingRules::Current;
}

std::unique_ptr<Simulation> CheckpointFolder::seed(
    const std::function<std::unique_ptr<Simulation>(const Archive*)>& simulate) {
  const auto model = headings_.find(seededModel);
  const int storedRanks = model == headings_.end() ? 0 : model->second.rankCount;
  const auto stored = storedRanks == ranks_.count() ? read(seededModel, {}) : std::nullopt;
  const bool lacksModel = headings_.count(seededModel) == 0;
  const Archive archive =
      stored ? Archive::reading(stored->front()) : Archive::writing(unsavedModel_.emplace());
  std::unique_ptr<Simulation> simulation;
  try {
    ranks_.together([&] { simulation = simulate(stored || lacksModel ? &archive : nullptr); });
  } catch (const Misfit&) {
    throw Error("CheckpointFolder: ", fileOf(seededModel).string(), " does not fit this model. ",
                "Delete it, or choose another folder.");
  }
  seeding_ = simulation->seeding();
  const bool differs = std::any_of(surveyed_.begin(), surveyed_.end(), [&](const auto& entry) {
    return !headings_.at(entry.first).isOfEarlierFormat &&
           !areSameSeeding(seedingOf(entry.second), seeding_);
  });
  if (ranks_.any(differs)) {
    throw ofAnotherModel(
        stored || lacksModel
            ? "its checkpoints are of other particles. Put back the file model.seeded that they "
              "came with, or choose another folder."
            : text("an earlier release seeded it otherwise, on ", storedRanks, " MPI rank(s). Run ",
                   "on as many to go on with its particles, or choose another folder."));
  }
  if (!lacksModel) {
    unsavedModel_.reset();
  }
  return simulation;
}

void CheckpointFolder::readHistory(std::vector<Array>& history) {
  surveyed_.erase(seededModel);
  for (auto& [frame, columns] : std::exchange(surveyed_, {})) {
    const Heading& heading = headings_.at(frame);
    try {
      if (heading.isOfEarlierFormat && !migration::nameHistory(columns, history)) {
        throw ofAnotherModel(
            "its History does not start as this run's does. An earlier release may have misread "
            "the inputs. Choose another folder, or empty this one.");
      }
      for (Array& array : history) {
        readHistoryColumn(columns, heading.firstRow, frame + 1 - heading.firstRow, array);
      }
    } catch (const Misfit&) {
      throw Error("CheckpointFolder: The History in ", fileOf(frame).string(), " does not fit ",
                  "this model. Delete it, or choose another folder.");
    }
  }
  for (Array& array : history) {
    double* const first = array.values.data();
    const Eigen::Index count = ranks_.isFirst() ? array.values.rows() * (lastUpTo(INT_MAX) + 1) : 0;
    const std::vector<double> all = ranks_.gather(std::vector(first, first + count));
    std::copy(all.begin(), all.end(), first);
  }
}

bool CheckpointFolder::restore(int frame, const Checkpoint& start, Simulation& simulation) {
  const int rankCount = headings_.at(frame).rankCount;
  const auto parts = read(frame, [&](const Entries& entries) {
    return migration::stateOf(entries, rankCount, simulation.model(), start);
  });
  try {
    if (parts) {
      rankCount == ranks_.count() ? simulation.restore(parts->front()) : simulation.adopt(*parts);
    }
  } catch (const std::logic_error&) {
    throw Error("CheckpointFolder ", path_.string(), ": The checkpoint of frame ", frame,
                " does not fit this model. Delete it, or choose another folder.");
  }
  return parts.has_value();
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
  return headings_.count(frame) == 0 && (frame >= last - 1 || frame % strideAt(last) == 0);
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
    const Heading heading = headings_.at(frame);
    if (frame >= last - 1 || frame % stride == 0 || heading.isOfEarlierFormat ||
        lastUpTo(frame - 1) + 1 < rowsNeeded) {
      rowsNeeded = heading.firstRow;
      continue;
    }
    headings_.erase(frame);
    std::error_code ignored;
    for (int rank = ranks_.rank();
         rank < heading.rankCount && fs::remove(fileOf(frame, rank, heading.rankCount), ignored);
         rank += ranks_.count()) {
    }
  }
}

bool CheckpointFolder::writeFiles(Heading heading, Checkpoint columns, const Checkpoint& state) {
  const Archive archive = Archive::writing(columns);
  std::string identity = identity_.text();
  archive.shared("Run")("Identity", identity);
  archive.shared("Run")("Seeding", seeding_);
  archive.shared("File")("", heading);
  const fs::path file = fileOf(heading.frame, ranks_.rank(), ranks_.count());
  // The first rank's file comes last, and so vouches for the others.
  std::vector<std::string> failures;
  for (const bool isFirstsTurn : {false, true}) {
    if (ranks_.isFirst() == isFirstsTurn && failures.empty()) {
      if (const std::string reason = writeSections(file, columns, state); !reason.empty()) {
        failures.push_back(text(file.string(), " cannot be written (", reason, ")"));
      }
    }
    failures = ranks_.gatherTexts(failures);
  }
  if (failures.empty()) {
    headings_[heading.frame] = heading;
  } else if (!isFailing_) {
    warnings_.push_back(text("CheckpointFolder: ", failures.front(),
                             ". The run goes on, and saves checkpoints ",
                             "again once it can. Make room, or choose another folder",
                             ranks_.areSeveral() ? " that all ranks see." : "."));
  }
  isFailing_ = !failures.empty();
  return failures.empty();
}

bool CheckpointFolder::writeSeededModel() {
  if (unsavedModel_ && writeFiles({seededModel, 0, ranks_.count()}, {}, *unsavedModel_)) {
    unsavedModel_.reset();
  }
  return !unsavedModel_;
}

void CheckpointFolder::write(int frame, const std::vector<Array>& history,
                             const Checkpoint& checkpoint) {
  const int firstRow = firstRowFor(frame);
  Checkpoint columns;
  for (const Array& array : history) {
    const auto bytesAt = [&](int row) {
      return reinterpret_cast<const char*>(array.values.data() + array.values.rows() * row);
    };
    columns["History/" + array.name] = {NumberType::Float64,
                                        static_cast<int>(array.values.rows()),
                                        Scope::Shared,
                                        {bytesAt(firstRow), bytesAt(frame + 1)}};
  }
  if (writeSeededModel() &&
      writeFiles({frame, firstRow, ranks_.count()}, std::move(columns), checkpoint)) {
    thin();
  }
}

}  // namespace pm
