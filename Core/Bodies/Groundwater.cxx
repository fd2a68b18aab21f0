#include "Core/Bodies/Groundwater.h"

#include "Core/Materials/MaterialType.h"
#include "Core/Model/Error.h"

namespace pm {

Groundwater::Groundwater(const Model& model)
    : up_(-model.gravity.normalized()),
      unitWeight_(model.waterTable->density * model.gravity.norm()),
      table_(model.waterTable->facets, up_, model.dimension) {
  if (table_.isEmpty()) {
    throw Error("The Particle Water Table has no level: Gravity is 0, or lies along it. Set ",
                "Gravity to point down from the table.");
  }
  for (std::size_t body = 0; body < model.bodies.size(); ++body) {
    if (typeOf(model.bodies[body].material).has(materials::SharesPressure)) {
      throw Error("Body ", body, " is a liquid, and the Particle Water Table already stands for ",
                  "all water. Remove one of them.");
    }
  }
}

Groundwater::Pressure Groundwater::at(const Vector3& place) const {
  const HeightField::Level level = table_.at(place);
  return {unitWeight_ * (level.height - up_.dot(place)), unitWeight_ * (level.slope - up_)};
}

}  // namespace pm
