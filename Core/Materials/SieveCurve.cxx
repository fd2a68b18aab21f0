#include "Core/Materials/SieveCurve.h"

#include <numeric>

#include "Core/Model/Error.h"

namespace pm {
namespace {

// Of a sieve's opening: by so much a grain passes it or is retained, whatever the rounding.
constexpr double sieveClearance = 1e-4;
constexpr double widestRatio = 1000;

using Sieve = std::pair<double, double>;

std::vector<Sieve> sievesOf(const std::vector<double>& typed) {
  std::vector<Sieve> sieves;
  for (std::size_t i = 0; i + 1 < typed.size(); i += 2) {
    const auto [diameter, share] = Sieve(typed[i], typed[i + 1]);
    if (diameter == 0 && share == 0) {
      continue;  // The pan.
    }
    if (!(diameter >= 1e-15 && diameter <= 1e15 && share >= 0 && share <= 100 * (1 + 1e-6))) {
      throw Error("SizeDistribution has the diameter ", diameter, " with the share ", share,
                  ". Give diameters above 0, each with the share of the mass that passes it, from ",
                  "0 to 1 or in per cent.");
    }
    sieves.emplace_back(diameter, share);
  }
  if (typed.size() % 2 != 0 || sieves.size() < 2) {
    throw Error("SizeDistribution has ", typed.size(), " numbers. Give it two or more sieves, ",
                "each as a diameter and the share of the mass that passes it.");
  }
  std::sort(sieves.begin(), sieves.end());
  return sieves;
}

}  // namespace

void setSizeDistribution(Material& material, const std::vector<double>& typed) {
  if (!takesSieveCurve(typeOf(material))) {
    throw Error(material.name, " has no SizeDistribution. Choose ", materialsThat(takesSieveCurve),
                ".");
  }
  const std::vector<Sieve> sieves = sievesOf(typed);
  for (std::size_t i = 1; i < sieves.size(); ++i) {
    if (sieves[i].second < sieves[i - 1].second) {
      throw Error("SizeDistribution falls from ", sieves[i - 1].second, " at the diameter ",
                  sieves[i - 1].first, " to ", sieves[i].second, " at ", sieves[i].first,
                  ". Give the cumulative share of the mass that passes each sieve, and not the ",
                  "share that it retains.");
    }
  }
  if (sieves.back().second == 0) {
    throw Error("No mass passes any sieve of SizeDistribution. Add a sieve that all mass passes.");
  }
  const double whole = sieves.back().second > 1 + 1e-6 ? 100 : 1;
  material.sizeDistribution.clear();
  for (const auto& [diameter, share] : sieves) {
    material.sizeDistribution.push_back(diameter);
    material.sizeDistribution.push_back(share > whole * (1 - 1e-6) ? 1 : share / whole);
  }
  if (const SieveCurve curve(material, 3); curve.largest() > widestRatio * curve.smallest()) {
    throw Error("SizeDistribution spans diameters from ", curve.smallest(), " to ", curve.largest(),
                ", over a ratio of ", widestRatio, ". Leave out its finest sieves.");
  }
}

SieveCurve::SieveCurve(const Material& material, int dimension) : dimension_(dimension) {
  const std::vector<double>& curve = material.sizeDistribution;
  const auto add = [&](double low, double high, double share) {
    const double margin = high > low * (1 + 3 * sieveClearance) ? sieveClearance : 0;
    if (share > 0) {
      fractions_.push_back({low * (1 + margin), high * (1 - margin), share});
    }
  };
  // Of the mass beyond the first and last sieves nothing more is known, so it stays next to them.
  const double oversize = curve.end()[-2] * (1 + sieveClearance);
  const double undersize = curve[0] * (1 - sieveClearance);
  add(oversize, oversize, 1 - curve.back());
  for (std::size_t i = curve.size() - 2; i > 0; i -= 2) {
    add(curve[i - 2], curve[i], curve[i + 1] - curve[i - 1]);
  }
  add(undersize, undersize, curve[1]);
}

double SieveCurve::volumeOf(double diameter) const {
  return M_PI * diameter * diameter * (dimension_ == 2 ? 0.25 : diameter / 6);
}

double SieveCurve::meanVolumeOf(const Fraction& fraction) const {
  const double span = dimension_ * std::log(fraction.high / fraction.low);
  return volumeOf(fraction.low) * (span > 0 ? span / -std::expm1(-span) : 1);
}

double SieveCurve::meanDiameter() const {
  double count = 0;
  for (const Fraction& fraction : fractions_) {
    count += fraction.share * volumeOf(1) / meanVolumeOf(fraction);
  }
  return std::pow(count, -1.0 / dimension_);
}

// What the whole grains of one fraction miss is made up for in the next, so no errors add up.
std::vector<SieveCurve::Portion> SieveCurve::portionsOf(double volume) const {
  std::vector<Portion> portions;
  double owed = 0;
  for (const Fraction& fraction : fractions_) {
    owed += fraction.share * volume;
    const auto portionOf = [&](double count) {
      return Portion{
          count, std::clamp(owed, count * volumeOf(fraction.low), count * volumeOf(fraction.high))};
    };
    const double exact = std::max(owed, 0.0) / meanVolumeOf(fraction);
    const Portion nearest = portionOf(std::round(exact));
    const Portion other = portionOf(std::floor(exact) + std::ceil(exact) - nearest.count);
    portions.push_back(std::abs(other.volume - owed) < std::abs(nearest.volume - owed) ? other
                                                                                       : nearest);
    owed -= portions.back().volume;
  }
  return portions;
}

double SieveCurve::countFor(double volume) const {
  double count = 0;
  for (const Portion& portion : portionsOf(volume)) {
    count += portion.count;
  }
  return count;
}

// One grain from the middle of each of `count` strata, all scaled to make up the volume.
std::vector<double> SieveCurve::diametersIn(const Fraction& fraction,
                                            const Portion& portion) const {
  const double least = volumeOf(fraction.low);
  const double most = volumeOf(fraction.high);
  const auto count = static_cast<Eigen::Index>(portion.count);
  Eigen::ArrayXd volumes(count);
  for (Eigen::Index i = 0; i < count; ++i) {
    volumes[i] =
        1 / (1 / most + (1 / least - 1 / most) * (static_cast<double>(i) + 0.5) / portion.count);
  }
  for (int round = 0; round < 20 && count > 0; ++round) {
    volumes = (volumes * (portion.volume / volumes.sum())).max(least).min(most).eval();
  }
  std::vector<double> found(count);
  std::transform(volumes.begin(), volumes.end(), found.begin(), [&](double volume) {
    return std::clamp(std::pow(volume / volumeOf(1), 1.0 / dimension_), fraction.low,
                      fraction.high);
  });
  return found;
}

std::vector<double> SieveCurve::diameters(int count) const {
  double fitting = 0;
  double tooMuch = 2.0 * (count + 1) * volumeOf(largest());
  for (int halving = 0; halving < 80; ++halving) {
    const double volume = (fitting + tooMuch) / 2;
    (countFor(volume) <= count ? fitting : tooMuch) = volume;
  }
  std::vector<Portion> portions = portionsOf(fitting);
  // The finest grains make up the count, since they weigh least.
  const double lacking = count - countFor(fitting);
  portions.back().count += lacking;
  portions.back().volume += lacking * volumeOf(smallest());
  std::vector<double> all;
  for (std::size_t i = 0; i < fractions_.size(); ++i) {
    const std::vector<double> some = diametersIn(fractions_[i], portions[i]);
    all.insert(all.end(), some.begin(), some.end());
  }
  return all;
}

// By multiples of the golden ratio, in 64 bits that wrap around.
std::vector<int> evenOrder(int count, Random& random) {
  constexpr std::uint64_t golden = 0x9E3779B97F4A7C15;
  const auto offset = static_cast<std::uint64_t>(std::ldexp(random.between(0, 1), 64));
  std::vector<int> order(count);
  std::iota(order.begin(), order.end(), 0);
  std::sort(order.begin(), order.end(),
            [&](int a, int b) { return offset + golden * a < offset + golden * b; });
  return order;
}

}  // namespace pm
