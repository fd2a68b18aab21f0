#include "Core/DEM/Lattice/BondLaw.h"

#include <algorithm>
#include <map>

#include "Core/Model/Error.h"

namespace pm::dem {
namespace {

constexpr std::size_t mostPairs = 256;

// Force by strain, both as magnitudes.
using Branch = std::map<double, double>;

double firstSlope(const Branch& branch) { return branch.begin()->second / branch.begin()->first; }

void addKnees(const Branch& branch, double side, double unit, std::vector<Knee>& knees) {
  double strain = 0;
  double force = 0;
  double slope = 1;
  for (const auto& [nextStrain, nextForce] : branch) {
    const double nextSlope = (nextForce - force) / (nextStrain - strain) / unit;
    if (nextSlope != slope) {
      knees.push_back({strain, side, nextSlope - slope});
    }
    strain = nextStrain;
    force = nextForce;
    slope = nextSlope;
  }
  if (slope < 0) {
    knees.push_back({strain, side, -slope});
  }
}

}  // namespace

BondLaw BondLaw::cubic(double nonlinearity) {
  if (!(std::abs(nonlinearity) <= 1e15)) {
    throw Error("Nonlinearity is ", nonlinearity, ". It must be from -1e15 to 1e15.");
  }
  BondLaw law;
  law.curve_ = {BondCurve::Cubic, nonlinearity,
                nonlinearity < 0 ? 1 / std::sqrt(-3 * nonlinearity) : 1e30};
  return law;
}

BondLaw BondLaw::morse(double steepness) {
  if (!(steepness >= 1e-6 && steepness <= 1e9)) {
    throw Error("Steepness is ", steepness, ". It must be from 1e-6 to 1e9.");
  }
  BondLaw law;
  law.curve_ = {BondCurve::Morse, steepness};
  return law;
}

BondLaw BondLaw::table(const std::vector<double>& pairs) {
  if (pairs.empty() || pairs.size() % 2 != 0 || pairs.size() > 2 * mostPairs) {
    throw Error("Curve has ", pairs.size(), " numbers. Give it 1 to ", mostPairs,
                " (strain, force) pairs, or add a table of them to Input.");
  }
  Branch tension;
  Branch compression;
  for (std::size_t i = 0; i < pairs.size(); i += 2) {
    const double strain = pairs[i];
    const double force = pairs[i + 1];
    if (!(std::abs(strain) + std::abs(force) <= 1e30 && strain * force >= 0) ||
        (strain == 0 && force != 0)) {
      throw Error("Curve holds (", strain, ", ", force, "). Use finite numbers, with a force that ",
                  "has the sign of the strain and is 0 at no strain.");
    }
    if (strain != 0 &&
        !(strain > 0 ? tension : compression).emplace(std::abs(strain), std::abs(force)).second) {
      throw Error("Curve has the strain ", strain, " twice. Give each strain one force.");
    }
  }
  tension = tension.empty() ? compression : tension;
  compression = compression.empty() ? tension : compression;
  const double unit = tension.empty() ? 0 : std::max(firstSlope(tension), firstSlope(compression));
  if (!std::isnormal(unit)) {
    throw Error("Curve has no slope at strain 0. Let the force rise from there.");
  }
  BondLaw law;
  law.curve_.kind = BondCurve::Table;
  addKnees(tension, 1, unit, law.knees_);
  addKnees(compression, -1, unit, law.knees_);
  return law;
}

}  // namespace pm::dem
