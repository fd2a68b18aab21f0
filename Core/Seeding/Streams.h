#pragma once

#include "Core/Seeding/Resolution.h"

// A body that streams is an inlet: its material moves through it in lanes, along its velocity.
namespace pm {

/// Throws for a body that cannot be a stream.
void checkStream(const Seed& seed);

/// Makes the automatic size resolve each inlet, and allow for what is likely to come out of it.
void allowForStreams(const Model& model, const std::vector<Seed>& seeds, ResolutionRule& rule);

/// About how many particles of this spacing the copies and streams will add.
double particlesToCome(const Model& model, const std::vector<Seed>& seeds, double spacing);

/// All but the masses. Lane follows lane, each from its rear to its front, with particles the
/// result's `spacing` apart. The lanes' areas add up to the body's shadow along its velocity.
SeededBody inLanes(const Seed& seed, double spacing);

/// The first particle of each of those lanes, and last their count.
std::vector<int> laneStartsOf(const SeededBody& lanes, const Vector3& velocity);

}  // namespace pm
