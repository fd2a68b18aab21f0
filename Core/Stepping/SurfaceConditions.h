#pragma once

#include "Core/Seeding/Bonding.h"
#include "Core/Seeding/SurfacePatches.h"
#include "Core/Stepping/SurfaceSample.h"

namespace pm {

/// What supports, loads and glued bodies do to the surface of a model's solids.
class SurfaceConditions {
 public:
  /// It refers to its arguments.
  SurfaceConditions(const Model& model, const std::vector<Seed>& seeds,
                    const std::vector<Seam>& seams, double spacing);

  /// Gives a sample the tractions on its faces, and takes the normals of those where they are not
  /// known before the solution.
  void applyTo(int body, SurfaceSample& sample) const;

 private:
  struct LoadedPatch {
    int body;
    Vector3 normal;
    Vector3 traction;
  };
  struct LoadedSurface {
    std::vector<LoadedPatch> patches;  // None for a load on a line or a point.
    BoxTree centres;
  };

  LoadedSurface surfaceOf(const Load& load) const;
  bool reaches(const std::vector<Target>& targets, int body, const Vector3& point,
               double distance) const;
  Vector3 tractionOn(int load, int body, const Vector3& point, const Vector3& normal) const;

  const Model& model_;
  const std::vector<Seed>& seeds_;
  const std::vector<Seam>& seams_;
  double spacing_;
  std::vector<LoadedSurface> loaded_;
};

}  // namespace pm
