#pragma once

#include "Core/DEM/Lattice/Measure.h"
#include "Core/Stepping/FreeSurface.h"
#include "Core/Stepping/NodalConstraints.h"

// The bonds of a site at the boundary all lie to one side of it, and give the strain some way in.
namespace pm::dem {

/// One for each site of a solid's boundary cells, but for those beside a support; in order of site.
std::vector<SurfaceSample> surfaceSamplesOf(const Model& model, const std::vector<Seed>& seeds,
                                            const std::vector<Seam>& seams,
                                            const std::vector<SeededBody>& bodies,
                                            const Network& network, const std::vector<Hold>& holds,
                                            int threads);

/// Gives a site the strain and stress at its sample, from a polynomial that fits the displacements
/// around it.
void recoverAt(const SurfaceSample& sample, const Network& network, const Measure& measure,
               const Points& displacements, double spacing, int dimension, ParticleState& state);

}  // namespace pm::dem
