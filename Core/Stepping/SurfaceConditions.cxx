#include "Core/Stepping/SurfaceConditions.h"

namespace pm {

SurfaceConditions::SurfaceConditions(const Model& model, const std::vector<Seed>& seeds,
                                     const std::vector<Seam>& seams, double spacing)
    : model_(model), seeds_(seeds), seams_(seams), spacing_(spacing) {
  for (const Load& load : model.loads) {
    loaded_.push_back(surfaceOf(load));
  }
}

SurfaceConditions::LoadedSurface SurfaceConditions::surfaceOf(const Load& load) const {
  std::vector<SurfacePatch> patches;
  std::vector<LoadedPatch> loaded;
  Points centres;
  for (const Target& target : load.targets) {
    const Seed& seed = seeds_[target.body];
    if (!seed.solid || !load.actsOnSurface()) {
      continue;
    }
    std::vector<SurfacePatch> own =
        surfaceIn(*seed.solid, target.region, seed.body.shape.rounding, spacing_);
    gradePressure(seed.body, load, own);
    for (SurfacePatch& patch : own) {
      if (patch.area > 0) {
        patch.area *= seed.depth;
        patches.push_back(patch);
        loaded.push_back({target.body, patch.normal, Vector3::Zero()});
        centres.push_back(patch.centre);
      }
    }
  }
  const Points forces = patches.empty() ? Points() : forcesOn(patches, load);
  for (std::size_t i = 0; i < patches.size(); ++i) {
    loaded[i].traction = forces[i] / patches[i].area;
  }
  return {std::move(loaded), BoxTree(centres)};
}

bool SurfaceConditions::reaches(const std::vector<Target>& targets, int body, const Vector3& point,
                                double distance) const {
  return std::any_of(targets.begin(), targets.end(), [&](const Target& target) {
    return target.body == body && target.region(point) <= distance;
  });
}

// A region that holds an edge need not hold both faces.
Vector3 SurfaceConditions::tractionOn(int load, int body, const Vector3& point,
                                      const Vector3& normal) const {
  const LoadedSurface& surface = loaded_[load];
  for (const auto& near : surface.centres.nearest(point, 32)) {
    const LoadedPatch& patch = surface.patches[near.item];
    if (near.distance < spacing_ / 2 && patch.body == body && patch.normal.dot(normal) > 0.9) {
      return model_.loads[load].type == LoadType::Pressure
                 ? Vector3(patch.traction.dot(patch.normal) * normal)
                 : patch.traction;
    }
  }
  return Vector3::Zero();
}

void SurfaceConditions::applyTo(int body, SurfaceSample& sample) const {
  const double near = spacing_ / 2;
  bool isUnknown = std::any_of(seams_.begin(), seams_.end(), [&](const Seam& seam) {
    return seam.body == body && seeds_[seam.other].solid->hasFacetWithin(sample.point, near);
  });
  for (int index = 0; index < static_cast<int>(loaded_.size()); ++index) {
    const Load& load = model_.loads[index];
    if (load.actsOnSurface() && reaches(load.targets, body, sample.point, near)) {
      // At the border of a load the solution is too smooth for its step.
      isUnknown = isUnknown || sample.load >= 0 || loaded_[index].patches.empty() ||
                  !reaches(load.targets, body, sample.point,
                           2 * seeds_[body].body.shape.rounding + 1e-3 * spacing_);
      sample.load = index;
      sample.followsSurface = load.type == LoadType::Pressure ? 1 : 0;
    }
  }
  for (Vector3* normal : {&sample.normal, &sample.otherNormal}) {
    // A roller leaves a face free that meets its own at right angles, as at a plane of symmetry.
    const auto holds = [&](const Support& support) {
      const Vector3 fixed =
          Vector3::NullaryExpr([&](Eigen::Index a) { return support.fixedAxes[a] ? 1 : 0; });
      return fixed.dot(normal->cwiseAbs2()) > 0.01 &&
             reaches(support.targets, body, sample.point, near);
    };
    if (isUnknown || std::any_of(model_.supports.begin(), model_.supports.end(), holds)) {
      normal->setZero();
    }
  }
  if (sample.normal.isZero(0)) {
    std::swap(sample.normal, sample.otherNormal);
  }
  if (sample.load >= 0 && !sample.normal.isZero(0)) {
    sample.traction = tractionOn(sample.load, body, sample.point, sample.normal);
    sample.otherTraction = tractionOn(sample.load, body, sample.point, sample.otherNormal);
  }
}

}  // namespace pm
