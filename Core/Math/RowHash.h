#pragma once

#include <cstdint>

namespace pm {

/// The hash of a row of cells along x. A cell's is that plus its x, so a row stays together.
inline std::uint64_t rowHash(std::int64_t y, std::int64_t z) {
  const std::uint64_t mixed = static_cast<std::uint64_t>(y) * 0x9E3779B97F4A7C15ULL +
                              static_cast<std::uint64_t>(z) * 0xC2B2AE3D27D4EB4FULL;
  return (mixed ^ (mixed >> 32)) * 0xD6E8FEB86659FD93ULL >> 16;
}

}  // namespace pm
