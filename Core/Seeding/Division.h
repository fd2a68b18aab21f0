#pragma once

#include "Core/Seeding/Seed.h"

namespace pm {

/// Gives these seeds this rank's subdomain, such that all ranks get about as many particles.
/// `spacingOf` tells the distance between the particles that will fill a solid.
void divide(const std::vector<Seed*>& seeds, const Ranks& ranks,
            const std::function<double(const Seed&)>& spacingOf, int threads);

}  // namespace pm
