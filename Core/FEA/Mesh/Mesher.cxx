#include "Core/FEA/Mesh/Mesher.h"

#include <algorithm>
#include <map>
#include <random>
#include <utility>

#include "Core/FEA/Elements/Element.h"
#include "Core/FEA/Mesh/Delaunay.h"
#include "Core/FEA/Mesh/Sampling.h"
#include "Core/FEA/Mesh/Topology.h"
#include "Core/Model/Error.h"
#include "Core/Platform/Threads.h"

namespace pm::fea {
namespace {

using Edge = std::pair<int, int>;

constexpr int mostRefinements = 20;
constexpr int mostPasses = 60;
constexpr double flatQuality = 1e-6;

class Mesher {
 public:
  Mesher(const Domain& domain, double mostCorners, int threads)
      : domain_(domain),
        dimension_(domain.dimension()),
        mostCorners_(mostCorners),
        threads_(threads),
        features_(domain) {}

  LabelledMesh run() {
    requireRoom(features_.curves().size());
    CurveNodes curves(domain_, features_);
    for (const Sample& sample : sampleDomain(domain_, features_, curves)) {
      add(sample);
    }
    segments_ = std::move(curves.segments);
    for (int pass = 0;; ++pass) {
      triangulate();
      if (pass == mostPasses || !improve(pass)) {
        break;
      }
    }
    keepCells([&](int cell) { return qualityOf(mesh_, cell, dimension_) > flatQuality; });
    curve();
    std::vector<NodeSizes> sizes(mesh_.nodes.size());
    parallelForEach(static_cast<int>(sizes.size()), threads_, [&](int node) {
      const Vector3& place = mesh_.nodes[node];
      sizes[node] = {features_.sizeAt(place), features_.finestAt(place),
                     features_.facetWidthAt(place)};
    });
    return {std::move(mesh_), std::move(bodies_), flaws_, std::move(sizes)};
  }

 private:
  void requireRoom(std::size_t corners) const {
    if (static_cast<double>(corners) > mostCorners_) {
      throw Error("Its detail needs over ", std::floor(mostCorners_),
                  " corner nodes, and there is no room for more. ",
                  "Raise ElementSize, or smooth or decimate the surface.");
    }
  }

  // Detail far under this is not followed. Bends alone take the size to a quarter of it.
  double scaleAt(const Vector3& place) const {
    return std::min(domain_.size(), 4 * domain_.refinedSizeAt(place));
  }

  void add(const Sample& sample) {
    samples_.push_back(sample);
    mesh_.nodes.push_back(sample.position);
    weightShares_.push_back(0);
    requireRoom(samples_.size());
  }

  void triangulate() {
    if (gaps_.size() != samples_.size()) {
      tree_.emplace(mesh_.nodes);
      gaps_.resize(samples_.size());
      parallelForEach(static_cast<int>(gaps_.size()), threads_, [&](int node) {
        gaps_[node] = tree_->nearest(mesh_.nodes[node], 2).back().distance;
      });
    }
    std::vector<double> weights(gaps_.size());
    for (std::size_t node = 0; node < gaps_.size(); ++node) {
      weights[node] = weightShares_[node] * 0.2 * gaps_[node] * gaps_[node];
    }
    mesh_.cells = delaunay(mesh_.nodes, weights, dimension_);
    if (dimension_ == 3) {
      allEdges_ = edgesOfCells();
    }
    bodies_.resize(mesh_.cells.cols());
    parallelForEach(static_cast<int>(bodies_.size()), threads_,
                    [&](int cell) { bodies_[cell] = bodyOf(cell); });
    keepCells([&](int cell) { return bodies_[cell] >= 0; });
  }

  int bodyOf(int cell) const {
    Vector3 centre = Vector3::Zero();
    for (const int node : mesh_.cells.col(cell)) {
      if (samples_[node].isOutside) {
        return -1;
      }
      centre += mesh_.nodes[node] / (dimension_ + 1);
    }
    return domain_.bodyAt(centre);
  }

  void keepCells(const std::function<bool(int)>& isKept) {
    int count = 0;
    for (int cell = 0; cell < mesh_.cells.cols(); ++cell) {
      if (isKept(cell)) {
        bodies_[count] = bodies_[cell];
        mesh_.cells.col(count++) = mesh_.cells.col(cell);
      }
    }
    bodies_.resize(count);
    mesh_.cells.conservativeResize(Eigen::NoChange, count);
    if (count == 0) {
      throw Error("It is too small or too thin for this ElementSize. Lower ElementSize.");
    }
  }

  // Returns whether it changed anything.
  bool improve(int pass) {
    const std::size_t before = samples_.size();
    flaws_ = 0;
    mayRefine_ = refinements_ < mostRefinements;
    recoverSegments(edgesOfCells());
    if (samples_.size() == before && dimension_ == 3) {
      recoverFaces();
    }
    refinements_ += samples_.size() > before ? 1 : 0;
    return (dimension_ == 3 && reweighSlivers(pass)) || samples_.size() > before;
  }

