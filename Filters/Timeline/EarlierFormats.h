#pragma once

#include "Core/Model/Model.h"
#include "Core/Stepping/Frame.h"
#include "Filters/Timeline/CheckpointFile.h"
#include "Filters/Timeline/RunIdentity.h"

// Turns checkpoints of formats 1 and 2 into today's as they are read. Filters/Migration defines
// these, and nothing includes that folder. Each throws a Misfit for entries of the wrong size.

namespace pm::migration {

/// The digests by which those formats named a run.
struct Keys {
  std::string exact;
  std::string model;
  std::string shape;
  std::string advice;  ///< For a folder with other keys: the defaults that have changed since.
};
Keys keysOf(const RunInputs& run);

/// Today's heading, whose History is not yet named; nothing if it is another run's.
/// `mayBeCutOtherwise` is told how many ranks wrote it.
std::optional<Checkpoint> headingOf(const Entries& heading, const Keys& keys,
                                    const std::function<bool(int)>& mayBeCutOtherwise);

/// `history` is this run's at time 0. Returns false if the heading's does not start like it.
bool nameHistory(Checkpoint& heading, const std::vector<Array>& history);

/// `start` is this run's checkpoint at time 0.
Checkpoint stateOf(const Entries& state, int rankCount, const Model& model,
                   const Checkpoint& start);

}  // namespace pm::migration
