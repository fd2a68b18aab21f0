#include "Filters/Geometry/Shells.h"

#include <algorithm>
#include <numeric>
#include <set>

#include "Core/Math/DisjointSets.h"
#include "Filters/Geometry/Ridges.h"

namespace pm {
namespace {

int netSenseOf(const RidgeUse* uses, int count) {
  return std::accumulate(uses, uses + count, 0,
                         [](int sum, const RidgeUse& use) { return sum + use.sense; });
}

std::vector<FacetIds> chosenOf(const std::vector<FacetIds>& facets,
                               const std::vector<int>& numbers) {
  std::vector<FacetIds> chosen(numbers.size());
  std::transform(numbers.begin(), numbers.end(), chosen.begin(), [&](int i) { return facets[i]; });
  return chosen;
}

// Facets that ridges join.
struct Patch {
  std::vector<int> numbers;
  std::vector<FacetIds> facets;
  bool isManifold = true;
  bool isOriented = true;
};

// In a manifold patch the facets are turned to face alike, if they can be.
std::vector<Patch> patchesOf(const std::vector<FacetIds>& facets) {
  const int count = static_cast<int>(facets.size());
  DisjointSets joined(count);
  DisjointSets sides(2 * facets.size());
  std::vector<bool> branches(count);
  std::vector<bool> clashes(count);
  forEachRidge(facets, [&](const RidgeUse* uses, int useCount) {
    for (int i = 1; i < useCount; ++i) {
      joined.join(uses[0].facet, uses[i].facet);
    }
    branches[uses[0].facet] = branches[uses[0].facet] || useCount != 2;
    clashes[uses[0].facet] = clashes[uses[0].facet] || netSenseOf(uses, useCount) != 0;
    for (int side = 0; side < 2 && useCount == 2; ++side) {
      sides.join(2 * uses[0].facet + side,
                 2 * uses[1].facet + (uses[0].sense == uses[1].sense ? 1 - side : side));
    }
  });
  std::vector<Patch> patches;
  for (std::vector<int>& numbers : joined.sets()) {
    Patch patch{{}, chosenOf(facets, numbers)};
    for (const int facet : numbers) {
      patch.isManifold = patch.isManifold && !branches[facet];
      patch.isOriented = patch.isOriented && !clashes[facet];
    }
    const int front = sides.find(2 * numbers.front());
    if (patch.isManifold && front != sides.find(2 * numbers.front() + 1)) {
      for (std::size_t i = 0; i < numbers.size(); ++i) {
        if (FacetIds& facet = patch.facets[i]; sides.find(2 * numbers[i]) != front) {
          facet = {facet[1], facet[0], isSegment(facet) ? facet[0] : facet[2]};
        }
      }
      patch.isOriented = true;
    }
    patch.numbers = std::move(numbers);
    patches.push_back(std::move(patch));
  }
  return patches;
}

// Files list one part after another, which tells apart those that share edges.
std::vector<std::vector<FacetIds>> closedRunsOf(const std::vector<FacetIds>& facets) {
  std::vector<std::vector<FacetIds>> runs;
  std::set<Ridge> open;
  for (const FacetIds& facet : facets) {
    (open.empty() ? runs.emplace_back() : runs.back()).push_back(facet);
    forEachUse(facet, 0, [&](const RidgeUse& use) {
      if (open.erase(use.ridge) == 0) {
        open.insert(use.ridge);
      }
    });
  }
  return runs;
}

}  // namespace

std::vector<Ridge> openRidgesOf(const std::vector<FacetIds>& facets) {
  std::vector<Ridge> open;
  forEachRidge(facets, [&](const RidgeUse* uses, int count) {
    if (count % 2 == 1) {
      open.push_back(uses->ridge);
    }
  });
  return open;
}

std::vector<int> dropRepeats(std::vector<FacetIds>& facets) {
  const int count = static_cast<int>(facets.size());
  std::vector<std::pair<FacetIds, int>> sorted(count);
  for (int i = 0; i < count; ++i) {
    FacetIds key = facets[i];
    key[2] = isSegment(key) ? -1 : key[2];
    std::sort(key.begin(), key.end());
    sorted[i] = {key, i};
  }
  std::sort(sorted.begin(), sorted.end());
  DisjointSets alike(count);
  std::vector<int> repeats(count);
  for (int i = 0; i < count; ++i) {
    if (i > 0 && sorted[i].first == sorted[i - 1].first) {
      alike.join(sorted[i].second, sorted[i - 1].second);
    }
    ++repeats[alike.find(sorted[i].second)];
  }
  if (std::count(repeats.begin(), repeats.end(), 1) == count) {
    return repeats;
  }

  // A patch of repeats is needed if it makes a ridge even that it shares with other facets.
  const auto isRepeated = [&](int facet) { return repeats[alike.find(facet)] > 1; };
  DisjointSets patches(count);
  std::vector<int> needed;
  forEachRidge(facets, [&](const RidgeUse* uses, int useCount) {
    std::vector<int> repeated;
    for (int i = 0; i < useCount; ++i) {
      if (isRepeated(uses[i].facet)) {
        repeated.push_back(uses[i].facet);
        patches.join(repeated.front(), repeated.back());
      }
    }
    if (!repeated.empty() && static_cast<int>(repeated.size()) < useCount && useCount % 2 == 0) {
      needed.push_back(repeated.front());
    }
  });
  std::set<int> neededPatches;
  for (const int facet : needed) {
    neededPatches.insert(patches.find(facet));
  }
  std::vector<int> kept;
  std::vector<int> keptRepeats;
  for (int facet = 0; facet < count; ++facet) {
    const bool isNeeded = neededPatches.count(patches.find(facet)) != 0;
    if (isNeeded || repeats[facet] > 0) {
      kept.push_back(facet);
      keptRepeats.push_back(isNeeded ? 1 : repeats[facet]);
    }
  }
  facets = chosenOf(facets, kept);
  return keptRepeats;
}

std::vector<Shell> shellsOf(const std::vector<FacetIds>& facets, const std::vector<int>& repeats,
                            const Points& points) {
  std::vector<Shell> shells;
  for (const Patch& patch : patchesOf(facets)) {
    int copies = repeats[std::min<std::size_t>(patch.numbers.front(), repeats.size() - 1)];
    for (const std::size_t facet : patch.numbers) {
      copies = facet < repeats.size() ? std::min(copies, repeats[facet]) : copies;
    }
    if (patch.isManifold) {
      shells.push_back({facetsAt(patch.facets, points), patch.isOriented, copies});
      continue;
    }
    for (const std::vector<FacetIds>& run : closedRunsOf(patch.facets)) {
      for (const Patch& part : patchesOf(run)) {
        shells.push_back({facetsAt(part.facets, points), part.isOriented, copies});
      }
    }
  }
  return shells;
}

Shell shellOfAll(const std::vector<FacetIds>& facets, const Points& points) {
  Shell shell{facetsAt(facets, points), true};
  forEachRidge(facets, [&](const RidgeUse* uses, int count) {
    shell.isOriented = shell.isOriented && netSenseOf(uses, count) == 0;
  });
  return shell;
}

std::vector<Shell> outlinesOf(std::vector<FacetIds> triangles, const Points& points) {
  for (FacetIds& triangle : triangles) {
    if (areaVector({points[triangle[0]], points[triangle[1]], points[triangle[2]]}, 3).z() < 0) {
      std::swap(triangle[0], triangle[1]);
    }
  }
  std::vector<Shell> outlines;
  for (const Patch& patch : patchesOf(triangles)) {
    Shell& outline = outlines.emplace_back(Shell{{}, true});
    forEachRidge(chosenOf(triangles, patch.numbers), [&](const RidgeUse* uses, int count) {
      const int sense = netSenseOf(uses, count);
      const Vector3& low = points[uses->ridge.first];
      const Vector3& high = points[uses->ridge.second];
      outline.facets.insert(outline.facets.end(), std::abs(sense),
                            sense > 0 ? segment(low, high) : segment(high, low));
    });
  }
  return outlines;
}

std::vector<Facet> facetsAt(const std::vector<FacetIds>& facets, const Points& points) {
  std::vector<Facet> placed(facets.size());
  std::transform(facets.begin(), facets.end(), placed.begin(), [&](const FacetIds& facet) {
    return Facet{points[facet[0]], points[facet[1]], points[facet[2]]};
  });
  return placed;
}

}  // namespace pm
