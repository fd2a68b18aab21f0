#pragma once

#include "Core/Materials/MaterialType.h"
#include "Core/Math/Random.h"

namespace pm {

inline bool takesSieveCurve(const MaterialType& type) { return type.hasGrains() || type.isRigid(); }

/// Takes pairs of a diameter and the share of the mass that passes it: in any order, and as
/// fractions or in per cent. Throws for a curve that no material could have.
void setSizeDistribution(Material& material, const std::vector<double>& typed);

/// The grains that a material's size distribution stands for. Between two sieves the curve is
/// straight over the logarithm of the diameter. In 2D a volume is an area.
class SieveCurve {
 public:
  SieveCurve(const Material& material, int dimension);

  double smallest() const { return fractions_.back().low; }
  double largest() const { return fractions_.front().high; }
  /// That of a grain of the mean volume.
  double meanDiameter() const;

  /// How many grains have this volume together.
  double countFor(double volume) const;
  /// In falling order. Each fraction has its share of their volume, as far as whole grains allow.
  std::vector<double> diameters(int count) const;

 private:
  /// What lies between two sieves.
  struct Fraction {
    double low;
    double high;
    double share;
  };
  struct Portion {
    double count;
    double volume;
  };

  double volumeOf(double diameter) const;
  double meanVolumeOf(const Fraction& fraction) const;
  std::vector<Portion> portionsOf(double volume) const;
  std::vector<double> diametersIn(const Fraction& fraction, const Portion& portion) const;

  std::vector<Fraction> fractions_;  ///< From coarse to fine.
  int dimension_;
};

/// The numbers below `count`, in an order of which every stretch is spread evenly over them all.
std::vector<int> evenOrder(int count, Random& random);

}  // namespace pm
