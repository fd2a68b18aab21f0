#include "Filters/Setup/HardeningTable.h"

#include "Core/Materials/HardeningCurve.h"
#include "Core/Materials/MaterialType.h"
#include "Filters/Setup/TableReader.h"

namespace pm {

std::vector<double> readHardeningCurve(vtkTable* table) try {
  const Eigen::Matrix2Xd points =
      readCurve(table, {"plastic strain", ".*plast.*|peeq|eps.*|strain", "", "Pass Arrays"},
                {"stress", ".*stress.*|sig.*", "", "Pass Arrays"})
          .points;
  return {points.data(), points.data() + points.size()};
} catch (const Error& error) {
  throw Error(error.what(),
              " If it is no HardeningCurve, remove it, or turn it into particles with ",
              "Particle Body or Table To Points.");
}

void giveHardeningCurve(Model& model, const std::vector<double>& curve) {
  bool isTaken = curve.empty();
  for (Body& body : model.bodies) {
    if (!curve.empty() && typeOf(body.material).has(materials::Yields) &&
        body.material.hardeningCurve.empty()) {
      about("The table in Input", [&] { setHardeningCurve(body.material, curve); });
      isTaken = true;
    }
  }
  if (!isTaken) {
    throw Error(
        "Input holds a table, which only a Metal without a HardeningCurve, or a BondLaw of ",
        "kind Table, reads. Remove it, or turn it into particles with Particle Body or ",
        "Table To Points. The columns of a sieve curve are named like Size (mm) and Passing (%).");
  }
}

}  // namespace pm
