#pragma once

#include "Core/Model/Model.h"
#include "Core/Seeding/Solid.h"
#include "Core/Stepping/Frame.h"

namespace pm {

/// The point of a body's true surface at which a particle reports its stress.
struct SurfaceSample {
  int particle = 0;
  Vector3 point = Vector3::Zero();
  /// Outward, of the faces there whose traction is known; zero where there are fewer.
  Vector3 normal = Vector3::Zero();
  Vector3 otherNormal = Vector3::Zero();
  int load = -1;  ///< The one that acts on them.
  int followsSurface = 0;
  /// At the full load, without deformation.
  Vector3 traction = Vector3::Zero();
  Vector3 otherTraction = Vector3::Zero();

  template <class Visit>
  void forColumns(Visit& visit) {
    visit("Particle", particle);
    visit("Point", point);
    visit("Normal", normal);
    visit("OtherNormal", otherNormal);
    visit("Load", load);
    visit("FollowsSurface", followsSurface);
    visit("Traction", traction);
    visit("OtherTraction", otherTraction);
  }
};

/// `place` itself if it is in the solid. If not, the nearest point of the material around `inside`,
/// with the normals of the faces that it lies on. Both are within about `reach` of the surface.
SurfaceSample nearestMaterialPoint(const Solid& solid, const Vector3& inside, const Vector3& place,
                                   double reach);

/// A solution has the strain along a surface more exactly than that across it. This sets the latter
/// so that the sample's faces bear their tractions.
void matchTractions(const SurfaceSample& sample, const std::vector<double>& loadFactors,
                    const Matrix3& deformation, const Lame& moduli, int dimension,
                    ParticleState& state);

}  // namespace pm
