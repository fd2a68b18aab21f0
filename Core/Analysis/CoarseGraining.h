#pragma once

#include "Core/Analysis/Raster.h"

// The stress of grains as that of a continuum by Goldhirsch's coarse graining. Stresses
// have a column for each node, in the order XX YY ZZ XY YZ XZ, with tension positive.
namespace pm::bulk {

/// Turns contact stress per volume of space into that of the bed. They differ at its edge, where a
/// node's kernel is partly empty. `fractions` is the share of space that particles fill.
void extendToEdges(const Raster& raster, const Eigen::Ref<const Eigen::MatrixXf>& fractions,
                   Eigen::Ref<Eigen::MatrixXf> stresses);

/// Adds the stress of the grains' motion about the flow. The flow is a linear fit at each node, so
/// that shear and rotation do not count. `densities` are the masses over the volume of a cell.
void addKineticStress(const Raster& raster, const Points& places, const Points& velocities,
                      const std::vector<double>& densities, Eigen::Ref<Eigen::MatrixXf> stresses);

/// A row, with a column for each of `stresses`.
Eigen::MatrixXf vonMisesOf(const Eigen::Ref<const Eigen::MatrixXf>& stresses);

}  // namespace pm::bulk
