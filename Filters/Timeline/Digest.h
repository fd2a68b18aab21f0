#pragma once

#include <vtksys/MD5.h>

#include <algorithm>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

namespace pm {

/// The finaliser of SplitMix64 (Steele, Lea and Flood 2014).
inline std::uint64_t stirred(std::uint64_t bits) {
  bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9ULL;
  bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EBULL;
  return bits ^ (bits >> 31);
}

/// A hash that stays the same from build to build, since checkpoint files store it.
class Digest {
 public:
  static constexpr int length = 32;

  Digest() { vtksysMD5_Initialize(state_.get()); }

  void add(std::string_view bytes) {
    constexpr std::size_t mostAtOnce = 1 << 20;
    for (std::size_t done = 0; done < bytes.size(); done += mostAtOnce) {
      vtksysMD5_Append(state_.get(), reinterpret_cast<const unsigned char*>(bytes.data() + done),
                       static_cast<int>(std::min(mostAtOnce, bytes.size() - done)));
    }
  }

  template <class T>
  void add(const T* values, std::size_t count) {
    add({reinterpret_cast<const char*>(values), count * sizeof(T)});
  }

  /// Call it once.
  std::string finish() {
    std::string hex(length, '0');
    vtksysMD5_FinalizeHex(state_.get(), hex.data());
    return hex;
  }

 private:
  std::unique_ptr<vtksysMD5, void (*)(vtksysMD5*)> state_{vtksysMD5_New(), vtksysMD5_Delete};
};

}  // namespace pm
