#pragma once

#include "Core/Seeding/Bonding.h"
#include "Core/Stepping/Frame.h"

namespace pm {

/// The point of a body's true surface at which a particle reports its stress.
struct SurfaceSample {
  int particle = 0;
  Vector3 point = Vector3::Zero();
  /// Outward, of the faces there that nothing holds or loads; zero where there are fewer.
  Vector3 normal = Vector3::Zero();
  Vector3 otherNormal = Vector3::Zero();

  template <class Visit>
  void forColumns(Visit& visit) {
    visit("Particle", particle);
    visit("Point", point);
    visit("Normal", normal);
    visit("OtherNormal", otherNormal);
  }
};

/// `place` itself if it is in the solid. If not, the nearest point of the material around `inside`,
/// with the normals of the faces that it lies on. Both are within about `reach` of the surface.
SurfaceSample nearestMaterialPoint(const Solid& solid, const Vector3& inside, const Vector3& place,
                                   double reach);

/// Takes its normals from a sample that a support, a load or a glued body acts on.
void keepNormalsIfFree(const Model& model, const std::vector<Seed>& seeds,
                       const std::vector<Seam>& seams, int body, double spacing,
                       SurfaceSample& sample);

/// A solution has the strain along a surface more exactly than that across it. This sets the latter
/// so that the sample's free faces bear no traction.
void relieveFreeFaces(const SurfaceSample& sample, const Matrix3& deformation, const Lame& moduli,
                      int dimension, ParticleState& state);

}  // namespace pm
