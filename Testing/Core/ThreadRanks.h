#pragma once

#include "Core/Parallel/Ranks.h"

namespace pm::test {

/// Runs `work` within Ranks::together on so many ranks, each a thread. Returns each rank's error,
/// or an empty text.
std::vector<std::string> onRanks(int count, const std::function<void(const Ranks&)>& work);

}  // namespace pm::test