  std::vector<Edge> edgesOfCells() const {
    std::vector<Edge> edges;
    for (const auto& cell : mesh_.cells.colwise()) {
      for (int edge = 0; edge < edgeCount(dimension_); ++edge) {
        edges.emplace_back(std::minmax(cell[edgeCorners[edge][0]], cell[edgeCorners[edge][1]]));
      }
    }
    std::sort(edges.begin(), edges.end());
    edges.erase(std::unique(edges.begin(), edges.end()), edges.end());
    return edges;
  }

  void recoverSegments(const std::vector<Edge>& edges) {
    for (std::size_t i = 0, count = segments_.size(); i < count; ++i) {
      const Segment whole = segments_[i];
      const Edge edge = std::minmax(whole.nodes[0], whole.nodes[1]);
      if (std::binary_search(edges.begin(), edges.end(), edge) ||
          whole.end - whole.start < scaleAt(whole.middle()) / 64) {
        continue;
      }
      ++flaws_;
      if (mayRefine_) {
        split(i, 0.5);
      }
    }
  }

  void split(std::size_t index, double share) {
    const Segment whole = segments_[index];
    const int node = static_cast<int>(samples_.size());
    const double cut = whole.start + share * (whole.end - whole.start);
    add({whole.curve->at(cut)});
    segments_[index] = {{whole.nodes[0], node}, whole.curve, whole.start, cut};
    segments_.push_back({{node, whole.nodes[1]}, whole.curve, cut, whole.end});
  }

  void addOnSurface(const Sample& sample) {
    for (std::size_t i = 0; i < segments_.size(); ++i) {
      const Facet chord =
          segment(mesh_.nodes[segments_[i].nodes[0]], mesh_.nodes[segments_[i].nodes[1]]);
      const Vector3 foot = nearestOn(chord, sample.position);
      if ((foot - sample.position).norm() < sample.size / 256) {
        split(i, (foot - chord[0]).norm() / (chord[1] - chord[0]).norm());
        return;
      }
    }
    add(sample);
  }

  // Where a face of the mesh strays from the surface.
  std::optional<Sample> mendFor(const Face& face) const {
    Facet corners;
    for (int i = 0; i < 3; ++i) {
      corners[i] = mesh_.nodes[mesh_.cells((face.opposite + 1 + i) % 4, face.cell)];
    }
    corners = longestEdgeFirst(corners);
    const double size = (corners[1] - corners[0]).norm();
    if (domain_.isNearSurface(centreOf(corners, 3), 0.1 * size) || size < scaleAt(corners[0]) / 8) {
      return std::nullopt;
    }
    const Domain::Foot foot = domain_.nearestOnSurface(centreOf(corners, 3));
    return Sample{foot.point, domain_.outwardNormal(foot.facet), size};
  }

  // Where an edge goes steeply through the surface, as across a slit: a node opposite its end.
  std::optional<Sample> mendFor(const Edge& edge) const {
    const Vector3& from = mesh_.nodes[edge.first];
    const Vector3 way = mesh_.nodes[edge.second] - from;

    for (const int index :
         domain_.facetTree().overlapping(Box(from).extend(mesh_.nodes[edge.second]))) {
      const double slack =
          (domain_.solids().size() > 1 || domain_.isSlit(index) ? 1.5 * domain_.leastGap()
                                                                : 1e-3 * domain_.size()) /
          way.norm();
      const Facet& facet = domain_.facets()[index];
      const Vector3 normal = areaVector(facet, 3).normalized();
      const double share = normal.dot(facet[0] - from) / normal.dot(way);
      const Vector3 crossing = from + share * way;
      if (std::abs(normal.dot(way)) > 0.3 * way.norm() && share > slack && share < 1 - slack &&
          (nearestOn(facet, crossing) - crossing).norm() < 1e-6 * way.norm()) {
        const Vector3 start =
            std::abs(share - 0.5) > 0.3 ? Vector3(from + std::round(share) * way) : crossing;
        return Sample{nearestOn(facet, start), domain_.outwardNormal(index),
                      std::min(way.norm(), domain_.size())};
      }
    }
    return std::nullopt;
  }

