#include "Core/Math/Decimation.h"

#include <map>
#include <optional>
#include <utility>

#include "Core/Math/BoxTree.h"
#include "Core/Platform/Interruption.h"

namespace pm {
namespace {

// A facet turns by at most 16° from how it was given.
constexpr double leastCosine = 0.96;

// Of the longest edge. Vertices this close are one, and a surface this even is flat.
constexpr double rounding = 1e-4;
constexpr double longestFlatEdge = 3;

// A sliver would tilt far more than the surface bends.
constexpr double leastAspect = 0.3;

// A triangle's height over its longest edge; 0 for a segment.
double aspectOf(const Facet& facet) {
  const Facet turned = longestEdgeFirst(facet);
  return 2 * areaVector(facet, 3).norm() / (turned[1] - turned[0]).squaredNorm();
}

class Decimator {
 public:
  Decimator(const std::vector<std::vector<Facet>>& surfaces, const std::vector<bool>& areChosen,
            const DecimationRule& rule)
      : rule_(rule), rounding_(rounding * rule.longestEdge) {
    for (int surface = 0; surface < static_cast<int>(surfaces.size()); ++surface) {
      weld(surfaces[surface], surface, areChosen[surface]);
    }
    pinJoints();
  }

  // Short edges go first, which keeps the facets well shaped.
  void run() {
    for (double longest = rule_.longestEdge / 64; longest < longestFlatEdge * rule_.longestEdge;) {
      longest *= std::sqrt(2.0);
      for (int vertex = 0; vertex < static_cast<int>(vertices_.size()); ++vertex) {
        remove(vertex, longest);
      }
      allowInterruption();
    }
  }

  std::vector<Facet> facetsOf(int surface) const {
    std::vector<Facet> facets;
    for (const Face& face : faces_) {
      if (face.surface == surface) {
        facets.push_back(facetOf(face.corners));
      }
    }
    return facets;
  }

 private:
  using Corners = std::array<int, 3>;

  struct Vertex {
    Vector3 place;
    std::vector<int> faces;
    bool isPinned;
  };
  struct Face {
    Corners corners;
    int surface;  // −1 once it is gone.
    Vector3 firstNormal;
    std::vector<int> covered;  // The removed vertices that it stands for.

    bool has(int vertex) const { return std::count(corners.begin(), corners.end(), vertex) > 0; }
  };

  Facet facetOf(const Corners& corners) const {
    return {vertices_[corners[0]].place, vertices_[corners[1]].place, vertices_[corners[2]].place};
  }

  void weld(const std::vector<Facet>& facets, int surface, bool isChosen) {
    std::map<std::array<double, 3>, int> numbers;
    for (const Facet& facet : facets) {
      Corners corners{};
      for (int i = 0; i < 3; ++i) {
        const Vector3 key = (facet[i] / rounding_).array().round();
        const auto [entry, isNew] = numbers.try_emplace({key[0], key[1], key[2]}, vertices_.size());
        if (isNew) {
          vertices_.push_back({facet[i], {}, !isChosen});
        }
        corners[i] = entry->second;
      }
      if (const Vector3 area = areaVector(facetOf(corners), rule_.dimension); !area.isZero(0)) {
        for (int i = 0; i < rule_.dimension; ++i) {
          vertices_[corners[i]].faces.push_back(static_cast<int>(faces_.size()));
        }
        faces_.push_back({corners, surface, area.normalized(), {}});
      }
    }
  }

  // Lists the neighbours, and in `rim` those along edges that have not just two facets. In 2D a
  // vertex that has not just two is all rim.
  void lookAround(int vertex) {
    ring_.clear();
    rim_.clear();
    for (const int face : vertices_[vertex].faces) {
      const Corners& corners = faces_[face].corners;
      std::copy_if(corners.begin(), corners.begin() + rule_.dimension, std::back_inserter(ring_),
                   [&](int other) { return other != vertex; });
    }
    std::sort(ring_.begin(), ring_.end());
    for (auto first = ring_.begin(); first != ring_.end();) {
      const auto end = std::upper_bound(first, ring_.end(), *first);
      if (rule_.dimension == 2 ? ring_.size() != 2 : end - first != 2) {
        rim_.push_back(*first);
      }
      first = end;
    }
    ring_.erase(std::unique(ring_.begin(), ring_.end()), ring_.end());
  }

  void pinJoints() {
    std::vector<Facet> facets(faces_.size());
    std::transform(faces_.begin(), faces_.end(), facets.begin(),
                   [&](const Face& face) { return facetOf(face.corners); });
    std::optional<BoxTree> tree;
    const double range = 10 * rounding_;
    for (int vertex = 0; vertex < static_cast<int>(vertices_.size()); ++vertex) {
      lookAround(vertex);
      if (rim_.empty()) {
        continue;
      }
      const Vector3& place = vertices_[vertex].place;
      for (const int face : (tree ? *tree : tree.emplace(facets)).within(place, range)) {
        if (!faces_[face].has(vertex) && (nearestOn(facets[face], place) - place).norm() < range) {
          vertices_[vertex].isPinned = true;
          for (const int corner : faces_[face].corners) {
            vertices_[corner].isPinned = true;
          }
        }
      }
    }
  }

