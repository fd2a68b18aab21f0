#pragma once

#include "Core/DEM/Lattice/Measure.h"
#include "Core/DEM/Scene.h"
#include "Core/Seeding/Bonding.h"

// The bonds of a site at the boundary all lie to one side of it, and give the strain some way in.
namespace pm::dem {

/// One for each site of a solid's boundary cells, and each that has stand-ins, but for those beside
/// a clamp; in order of site.
std::vector<SurfaceSample> surfaceSamplesOf(const Model& model, const std::vector<Seed>& seeds,
                                            const std::vector<Seam>& seams,
                                            const std::vector<SeededBody>& bodies,
                                            const Scene& scene, int threads);

/// Gives a site the strain and stress at its sample, from a polynomial that fits the displacements
/// around it.
void recoverAt(const SurfaceSample& sample, const Scene& scene, const Measure& measure,
               const Points& displacements, const std::vector<double>& loadFactors, int dimension,
               ParticleState& state);

}  // namespace pm::dem
