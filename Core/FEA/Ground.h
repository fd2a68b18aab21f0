#pragma once

#include "Core/FEA/MeshStructure.h"

// The runs that prepare a model of ground.
namespace pm::fea {

bool hasSoil(const Scene& scene);

/// These two are for a strength reduction.
void requireSoil(const Scene& scene);
void warnOfSoftening(Scene& scene);

/// Refines the mesh along the slip surface. Returns the factor of safety on the mesh before, or 0.
double refineAlongSlipSurface(const std::shared_ptr<Scene>& scene, const Physics& physics,
                              const Settings& settings, int threads);

/// Refines it where soil shears as the loads come on.
void refineAlongShearBands(const std::shared_ptr<Scene>& scene, const Physics& physics,
                           const Settings& settings, int threads);

/// What the bodies' weight alone leaves in them. Throws if they cannot bear it.
Prestress prestressOf(const std::shared_ptr<Scene>& scene, const Physics& physics,
                      const Settings& settings);

}  // namespace pm::fea
