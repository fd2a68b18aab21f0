#include "Core/Model/Insertion.h"

#include "Core/Model/Range.h"

namespace pm {

void check(const Insertion& insertion) {
  checkParameter("Copies", insertion.copies, {0, 1e8, "from 0 to 1e8"});
  checkParameter("InsertionRate", insertion.rate, notNegative);
  checkParameter("MassRate", insertion.massRate, notNegative);
  checkParameter("InsertionMass", insertion.mass, notNegative);
  checkParameter("InsertionStart", insertion.start, notNegative);
  checkParameter("StreamDuration", insertion.duration, notNegative);
  if (insertion.streams && (insertion.massRate > 0 || insertion.mass > 0)) {
    throw Error("The rate of a Stream follows from its InitialVelocity, and its mass from ",
                "StreamDuration. Set MassRate and InsertionMass to 0, or turn Stream off.");
  }
  if (insertion.rate > 0 && insertion.massRate > 0) {
    throw Error("MassRate takes the place of InsertionRate. Set one of them to 0.");
  }
  if (insertion.streams && insertion.copies > 0) {
    throw Error("A Stream has no Copies. Set Copies to 0, or turn Stream off.");
  }
  if (insertion.streams && insertion.rate > 0) {
    throw Error("InsertionRate counts Copies, and the rate of a Stream follows from its ",
                "InitialVelocity. Set InsertionRate to 0.");
  }
}

}  // namespace pm
