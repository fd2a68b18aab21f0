#include "Core/Platform/Platform.h"

#include <fcntl.h>
#include <omp.h>

#include <cerrno>
#include <vector>

#ifdef _WIN32
#include <io.h>
#else
#include <unistd.h>
#endif
#ifdef __linux__
#include <malloc.h>
#include <sched.h>
#include <sys/mman.h>
#endif
#ifdef __x86_64__
#include <pmmintrin.h>
#endif

namespace pm {
namespace {

#if defined(__x86_64__)
constexpr std::uint64_t flushToZero = _MM_FLUSH_ZERO_ON | _MM_DENORMALS_ZERO_ON;
std::uint64_t floatingPointMode() { return _mm_getcsr(); }
void setFloatingPointMode(std::uint64_t mode) { _mm_setcsr(static_cast<unsigned>(mode)); }
#elif defined(__aarch64__)
constexpr std::uint64_t flushToZero = 1 << 24;  // FPCR.FZ, for operands and for results.
std::uint64_t floatingPointMode() {
  std::uint64_t mode = 0;
  asm volatile("mrs %0, fpcr" : "=r"(mode));
  return mode;
}
void setFloatingPointMode(std::uint64_t mode) { asm volatile("msr fpcr, %0" : : "r"(mode)); }
#else
constexpr std::uint64_t flushToZero = 0;
std::uint64_t floatingPointMode() { return 0; }
void setFloatingPointMode(std::uint64_t /*mode*/) {}
#endif

}  // namespace

WithoutDenormals::WithoutDenormals() : mode_(floatingPointMode()) {
  setFloatingPointMode(mode_ | flushToZero);
}

WithoutDenormals::~WithoutDenormals() { setFloatingPointMode(mode_); }

void preferHugePages([[maybe_unused]] void* memory, [[maybe_unused]] std::size_t bytes) {
#ifdef MADV_HUGEPAGE
  constexpr std::size_t page = 2 << 20;
  const std::size_t lead = -reinterpret_cast<std::uintptr_t>(memory) % page;
  if (bytes >= lead + page) {
    madvise(static_cast<char*>(memory) + lead, (bytes - lead) / page * page, MADV_HUGEPAGE);
  }
#endif
}

void releaseFreedMemory() {
#ifdef __GLIBC__
  malloc_trim(0);
#endif
}

void letThreadUseAllPlaces() {
#ifdef __linux__
  cpu_set_t cores;
  CPU_ZERO(&cores);
  for (int place = 0; place < omp_get_num_places(); ++place) {
    std::vector<int> ids(omp_get_place_num_procs(place));
    omp_get_place_proc_ids(place, ids.data());
    for (const int id : ids) {
      CPU_SET(id, &cores);
    }
  }
  if (CPU_COUNT(&cores) > 0) {
    sched_setaffinity(0, sizeof cores, &cores);
  }
#endif
}

bool syncToDisk(const std::filesystem::path& path) {
#ifdef _WIN32
  if (std::filesystem::is_directory(path)) {
    return true;  // NTFS journals its folders.
  }
  const int file = _wopen(path.c_str(), _O_RDWR);
  const bool isSynced = file >= 0 && _commit(file) == 0;
#else
  const int file = open(path.c_str(), O_RDONLY);
  // Some file systems cannot sync a folder.
  const bool isSynced = file >= 0 && (fsync(file) == 0 || errno == EINVAL);
#endif
  if (file >= 0) {
    close(file);
  }
  return isSynced;
}

}  // namespace pm
