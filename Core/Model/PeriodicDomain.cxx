#include "Core/Model/PeriodicDomain.h"

#include "Core/Model/Range.h"

namespace pm {

void check(const PeriodicDomain& domain) {
  checkVector("Bounds", domain.bounds.min());
  checkVector("Bounds", domain.bounds.max());
  checkVector("StrainRate", domain.strainRate);
  checkVector("TargetStress", domain.targetStress);
  checkParameter("StrainStart", domain.strainStart, notNegative);
  if (domain.isPeriodic == std::array{false, false, false}) {
    throw Error("Periodic has no axis. Tick at least one; in a 2D run, one in the plane.");
  }
  for (int axis = 0; axis < 3; ++axis) {
    if (domain.bounds.sizes()[axis] < 0) {
      throw Error("Bounds fall from ", domain.bounds.min()[axis], " to ", domain.bounds.max()[axis],
                  ". Give the lowest and the highest x, then y, then z.");
    }
    if (!domain.isPeriodic[axis] &&
        (domain.strainRate[axis] != 0 || domain.targetStress[axis] != 0)) {
      throw Error(domain.strainRate[axis] != 0 ? "StrainRate" : "TargetStress",
                  " is given for an axis that is not Periodic. Set it to 0 there, and press with ",
                  "a Particle Wall.");
    }
  }
  if (domain.strainStart > 0 && domain.strainRate.isZero(0)) {
    throw Error("StrainStart is given without a StrainRate. Give one, or set StrainStart to 0.");
  }
}

}  // namespace pm
