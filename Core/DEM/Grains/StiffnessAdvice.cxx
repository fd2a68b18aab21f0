#include "Core/DEM/Grains/StiffnessAdvice.h"

#include <iomanip>

#include "Core/Seeding/Ball.h"
#include "Core/Stepping/AutomaticValues.h"

namespace pm::dem {
namespace {

// In radii, in the hardest blow and under the heaviest load. Most contacts see far less.
constexpr double allowedOverlap = 0.02;
// A force chain carries a few times the mean.
constexpr double chainFactor = 3;
constexpr double leastGain = 3;
// Fewer are a test of their own contacts.
constexpr int fewestGrains = 20;

struct Demand {
  double squaredSpeed = 0;
  double weight = 0;  ///< The pressure at the foot of the bed, over the grains' density.
};

Demand demandOf(const Model& model) {
  Eigen::AlignedBox1d levels;
  const auto include = [&](const Vector3& place) {
    levels.extend(Eigen::Matrix<double, 1, 1>(model.gravity.dot(place)));
  };
  double speed = 0;
  for (const Body& body : model.bodies) {
    const Points room = startingRoomOf(body);
    std::for_each(room.begin(), room.end(), include);
    speed =
        std::max(speed, initialVelocities(body, room, room.front()).colwise().norm().maxCoeff());
  }
  const double highest = levels.min()[0];
  for (const Wall& wall : model.walls) {
    for (const Facet& facet : wall.facets) {
      for (const Vector3& corner : facet) {
        include(corner);
        const Vector3 own = wall.velocity + wall.angularVelocity.cross(corner - wall.pivot);
        speed =
            std::max(speed, wall.path.topSpeed() +
                                wall.schedule.peak() * (own.norm() + wall.surfaceVelocity.norm()));
      }
    }
  }
  // A wall that moves can lift grains to its top.
  const bool lifts = std::any_of(model.walls.begin(), model.walls.end(),
                                 [](const Wall& wall) { return wall.moves(); });
  const double fall = levels.max()[0] - (lifts ? levels.min()[0] : highest);
  return {speed * speed + 2 * fall, 0.6 * fall};
}

// The E/(1 − ν²) at which a grain overlaps a rigid wall by the allowed share.
double modulusFor(const Demand& demand, double density, const Surface& surface) {
  const double energy = density * demand.squaredSpeed;
  const double pressure = chainFactor * density * demand.weight;
  if (!surface.linear) {
    return std::max(5 * M_PI / 4 * energy / std::pow(allowedOverlap, 2.5),
                    3 * pressure / std::pow(allowedOverlap, 1.5));
  }
  return std::max(4 * energy / std::pow(allowedOverlap, 2), 4 * pressure / allowedOverlap);
}

// In these the stiffness may be what is studied, or the forces are not known beforehand.
bool dependsOnStiffness(const Model& model, const Scene& scene) {
  const auto any = [](const auto& items, const auto& holds) {
    return std::any_of(items.begin(), items.end(), holds);
  };
  return scene.has(Role::Site) || scene.has(Role::Drop) || !model.loads.empty() ||
         (model.domain && model.domain->deforms()) ||
         any(model.walls, [](const Wall& wall) { return wall.servo.has_value(); }) ||
         any(model.interactions, [](const Interaction& pair) { return pair.surfaceEnergy > 0; }) ||
         any(scene.surfaces.all(),
             [](const Surface& surface) { return surface.surfaceEnergy > 0; });
}

}  // namespace

std::optional<std::string> adviceOnStiffness(const Model& model, const Scene& scene) {
  if (dependsOnStiffness(model, scene)) {
    return std::nullopt;
  }
  const Demand demand = demandOf(model);
  const Particles& particles = scene.network.particles;
  double count = 0;
  double needed = 0;
  double typed = 0;
  for (const Part& part : scene.parts) {
    count += part.copies * (part.role == Role::Member ? 1.0 : part.size);
    for (int i = 0; i < part.size && part.copies > 0; ++i) {
      const int id = part.firstId + i;
      const Surface& surface = scene.surfaces.all()[part.surfaces[i]];
      const double volume = part.role == Role::Member
                                ? particles.volumes[id]
                                : ballVolume(particles.radii[id], model.dimension) * model.depth();
      needed = std::max(needed, modulusFor(demand, particles.masses[id] / volume, surface));
      typed = std::max(typed, 1 / surface.compliance);
    }
  }
  const Ranks& ranks = scene.globalIds.ranks();
  count = ranks.sum(count);
  needed = ranks.largest(needed);
  typed = ranks.largest(typed);
  if (count < fewestGrains || !(needed > 0)) {
    return std::nullopt;
  }
  const double digit = std::pow(10, std::floor(std::log10(needed)));
  const double modulus = digit * std::ceil(needed / digit);
  const double gain = std::pow(typed / modulus, scene.surfaces.all().front().linear ? 0.5 : 0.4);
  if (gain < leastGain) {
    return std::nullopt;
  }
  return text(std::setprecision(2), "The time step is needlessly short for a flow of grains. A ",
              "YoungsModulus of ", modulus, " would keep their overlaps within about ",
              100 * allowedOverlap, "% of the radius, with a step about ", std::lround(gain),
              " times as long. Keep the true modulus if you need the bed's stiffness or the peak ",
              "forces of impacts.");
}

}  // namespace pm::dem
