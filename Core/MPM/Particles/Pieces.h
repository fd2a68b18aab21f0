#pragma once

#include "Core/MPM/Particles/SeededPoints.h"

// A piece is material that shares the grid: all of one kind that flows, or one connected part of a
// solid.
namespace pm::mpm {

constexpr int commonPiece = 0;

/// The others are numbered by their first particle.
constexpr int pieceLedBy(int id) { return id + 1; }
constexpr int leaderOf(int piece) { return piece - 1; }

inline bool canBreak(const MaterialLaw& law) { return law.has(materials::Breaks); }

/// Divides pieces, given by particle, where no links between whole particles hold them together.
/// Broken particles and crumbs stay with a piece beside them.
std::vector<int> splitPieces(const std::vector<int>& pieces, const Linkage& linkage,
                             const std::vector<char>& isBroken, const GlobalIds& globalIds,
                             int dimension);

}  // namespace pm::mpm
