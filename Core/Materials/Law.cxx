#include "Core/Materials/Law.h"

#include "Core/Model/Error.h"

namespace pm::materials {

void Inputs::require(bool holds, const char* message) {
  if (!holds) {
    throw Error(message);
  }
}

void Inputs::requireAtMost(const char* name, const char* bound) const {
  if (parameter(name) > parameter(bound)) {
    throw Error(name, " is ", parameter(name), ", which is above the ", bound, " of ",
                parameter(bound), ". Lower it.");
  }
}

}  // namespace pm::materials
