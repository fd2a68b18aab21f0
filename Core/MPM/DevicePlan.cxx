#include <utility>

#include "Core/MPM/DevicePlan.h"
#include "Core/MPM/Transfer/Transfers.h"

namespace pm::mpm {
namespace {

// As in Transfers::sort, for the whole grid.
Layers layersOf(const Model& model, const Scene& scene) {
  Layers layers;
  bool hasPieces = false;
  bool hasLiquid = false;
  bool hasOthers = false;
  for (const Substance& substance : scene.substances) {
    hasPieces = hasPieces || substance.group != commonPiece;
    hasLiquid = hasLiquid || substance.law->has(materials::SharesPressure);
    hasOthers = hasOthers || (substance.group == commonPiece && !substance.takesPressure);
    layers[Pressure] = layers[Pressure] || substance.takesPressure;
    layers[Opening] = layers[Opening] || canBreak(*substance.law) || substance.fillPerMass > 0;
    layers[Before] = layers[Before] || scene.usesFlip(substance.group);
    layers[Strength] =
        layers[Strength] || (!model.walls.empty() && shearsAtWalls(scene, substance.group));
  }
  for (const Kind& kind : scene.kinds) {
    layers[Yielding] = layers[Yielding] || sharesMeanStress(model, scene, kind.body);
  }
  layers[Motion] = true;
  layers[Shape] = layers[Pressure] && hasOthers;
  layers[Pressure] = layers[Pressure] || (hasLiquid && hasPieces);
  layers[Touch] = layers[Bearing] = !model.walls.empty();
  return layers;
}

void addConstraints(const Model& model, const Scene& scene, device::PointPlan& plan) {
  plan.watched = scene.store.watched();
  const auto placeOf = [&](int id) {
    const auto found = std::lower_bound(plan.watched.begin(), plan.watched.end(), id);
    return found != plan.watched.end() && *found == id
               ? static_cast<int>(found - plan.watched.begin())
               : -1;
  };
  for (int load = 0; load < static_cast<int>(model.loads.size()); ++load) {
    for (const auto& [particle, force, lever] : scene.constraints.forces()[load]) {
      plan.loads.push_back({placeOf(particle),
                            load,
                            {force.x(), force.y(), force.z()},
                            {lever.x(), lever.y(), lever.z()}});
    }
  }
  plan.pressed = scene.constraints.pressedFaces();
  for (PressedParticle& pressed : plan.pressed.particles) {
    pressed.particle = placeOf(pressed.particle);
  }
  plan.heldLines = scene.constraints.heldLines();
  for (std::vector<HeldLine>& lines : plan.heldLines) {
    for (HeldLine& line : lines) {
      line.particle = placeOf(line.particle);
    }
  }
}

}  // namespace

device::PointPlan planFor(const Model& model, const Settings& settings, const Scene& scene,
                          const WallBins& walls) {
  device::PointPlan plan{};
  plan.layout = scene.space.layout;
  plan.spline = scene.space.spline;
  plan.rowCount = scene.store.rowCount();
  plan.isAffine = !settings.flip;
  plan.layers = layersOf(model, scene);
  int loadCount = 0;
  for (const Kind& kind : scene.kinds) {
    const Substance& substance = scene.substances[kind.body];
    const MaterialLaw& law = *substance.law;
    const auto loads = static_cast<int>(kind.fieldLoads.size());
    plan.kinds.push_back(
        {law.number, substance.bulkiness, substance.takesPressure,
         sharesMeanStress(model, scene, kind.body), substance.leansOnWalls,
         law.contactKind == ContactKind::Rigid,
         canBreak(law) ? plan.layout.lawRow() + law.damageIndex : -1,
         static_cast<int>(plan.constants.size()), std::exchange(loadCount, loadCount + loads),
         loads, static_cast<int>(plan.knots.size()), static_cast<int>(substance.knots.size()),
         substance.flipShare, substance.fillPerMass});
    plan.knots.insert(plan.knots.end(), substance.knots.begin(), substance.knots.end());
    plan.constants.insert(plan.constants.end(), substance.constants.begin(),
                          substance.constants.end());
  }
  plan.walls = walls.placing({});
  plan.wallShapes = &walls.shapes();
  addConstraints(model, scene, plan);
  return plan;
}

}  // namespace pm::mpm
