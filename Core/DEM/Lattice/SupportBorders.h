#pragma once

#include <map>

#include "Core/DEM/Lattice/Network.h"

namespace pm::dem {

/// How far sites lie from where a support that holds all axes truly ends; below 0 behind that.
struct BorderDistance {
  double distance;
  bool isOfFace;  ///< Behind it there is no material.
};

/// Makes each bond from a held site to a free one as stiff as its part beyond the support's border
/// (after Shortley and Weller), so that the support ends there and not at a site. Adds the held
/// ends of the bonds that it changes to `changed`.
void stiffenToBorders(Network& network, const std::vector<char>& isHeld,
                      const std::map<int, BorderDistance>& distances, std::vector<int>& changed);

}  // namespace pm::dem
