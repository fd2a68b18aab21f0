#pragma once

#include "Core/Seeding/Seed.h"
#include "Core/Seeding/SurfacePatches.h"
#include "Core/State/Archive.h"

namespace pm {

/// The faces under pressure, as facets whose corners move with weighted sums of particles or nodes.
/// It gives what their forces gain as they turn and stretch; the forces at rest are the solver's
/// own. On a closed surface these have a potential, the pressure times the volume.
class PressedSurface {
 public:
  struct Face {
    std::array<int, 3> corners;  ///< Ordered so that areaVector points outwards.
    double pressure;             ///< Before the schedule; in 2D, times the thickness.
    int load;

    template <class Visit>
    void forColumns(Visit& visit) {
      visit("Corners", corners);
      visit("Pressure", pressure);
      visit("Load", load);
    }
  };

  /// Given a point of the surface and one just inside that piece of it. The weights must sum to 1,
  /// and give the point itself from the rest positions. If there are none, the piece is left out.
  using SharesAt = std::function<std::vector<Share>(const Vector3& point, const Vector3& inside)>;

  /// Adds what a load of type Pressure presses of one body.
  void add(const Seed& seed, const Region& region, const Load& load, int loadIndex, double spacing,
           const SharesAt& sharesAt);

  bool empty() const { return faces.empty(); }

  /// The gain at each corner. `factors` are those of the loads.
  Points forcesAt(const Points& cornerDisplacements, const std::vector<double>& factors,
                  int dimension) const;

  /// The same from and to particles: calls add(particle, force), for most particles several times.
  template <class DisplacementOf, class Add>
  void spreadForces(const DisplacementOf& displacementOf, const std::vector<double>& factors,
                    int dimension, const Add& add) const {
    Points moved(corners.size(), Vector3::Zero());
    for (std::size_t corner = 0; corner < corners.size(); ++corner) {
      for (const Share& share : shares[corner]) {
        moved[corner] += share.weight * displacementOf(share.particle);
      }
    }
    const Points forces = forcesAt(moved, factors, dimension);
    for (std::size_t corner = 0; corner < corners.size(); ++corner) {
      for (const Share& share : shares[corner]) {
        add(share.particle, Vector3(share.weight * forces[corner]));
      }
    }
  }

  void transferSeeding(const Archive& archive, const Model& model, int particleCount);

  Points corners;
  std::vector<std::vector<Share>> shares;  ///< Of each corner.
  std::vector<Face> faces;

  /// Of a ring's face: the share by which it widens for each unit that it moves out. Else 0.
  double wideningOf(const Face& face) const {
    const double radius = (corners[face.corners[0]].x() + corners[face.corners[1]].x()) / 2;
    return isRing && radius > 1e-6 * (corners[face.corners[1]] - corners[face.corners[0]]).norm()
               ? 1 / radius
               : 0;
  }
  bool isRing = false;
};

}  // namespace pm
