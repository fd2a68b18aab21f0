#pragma once

#include "Core/DEM/Lattice/Network.h"

namespace pm::dem {

/// These particles and those bonded to them, in rising order.
std::vector<int> withNeighbours(const Network& network, const std::vector<int>& particles);

/// For Network::standIns. Strain is not to be trusted in a sliver of a cell, nor beside a site that
/// is held although it lies outside the body (`heldOutside`), since that stiffens the cell.
std::map<int, std::vector<int>> findStandIns(const Network& network,
                                             const std::vector<int>& heldOutside);

}  // namespace pm::dem
