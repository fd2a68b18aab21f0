#pragma once

#include <algorithm>

#include "Core/Seeding/Seed.h"

namespace pm {

/// A model's bodies as one beam, cut into slices of equal length.
class BeamSections {
 public:
  /// `along` and `across` are perpendicular unit vectors: the beam's axis, and its deflection.
  /// Throws unless the bodies are Elastic solids that leave no gap along the axis.
  BeamSections(const std::vector<Seed>& seeds, const Vector3& along, const Vector3& across,
               int dimension);

  static constexpr int sliceCount = 400;

  /// A small piece of the beam.
  struct Grain {
    int body;
    Vector3 place;
    double mass;
  };

  struct Slice {
    double bending = 0;      ///< EI.
    double shear = 0;        ///< κGA, with κ from the energy of Zhuravskii's shear stress.
    double neutralAxis = 0;  ///< As a coordinate across.
    double depth = 0;
  };

  /// In slices from the start of the beam, and not beyond its ends.
  double stationOf(const Vector3& place) const {
    return std::clamp<double>((frame_.row(0).dot(place) - tiling_.origin.x()) / sliceLength(), 0,
                              sliceCount);
  }
  double sliceLength() const { return tiling_.step.x(); }

  std::vector<Grain> grains;
  std::vector<Slice> slices;

 private:
  Matrix3 frame_;
  Tiling tiling_;
};

}  // namespace pm
