#include "Core/Seeding/ShellOverlap.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "Core/Seeding/FacetCuts.h"
#include "Core/Seeding/Solid.h"
#include "Core/Seeding/Trimming.h"

namespace pm {
namespace {

// A shell as one that others may lie in.
class Enclosure {
 public:
  Enclosure(const Shell& shell, int dimension, double clearance)
      : facets_(shell.facets),
        tree_(facets_),
        interior_(unionOf({{facets_, shell.isOriented}}, dimension)),
        dimension_(dimension),
        clearance_(clearance) {}

  bool holds(const Shell& inner, bool mayBeFlush) const {
    std::vector<Facet> near;
    for (const Facet& facet : inner.facets) {
      if (near.empty() || !tree_.overlapping(widened(boundsOf(facet), clearance_)).empty()) {
        near.push_back(facet);
      }
    }
    const Points places = placesBeside(near, dimension_, clearance_, 4 * near.size());
    for (std::size_t i = 0; i < places.size(); i += 2) {
      const bool behind = interior_->contains(places[i]);
      const bool ahead = interior_->contains(places[i + 1]);
      if (mayBeFlush ? !behind && !ahead : !behind || !ahead) {
        return false;
      }
    }
    return !places.empty() && !anyCross(near, facets_, tree_, dimension_, clearance_, 1);
  }

 private:
  const std::vector<Facet>& facets_;
  BoxTree tree_;
  InteriorPointer interior_;
  int dimension_;
  double clearance_;
};

// `first` is the number of the surface's first shell among all.
void findCavities(std::vector<Shell>& surface, int first, int dimension, double clearance) {
  std::vector<Facet> diagonals;
  for (const Shell& shell : surface) {
    const Box bounds = boundsOfFacets(shell.facets);
    diagonals.push_back(segment(bounds.min(), bounds.max()));
  }
  std::vector<int> largestFirst(surface.size());
  std::iota(largestFirst.begin(), largestFirst.end(), 0);
  const auto sizeOf = [&](int shell) { return boundsOf(diagonals[shell]).diagonal().norm(); };
  std::stable_sort(largestFirst.begin(), largestFirst.end(),
                   [&](int a, int b) { return sizeOf(a) > sizeOf(b); });

  // At an even depth a shell is solid: an island, if it is not outermost.
  std::vector<int> depths(surface.size());
  std::vector<bool> isDone(surface.size());
  const BoxTree tree(diagonals);
  for (const int outer : largestFirst) {
    isDone[outer] = true;
    const Box bounds = boundsOf(diagonals[outer]);
    const bool isCavity = depths[outer] % 2 == 1;
    std::optional<Enclosure> enclosure;
    for (const int inner : tree.overlapping(bounds)) {
      // An insert may fill a cavity, and so repeat its shell. A pin that is flush makes none.
      if (!isDone[inner] && depths[inner] <= depths[outer] + 1 &&
          (isCavity || surface[inner].copies <= surface[outer].copies) &&
          widened(bounds, clearance).contains(boundsOf(diagonals[inner])) &&
          (enclosure ? *enclosure : enclosure.emplace(surface[outer], dimension, clearance))
              .holds(surface[inner], isCavity)) {
        std::vector<int>& hollowed = surface[inner].cavityOf;
        if (std::exchange(depths[inner], depths[outer] + 1) <= depths[outer]) {
          hollowed.clear();
        }
        if (!isCavity) {
          hollowed.insert(std::lower_bound(hollowed.begin(), hollowed.end(), first + outer),
                          first + outer);
        }
      }
    }
  }
}

}  // namespace

void unite(Shape& shape, std::vector<std::vector<Shell>> surfaces, int dimension, int threads) {
  constexpr std::size_t mostProbes = 8000;
  Box bounds;
  for (const std::vector<Shell>& surface : surfaces) {
    for (const Shell& shell : surface) {
      bounds.extend(boundsOfFacets(shell.facets));
    }
  }
  const double clearance = std::max(4 * shape.rounding, 2e-6 * bounds.diagonal().norm());
  std::vector<Shell> shells;
  for (std::vector<Shell>& surface : surfaces) {
    if (surface.size() > 1) {
      findCavities(surface, static_cast<int>(shells.size()), dimension, clearance);
    }
    std::move(surface.begin(), surface.end(), std::back_inserter(shells));
  }

  // Shells that overlap either cross, or have some whole facet in or on another.
  const double depth = touchingDepth(shape.rounding, bounds);
  const Solid given(shape, dimension);
  const InteriorPointer united = unionOf(shells, dimension);
  bool overlaps = anyCross(shape.boundary, shape.boundary, given.tree(), dimension, depth, threads);
  const auto isMisread = [&](const Vector3& place) {
    return given.contains(place) != united->contains(place);
  };
  for (std::size_t i = 0; i < shells.size() && !overlaps; ++i) {
    const Points places =
        placesBeside(shells[i].facets, dimension, depth, mostProbes / shells.size() + 4);
    overlaps = std::any_of(places.begin(), places.end(), isMisread);
  }
  if (overlaps) {
    trim(shape, united, bounds, dimension, threads);
  }
}

}  // namespace pm
