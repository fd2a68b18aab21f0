#include "Core/MPM/Particles/Pieces.h"

#include "Core/Parallel/Labels.h"

namespace pm::mpm {

std::vector<int> splitPieces(const std::vector<int>& pieces, const Linkage& linkage,
                             const std::vector<char>& isBroken, const GlobalIds& globalIds,
                             int dimension) {
  const auto forLinks = [&](const auto& visit) {
    linkage.forLinks([&](int a, int b) {
      if (pieces[a] == pieces[b] && pieces[a] != commonPiece) {
        visit(a, b);
      }
    });
  };
  const int count = static_cast<int>(pieces.size());
  DisjointSets parts(count);
  forLinks([&](int a, int b) {
    if (isBroken[a] == 0 && isBroken[b] == 0) {
      parts.join(a, b);
    }
  });
  std::vector<int> leaders(count);
  for (int index = 0; index < count; ++index) {
    leaders[index] = globalIds.idOf(index);
  }
  for (const int body : linkage.wholeBodies) {
    std::fill(leaders.begin() + globalIds.firstIndex(body),
              leaders.begin() + globalIds.firstIndex(body + 1), globalIds.firstId(body));
  }
  leaders = lowestLabels(std::move(leaders), parts, linkage.halo);
  const auto counts = [&](int index) {
    return globalIds.owns(index) && pieces[index] != commonPiece;
  };
  const LabelledSets sets(
      globalIds.ranks(), count, globalIds.total(),
      [&](int index) { return counts(index) ? leaders[index] : -1; },
      [&](int index) { return globalIds.idOf(index); });

  // A crumb is too small for the grid to find its surface.
  const int leastSize = dimension == 2 ? 9 : 27;
  constexpr int unknown = -1;
  std::vector<int> split(count);
  for (int index = 0; index < count; ++index) {
    const bool isLarge = counts(index) && sets.of(leaders[index]).size >= leastSize;
    split[index] = isLarge ? pieceLedBy(leaders[index]) : unknown;
  }
  constexpr int widestRubble = 6;
  for (int round = 0; round < widestRubble; ++round) {
    linkage.halo.refresh(split);
    const std::vector<int> known = split;
    forLinks([&](int a, int b) {
      split[a] = split[a] == unknown ? known[b] : split[a];
      split[b] = split[b] == unknown ? known[a] : split[b];
    });
  }
  for (int index = 0; index < count; ++index) {
    split[index] = split[index] == unknown ? pieces[index] : split[index];
  }
  return split;
}

}  // namespace pm::mpm
