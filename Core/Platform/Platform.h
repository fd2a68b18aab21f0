#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>

// All that Core asks of the operating system and of the kind of CPU, apart from the kernel sets.
// What only tunes speed does nothing on a system that lacks it.
namespace pm {

/// Touching a large array for the first time costs more than computing it, and less in huge pages.
void preferHugePages(void* memory, std::size_t bytes);

/// Gives freed memory back to the system, so that the process holds only what it uses.
void releaseFreedMemory();

/// With OMP_PROC_BIND, OpenMP has bound the first thread to one place, and new ones inherit that.
void letThreadUseAllPlaces();

/// Waits until a file, or a folder's list of files, is on the disk. If it fails, errno says why.
bool syncToDisk(const std::filesystem::path& path);

/// While it lives, this thread takes denormal numbers for 0. They can be a hundred times slower.
class WithoutDenormals {
 public:
  WithoutDenormals();
  ~WithoutDenormals();
  WithoutDenormals(const WithoutDenormals&) = delete;
  void operator=(const WithoutDenormals&) = delete;

 private:
  std::uint64_t mode_;
};

}  // namespace pm
