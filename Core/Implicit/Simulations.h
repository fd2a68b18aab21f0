#pragma once

#include <memory>

#include "Core/Implicit/Structure.h"
#include "Core/Stepping/Simulation.h"

// The runs that can be made of any Structure.
namespace pm::statics {

using StructureBuilder = std::function<std::unique_ptr<Structure>(const Model&, int threads)>;

/// A simulation whose time is the load factor, and whose frames are the settled states. Gravity,
/// and loads without a schedule, grow in proportion to it. A step is one iteration of Newton's
/// method. Throws an Error if the supports leave a body free to move.
std::unique_ptr<Simulation> settle(Model model, const RunSettings& settings,
                                   const StructureBuilder& build);

/// A simulation that has found the factor of safety of its soil at time 1. Once the structure is
/// built, `expected` holds a value near that, or 0.
std::unique_ptr<Simulation> reduceStrength(Model model, const RunSettings& settings,
                                           const StructureBuilder& build, const double* expected);

/// Motion in time, by implicit steps.
std::unique_ptr<Simulation> setInMotion(Model model, const RunSettings& settings,
                                        const StructureBuilder& build);

enum class ModeKind { Vibration, Buckling };

/// A simulation whose time is the number of a mode, from 1.
std::unique_ptr<Simulation> findModes(Model model, const RunSettings& settings,
                                      const StructureBuilder& build, ModeKind kind, int count);

}  // namespace pm::statics