  void remove(int vertex, double longest) {
    if (vertices_[vertex].isPinned || vertices_[vertex].faces.empty()) {
      return;
    }
    lookAround(vertex);
    if (!rim_.empty() && rim_.size() != 2) {
      return;
    }
    const Vector3& place = vertices_[vertex].place;
    const auto lengthTo = [&](int other) { return (vertices_[other].place - place).norm(); };
    std::vector<int>& targets = rim_.empty() ? ring_ : rim_;
    std::sort(targets.begin(), targets.end(),
              [&](int a, int b) { return std::pair(lengthTo(a), a) < std::pair(lengthTo(b), b); });
    for (const int target : targets) {
      const double tolerance = lengthTo(target) > rule_.longestEdge ? rounding_ : rule_.tolerance;
      if (lengthTo(target) > longest) {
        return;
      }
      // A rim that bends inwards would grow, which the distance to the facets does not tell.
      const bool keepsRim =
          rim_.empty() ||
          (nearestOn(facetOf({rim_[0], rim_[1], rim_[1]}), place) - place).norm() < tolerance / 2;
      if (keepsRim && collapse(vertex, target, tolerance)) {
        return;
      }
    }
  }

  // Returns false, and changes nothing, if the surface would move or turn too far.
  bool collapse(int vertex, int target, double tolerance) {
    std::vector<int>& fan = vertices_[vertex].faces;
    // Slivers that crowd round a pole get a little worse before they go.
    double worstAspect = leastAspect;
    for (const int face : fan) {
      worstAspect = std::min(worstAspect, 0.85 * aspectOf(facetOf(faces_[face].corners)));
    }
    kept_.clear();
    for (const int face : fan) {
      if (Corners corners = faces_[face].corners; !faces_[face].has(target)) {
        std::replace(corners.begin(), corners.end(), vertex, target);
        const Facet facet = facetOf(corners);
        if (!(areaVector(facet, rule_.dimension).normalized().dot(faces_[face].firstNormal) >
              leastCosine) ||
            aspectOf(facet) < worstAspect) {
          return false;
        }
        kept_.emplace_back(face, facet);
      }
    }
    covers_.clear();
    std::size_t likely = 0;
    const auto cover = [&](int removed) {
      const Vector3& place = vertices_[removed].place;
      for (std::size_t tried = 0; tried < kept_.size();
           ++tried, likely = (likely + 1) % kept_.size()) {
        if ((nearestOn(kept_[likely].second, place) - place).norm() < tolerance) {
          covers_.emplace_back(kept_[likely].first, removed);
          return true;
        }
      }
      return false;
    };
    const auto coverAll = [&](int face) {
      return std::all_of(faces_[face].covered.begin(), faces_[face].covered.end(), cover);
    };
    // Among large facets a new edge could cut a corner that no vertex marks.
    const auto staysOnFan = [&](int other) {
      const Vector3 middle = (vertices_[other].place + vertices_[target].place) / 2;
      return std::any_of(fan.begin(), fan.end(), [&](int face) {
        return (nearestOn(facetOf(faces_[face].corners), middle) - middle).norm() < tolerance;
      });
    };
    if (!cover(vertex) || !std::all_of(fan.begin(), fan.end(), coverAll) ||
        !std::all_of(ring_.begin(), ring_.end(), staysOnFan)) {
      return false;
    }
    for (const int number : std::exchange(fan, {})) {
      Face& face = faces_[number];
      face.covered.clear();
      if (face.has(target)) {
        face.surface = -1;
        for (const int corner : face.corners) {
          std::vector<int>& theirs = vertices_[corner].faces;
          theirs.erase(std::remove(theirs.begin(), theirs.end(), number), theirs.end());
        }
      } else {
        std::replace(face.corners.begin(), face.corners.end(), vertex, target);
        vertices_[target].faces.push_back(number);
      }
    }
    for (const auto& [face, removed] : covers_) {
      faces_[face].covered.push_back(removed);
    }
    return true;
  }

  DecimationRule rule_;
  double rounding_;
  std::vector<Vertex> vertices_;
  std::vector<Face> faces_;
  std::vector<int> ring_;
  std::vector<int> rim_;
  std::vector<std::pair<int, Facet>> kept_;
  std::vector<std::pair<int, int>> covers_;
};

}  // namespace

void decimate(std::vector<std::vector<Facet>>& surfaces, const std::vector<bool>& areChosen,
              const DecimationRule& rule) {
  Decimator decimator(surfaces, areChosen, rule);
  decimator.run();
  for (int surface = 0; surface < static_cast<int>(surfaces.size()); ++surface) {
    if (areChosen[surface]) {
      surfaces[surface] = decimator.facetsOf(surface);
    }
  }
}

}  // namespace pm
