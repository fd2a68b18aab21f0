#include "Filters/CheckpointFolder.h"

#include <unistd.h>

#include <cstdio>
#include <cstring>
#include <fstream>
#include <iomanip>
#include <regex>

#include "Core/Model/Error.h"
#include "Filters/Digest.h"

namespace pm {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view signature = "ParticleMechanics checkpoint ";
constexpr int checkpointVersion = 1;

struct Heading {
  std::array<char, Digest::length> run{};
  int frame = 0;
  int firstRow = 0;
  std::vector<double> rows;

  void transfer(Archive archive) {
    archive(run);
    archive(frame);
    archive(firstRow);
    archive(rows);
  }
};

std::string checksumOf(const Checkpoint& section) {
  Digest digest;
  for (const std::vector<char>& entry : section) {
    const std::uint64_t size = entry.size();
    digest.add(&size, 1);
    digest.add(entry.data(), size);
  }
  return digest.finish();
}

void putSection(const Checkpoint& section, std::FILE* file) {
  const auto putCount = [&](std::uint64_t count) { std::fwrite(&count, sizeof count, 1, file); };
  putCount(section.size());
  for (const std::vector<char>& entry : section) {
    putCount(entry.size());
    if (!entry.empty()) {
      std::fwrite(entry.data(), 1, entry.size(), file);
    }
  }
  std::fputs(checksumOf(section).c_str(), file);
}

class SectionReader {
 public:
  /// Throws for a later format.
  explicit SectionReader(const fs::path& file) : stream_(file, std::ios::binary) {
    std::error_code missing;
    size_ = fs::file_size(file, missing);
    std::string start(signature.size(), ' ');
    int version = 0;
    stream_.read(start.data(), static_cast<std::streamsize>(start.size())) >> version;
    if (start != signature || stream_.get() != '\n') {
      stream_.setstate(std::ios::failbit);
    } else if (version > checkpointVersion) {
      throw Error("CheckpointFolder: ", file.string(), " has format version ", version,
                  ", and this release reads up to ", checkpointVersion,
                  ". Update ParticleMechanics.");
    }
  }

  /// Nothing if the file is damaged.
  std::optional<Checkpoint> next() {
    Checkpoint section;
    for (std::uint64_t left = count(); left > 0 && stream_; --left) {
      std::vector<char>& entry = section.emplace_back(count());
      stream_.read(entry.data(), static_cast<std::streamsize>(entry.size()));
    }
    std::string checksum(Digest::length, ' ');
    stream_.read(checksum.data(), Digest::length);
    return stream_ && checksum == checksumOf(section) ? std::optional(std::move(section))
                                                      : std::nullopt;
  }

 private:
  std::uint64_t count() {
    std::uint64_t value = 0;
    stream_.read(reinterpret_cast<char*>(&value), sizeof value);
    return stream_ && value < size_ ? value : 0;
  }

  std::ifstream stream_;
  std::uint64_t size_;
};

}  // namespace

CheckpointFolder::CheckpointFolder(const std::string& path, std::string run)
    : run_(std::move(run)) {
  std::map<int, fs::path> found;
  try {
    path_ = fs::absolute(path);
    fs::create_directories(path_);
    const std::regex pattern(R"(frame-(\d{7})\.checkpoint)");
    for (const fs::path& file : fs::directory_iterator(path_)) {
      const std::string name = file.filename();
      if (std::smatch match; std::regex_match(name, match, pattern)) {
        found[std::stoi(match[1])] = file;
      }
    }
  } catch (const fs::filesystem_error& error) {
    throw Error("CheckpointFolder ", path, " cannot be used (", error.code().message(),
                "). Choose a folder that you can write to.");
  }
  for (const auto& [frame, file] : found) {
    learn(frame, file);
  }
}

void CheckpointFolder::learn(int frame, const fs::path& file) {
  const std::optional<Checkpoint> section = SectionReader(file).next();
  if (!section) {
    passOver(file);
    return;
  }
  Heading heading;
  heading.transfer(Archive::reading(*section));
  if (!std::equal(run_.begin(), run_.end(), heading.run.begin())) {
    throw Error("CheckpointFolder ", path_.string(), " belongs to another model: its inputs, ",
                "physics or FrameInterval differ. Choose another folder, empty this one, or undo ",
                "the change.");
  }
  // Past a gap in History a checkpoint is of no use.
  if (heading.frame == frame && heading.firstRow <= firstRowFor(frame)) {
    history_.resize(heading.rows.size() / (frame + 1 - heading.firstRow) * heading.firstRow);
    history_.insert(history_.end(), heading.rows.begin(), heading.rows.end());
    files_[frame] = file;
  }
}

void CheckpointFolder::passOver(const fs::path& file) {
  warnings_.push_back(text("CheckpointFolder: ", file.string(), " is damaged or gone, so the run ",
                           "goes on from an earlier frame."));
}

int CheckpointFolder::lastUpTo(int frame) const {
  const auto later = files_.upper_bound(frame);
  return later == files_.begin() ? -1 : std::prev(later)->first;
}

std::optional<Checkpoint> CheckpointFolder::read(int frame) {
  SectionReader reader(files_.at(frame));
  const std::optional<Checkpoint> section = reader.next();
  std::optional<Checkpoint> checkpoint = reader.next();
  Heading heading;
  if (section) {
    heading.transfer(Archive::reading(*section));
  }
  // Another run may have been given the folder since.
  if (!checkpoint || !std::equal(run_.begin(), run_.end(), heading.run.begin())) {
    passOver(files_.extract(frame).mapped());
    return std::nullopt;
  }
  return checkpoint;
}

void CheckpointFolder::write(int frame, const std::vector<double>& rows,
                             const Checkpoint& checkpoint) {
  Heading heading{{}, frame, firstRowFor(frame), rows};
  std::copy(run_.begin(), run_.end(), heading.run.begin());
  Checkpoint section;
  heading.transfer(Archive::writing(section));

  const fs::path whole =
      path_ / text("frame-", std::setfill('0'), std::setw(7), frame, ".checkpoint");
  const std::string partial = whole.string() + ".partial";
  bool isWritten = false;
  if (std::FILE* file = std::fopen(partial.c_str(), "wb")) {
    std::fputs(text(signature, checkpointVersion, "\n").c_str(), file);
    putSection(section, file);
    putSection(checkpoint, file);
    isWritten = std::fflush(file) == 0 && std::ferror(file) == 0 && fsync(fileno(file)) == 0;
    isWritten =
        std::fclose(file) == 0 && isWritten && std::rename(partial.c_str(), whole.c_str()) == 0;
  }
  if (isWritten) {
    files_[frame] = whole;
  } else {
    if (!isFailing_) {
      warnings_.push_back(text("CheckpointFolder: ", whole.string(), " cannot be written (",
                               std::strerror(errno), "). The run goes on, and saves checkpoints ",
                               "again once it can. Make room, or choose another folder."));
    }
    std::remove(partial.c_str());
  }
  isFailing_ = !isWritten;
}

}  // namespace pm
