#pragma once

#include "Core/Materials/Law.h"

// A material point's state is that of its law, and then what the method keeps beside it.
namespace pm::mpm {

/// For a law that Locks: how much of its mean stress a particle gives up for that around it in the
/// next step, and the gradient of the latter.
constexpr std::array sharingColumns = {
    materials::StateColumn{"StressSharing"},
    materials::StateColumn{"MeanStressGradient", materials::StateColumn::Vector}};

template <class Law, int D>
constexpr int pointStateCount = materials::stateCount<Law, D> +
                                (Law::traits.has(materials::Locks)
                                     ? materials::widthOf(sharingColumns, D)
                                     : 0);

}  // namespace pm::mpm
