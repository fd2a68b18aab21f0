#include "Filters/Timeline/CheckpointFile.h"

#include <cerrno>
#include <system_error>

#include "Core/Model/Error.h"
#include "Core/Platform/Platform.h"
#include "Filters/Timeline/Digest.h"

namespace pm {
namespace {

constexpr std::string_view signature = "ParticleMechanics checkpoint ";
constexpr int checkpointVersion = 3;

using Views = std::vector<std::string_view>;

std::string checksumOf(const Views& section) {
  Digest digest;
  for (const std::string_view entry : section) {
    const std::uint64_t size = entry.size();
    digest.add(&size, 1);
    digest.add(entry);
  }
  return digest.finish();
}

void putSection(const Checkpoint& columns, std::ostream& stream) {
  std::vector<std::string> labels;
  labels.reserve(columns.size());
  Views section;
  for (const auto& [name, column] : columns) {
    section.emplace_back(labels.emplace_back(labelOf(name, column)));
    section.emplace_back(column.bytes.data(), column.bytes.size());
  }
  const auto putCount = [&](std::uint64_t count) {
    stream.write(reinterpret_cast<const char*>(&count), sizeof count);
  };
  putCount(section.size());
  for (const std::string_view entry : section) {
    putCount(entry.size());
    stream.write(entry.data(), static_cast<std::streamsize>(entry.size()));
  }
  stream << checksumOf(section);
}

}  // namespace

std::string writeSections(const std::filesystem::path& file, const Checkpoint& heading,
                          const Checkpoint& state) {
  const std::filesystem::path partial = std::filesystem::path(file) += ".partial";
  std::ofstream stream(partial, std::ios::binary);
  stream << text(signature, checkpointVersion, "\n");
  putSection(heading, stream);
  putSection(state, stream);
  stream.close();
  std::error_code failure;
  const auto check = [&](bool hasWorked) {
    failure.assign(hasWorked ? 0 : errno != 0 ? errno : EIO, std::generic_category());
  };
  check(stream && syncToDisk(partial));
  if (!failure) {
    std::filesystem::rename(partial, file, failure);
  }
  if (!failure) {
    // Until the folder is on the disk too, a power cut can undo the rename.
    check(syncToDisk(file.parent_path()));
  }
  std::error_code ignored;
  std::filesystem::remove(partial, ignored);
  return failure ? failure.message() : "";
}

SectionReader::SectionReader(const std::filesystem::path& file) : stream_(file, std::ios::binary) {
  std::error_code missing;
  size_ = std::filesystem::file_size(file, missing);
  std::string start(signature.size(), ' ');

  stream_.read(start.data(), static_cast<std::streamsize>(start.size())) >> version_;
  if (start != signature || stream_.get() != '\n') {
    stream_.setstate(std::ios::failbit);
  } else if (version_ > checkpointVersion) {
    throw Error("CheckpointFolder: ", file.string(), " has format version ", version_,
                ", and this release reads up to ", checkpointVersion,
                ". Update ParticleMechanics.");
  }
}

Entries SectionReader::next() {
  Entries entries;
  for (std::uint64_t left = count(); left > 0 && stream_; --left) {
    std::vector<char>& entry = entries.emplace_back(count());
    stream_.read(entry.data(), static_cast<std::streamsize>(entry.size()));
  }
  Views section;
  for (const std::vector<char>& entry : entries) {
    section.emplace_back(entry.data(), entry.size());
  }
  std::string checksum(Digest::length, ' ');
  stream_.read(checksum.data(), Digest::length);
  requireFit(stream_ && checksum == checksumOf(section));
  return entries;
}

Checkpoint columnsOf(Entries entries) {
  requireFit(entries.size() % 2 == 0);
  Checkpoint columns;
  for (std::size_t i = 0; i < entries.size(); i += 2) {
    addColumn({entries[i].begin(), entries[i].end()}, std::move(entries[i + 1]), columns);
  }
  return columns;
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
