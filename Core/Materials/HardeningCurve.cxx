#include "Core/Materials/HardeningCurve.h"

#include <algorithm>

#include "Core/Model/Error.h"
#include "Core/Model/Material.h"
#include "Core/Model/Range.h"

namespace pm {

void setHardeningCurve(Material& material, std::vector<double> curve) {
  constexpr std::size_t mostKnots = 1000;
  constexpr double scatter = 0.02;  // Of a measured stress.
  if (curve.empty() || curve.size() % 2 != 0 || curve.size() > 2 * mostKnots) {
    throw Error("HardeningCurve has ", curve.size(), " numbers. Give it up to ", mostKnots,
                " pairs of plastic strain and stress.");
  }
  about("HardeningCurve", [&] {
    for (std::size_t i = 0; i < curve.size(); i += 2) {
      checkParameter("A plastic strain", curve[i],
                     {0, 10, "from 0 to 10, and come before its stress"});
      checkParameter("A stress", curve[i + 1], positive);
      if (i > 0 && !(curve[i] > curve[i - 2])) {
        throw Error("The plastic strain ", curve[i], " follows ", curve[i - 2],
                    ". Give each strain once, in rising order.");
      }
      if (i > 0 && curve[i + 1] < (1 - scatter) * curve[i - 1]) {
        throw Error("The stress falls to ", curve[i + 1], " at a plastic strain of ", curve[i],
                    ". Give true stress, which does not fall, or end the curve at its peak.");
      }
      curve[i + 1] = std::max(curve[i + 1], i > 0 ? curve[i - 1] : 0);
    }
  });
  material.parameters["YieldStress"] = curve[1];
  material.hardeningCurve = std::move(curve);
}

std::vector<materials::Knot> materials::knotsOf(const Material& material) {
  const std::vector<double>& curve = material.hardeningCurve;
  std::vector<Knot> knots(curve.empty() ? 0 : 1, {0, 1});
  for (std::size_t i = 0; i < curve.size(); i += 2) {
    const Knot knot{static_cast<float>(curve[i]), static_cast<float>(curve[i + 1] / curve[1])};
    if (knot.plasticStrain > knots.back().plasticStrain) {
      knots.push_back(knot);
    }
  }
  return knots;
}

}  // namespace pm
