#include "Core/DEM/Contact/Interactions.h"

#include "Core/Materials/MaterialType.h"
#include "Core/State/Checkpoint.h"

namespace pm::dem {
namespace {

std::vector<std::string> namesIn(const std::vector<Interaction>& interactions) {
  std::vector<std::string> names;
  for (const Interaction& interaction : interactions) {
    names.insert(names.end(), {interaction.first, interaction.second});
  }
  std::sort(names.begin(), names.end());
  names.erase(std::unique(names.begin(), names.end()), names.end());
  return names;
}

Surface entryFor(const Interaction& given) {
  Surface entry;
  entry.friction = given.friction.value_or(-1);
  entry.dampingRatio = given.restitution ? dampingRatioFor(*given.restitution) : -1;
  entry.rollingFriction = given.rollingFriction.value_or(-1);
  entry.twistingFriction = given.twistingFriction.value_or(-1);
  entry.surfaceEnergy = given.surfaceEnergy.value_or(-1);
  return entry;
}

void requireFitFor(const Body& body, std::size_t index, const Interaction& pair) {
  const MaterialType& type = typeOf(body.material);
  if (type.demForm == DemForm::Drops) {
    throw Error("Body ", index, " is a Liquid, which meets others by its Viscosity. Leave it out ",
                "of the pair.");
  }
  if (type.isLattice() && entryFor(pair).ownParts() != law::Parts::Sliding) {
    throw Error("Body ", index, " is ", body.material.name, ", whose surface has no ",
                "RollingFriction, TwistingFriction or SurfaceEnergy. Set those to -1, or make it ",
                "Rigid.");
  }
}

}  // namespace

int groupOf(const std::vector<Interaction>& interactions, const std::string& name) {
  const std::vector<std::string> names = namesIn(interactions);
  const auto found = std::find(names.begin(), names.end(), name);
  return found == names.end() ? -1 : static_cast<int>(found - names.begin());
}

std::vector<Surface> withInteractions(std::vector<Surface> surfaces, const Model& model) {
  const std::vector<Interaction>& interactions = model.interactions;
  const auto groups = static_cast<int>(namesIn(interactions).size());
  std::vector<Surface> entries(1L * groups * groups, entryFor({}));
  for (const Interaction& pair : interactions) {
    const int first = groupOf(interactions, pair.first);
    const int second = groupOf(interactions, pair.second);
    entries[first * groups + second] = entries[second * groups + first] = entryFor(pair);
  }
  for (Surface& surface : surfaces) {
    requireWithin(surface.group, groups, -1);
    surface.parts = surface.ownParts();
    for (int other = 0; other < groups && surface.group >= 0; ++other) {
      surface.interactions = static_cast<int>(surfaces.size()) + surface.group * groups;
      surface.parts = std::max(surface.parts, entries[surface.group * groups + other].ownParts());
    }
  }
  surfaces.insert(surfaces.end(), entries.begin(), entries.end());
  return surfaces;
}

Surface surfaceOf(const Wall& wall, const std::vector<Interaction>& interactions) {
  Surface surface;
  if (wall.youngsModulus > 0) {
    surface.setModuli(wall.youngsModulus, wall.poissonsRatio);
  }
  surface.friction = wall.friction;
  surface.dampingRatio = dampingRatioFor(wall.restitution);
  surface.twistingFriction = wall.friction > 0 ? HUGE_VAL : 0;
  surface.rollingFriction = wall.rollingFriction.value_or(surface.twistingFriction);
  surface.setsRolling = wall.rollingFriction.has_value();
  surface.depth = HUGE_VAL;
  surface.sticky = wall.sticky;
  surface.group = groupOf(interactions, wall.name);
  return surface;
}

double largestSurfaceEnergy(const std::vector<Interaction>& interactions, const std::string& name) {
  double largest = 0;
  for (const Interaction& pair : interactions) {
    if (pair.first == name || pair.second == name) {
      largest = std::max(largest, pair.surfaceEnergy.value_or(0));
    }
  }
  return largest;
}

void requireContactLaws(const Model& model) {
  for (std::size_t index = 0; index < model.bodies.size(); ++index) {
    const Body& body = model.bodies[index];
    const auto has = [&](const char* name) {
      const auto typed = body.material.parameters.find(name);
      return body.fields.count(name) != 0 ||
             (typed != body.material.parameters.end() && typed->second > 0);
    };
    if (has("Cohesion") && has("SurfaceEnergy")) {
      throw Error("Body ", index, " has both Cohesion and SurfaceEnergy, and each sets the pull ",
                  "that parts two grains. Set one to 0.");
    }
    for (std::size_t i = 0; i < model.interactions.size(); ++i) {
      if (const Interaction& pair = model.interactions[i];
          pair.first == body.name || pair.second == body.name) {
        about(text("Particle Interaction ", i), [&] { requireFitFor(body, index, pair); });
      }
    }
  }
}

}  // namespace pm::dem