  void recoverFaces() {
    std::vector<Edge> edges;
    std::set_difference(allEdges_.begin(), allEdges_.end(), soundEdges_.begin(), soundEdges_.end(),
                        std::back_inserter(edges));
    const std::vector<Face> faces = boundaryFaces(mesh_.cells, bodies_, dimension_);
    const int faceCount = static_cast<int>(faces.size());
    std::vector<std::optional<Sample>> mends(faces.size() + edges.size());
    parallelForEach(static_cast<int>(mends.size()), threads_, [&](int i) {
      mends[i] = i < faceCount ? mendFor(faces[i]) : mendFor(edges[i - faceCount]);
    });
    const auto checked = static_cast<std::ptrdiff_t>(soundEdges_.size());
    for (std::size_t i = 0; i < edges.size(); ++i) {
      if (!mends[faces.size() + i]) {
        soundEdges_.push_back(edges[i]);
      }
    }
    std::inplace_merge(soundEdges_.begin(), soundEdges_.begin() + checked, soundEdges_.end());
    const auto firstNew = static_cast<std::ptrdiff_t>(samples_.size());
    for (const std::optional<Sample>& mend : mends) {
      if (!mend) {
        continue;
      }
      ++flaws_;
      const auto crowds = [&](const Sample& other, double reach) {
        return other.sharesSideWith(*mend) &&
               (other.position - mend->position).norm() < reach * mend->size;
      };
      const std::vector<int> near = tree_->within(mend->position, mend->size / 128);
      if (mayRefine_ &&
          std::none_of(near.begin(), near.end(),
                       [&](int node) { return crowds(samples_[node], 1); }) &&
          std::none_of(samples_.begin() + firstNew, samples_.end(),
                       [&](const Sample& other) { return crowds(other, 0.3); })) {
        addOnSurface(*mend);
      }
    }
  }

  bool reweighSlivers(int pass) {
    std::vector<double> qualities(bodies_.size());
    for (int cell = 0; cell < mesh_.cells.cols(); ++cell) {
      qualities[cell] = qualityOf(mesh_, cell, dimension_);
    }
    // The cells of a thin wall are all rather flat. And the bar sinks, for those that are stuck.
    std::vector<double> sorted = qualities;
    const auto median = sorted.begin() + mesh_.cells.cols() / 2;
    std::nth_element(sorted.begin(), median, sorted.end());
    const double least =
        std::max(0.2 * *median * std::pow(0.8, std::max(pass - 12, 0)), flatQuality);
    bool found = false;
    for (int cell = 0; cell < mesh_.cells.cols(); ++cell) {
      if (qualities[cell] < least) {
        weightShares_[mesh_.cells(static_cast<int>(random_() % 4), cell)] =
            static_cast<double>(random_()) / std::minstd_rand::modulus;
        found = true;
      }
    }
    return found;
  }

  // Middle nodes go onto the true surface, unless that folds a cell.
  void curve() {
    std::map<Edge, Vector3> bent;
    for (const Segment& part : segments_) {
      bent[std::minmax(part.nodes[0], part.nodes[1])] = part.middle();
    }
    const auto straight = [&](int a, int b) -> Vector3 {
      return (mesh_.nodes[a] + mesh_.nodes[b]) / 2;
    };
    for (const Face& face : boundaryFaces(mesh_.cells, bodies_, dimension_)) {
      for (int edge = 0; edge < edgeCount(dimension_); ++edge) {
        const auto [a, b] = edgeCorners[edge];
        const Edge ends = std::minmax(mesh_.cells(a, face.cell), mesh_.cells(b, face.cell));
        if (a != face.opposite && b != face.opposite && bent.count(ends) == 0) {
          bent[ends] = domain_.nearestOnSurface(straight(ends.first, ends.second)).point;
        }
      }
    }
    addMiddleNodes(
        mesh_,
        [&](int a, int b) {
          return bent.count({a, b}) != 0 ? bent.at({a, b}) : straight(a, b);
        },
        dimension_);
    for (bool folds = true; std::exchange(folds, false);) {
      for (int cell = 0; cell < mesh_.cells.cols(); ++cell) {
        const bool isUneven = evennessOf(mesh_, cell, dimension_) < 0.2;
        for (int edge = 0; isUneven && edge < edgeCount(dimension_); ++edge) {
          Vector3& middle = mesh_.nodes[mesh_.cells(dimension_ + 1 + edge, cell)];
          const Vector3 line = straight(mesh_.cells(edgeCorners[edge][0], cell),
                                        mesh_.cells(edgeCorners[edge][1], cell));
          folds = folds || middle != line;
          middle = (middle - line).norm() > 1e-3 * domain_.size()
                       ? Vector3(line + (middle - line) / 2)
                       : line;
        }
      }
    }
  }

  const Domain& domain_;
  int dimension_;
  double mostCorners_;
  int threads_;
  Features features_;
  std::minstd_rand random_{1};

  std::vector<Sample> samples_;
  std::vector<Segment> segments_;
  std::vector<double> weightShares_;
  std::vector<double> gaps_;  ///< From each node to the nearest other.
  std::optional<BoxTree> tree_;
  std::vector<Edge> allEdges_;    ///< In 3D; those outside the shape too.
  std::vector<Edge> soundEdges_;  ///< Known not to cross the surface.

  SimplexMesh mesh_;
  std::vector<int> bodies_;
  int refinements_ = 0;
  bool mayRefine_ = true;
  int flaws_ = 0;
};

}  // namespace

LabelledMesh meshOf(const Domain& domain, double mostCorners, int threads) {
  return Mesher(domain, mostCorners, threads).run();
}

}  // namespace pm::fea
