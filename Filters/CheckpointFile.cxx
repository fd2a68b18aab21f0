#include "Filters/CheckpointFile.h"

#include <fcntl.h>
#include <unistd.h>

#include <cstring>

#include "Core/Model/Error.h"
#include "Filters/Digest.h"

namespace pm {
namespace {

constexpr std::string_view signature = "ParticleMechanics checkpoint ";
constexpr int checkpointVersion = 2;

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

}  // namespace

std::string writeSections(const std::filesystem::path& file, const Checkpoint& heading,
                          const Checkpoint& state) {
  const std::string partial = file.string() + ".partial";
  bool isWritten = false;
  if (std::FILE* stream = std::fopen(partial.c_str(), "wb")) {
    std::fputs(text(signature, checkpointVersion, "\n").c_str(), stream);
    putSection(heading, stream);
    putSection(state, stream);
    isWritten = std::fflush(stream) == 0 && std::ferror(stream) == 0 && fsync(fileno(stream)) == 0;
    isWritten =
        std::fclose(stream) == 0 && isWritten && std::rename(partial.c_str(), file.c_str()) == 0;
  }
  // Until the folder is on the disk too, a power cut can undo the rename.
  if (const int folder = isWritten ? open(file.parent_path().c_str(), O_RDONLY | O_DIRECTORY) : -1;
      folder >= 0) {
    isWritten = fsync(folder) == 0 || errno == EINVAL;
    close(folder);
  }
  std::string reason = isWritten ? "" : std::strerror(errno);
  std::remove(partial.c_str());
  return reason;
}

SectionReader::SectionReader(const std::filesystem::path& file) : stream_(file, std::ios::binary) {
  std::error_code missing;
  size_ = std::filesystem::file_size(file, missing);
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

std::optional<Checkpoint> SectionReader::next() {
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

std::uint64_t SectionReader::count() {
  std::uint64_t value = 0;
  stream_.read(reinterpret_cast<char*>(&value), sizeof value);
  if (!stream_ || value > size_ - static_cast<std::uint64_t>(stream_.tellg())) {
    stream_.setstate(std::ios::failbit);
    return 0;
  }
  return value;
}

}  // namespace pm
