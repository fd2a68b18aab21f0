#include "Core/FEA/Refinement.h"

#include <algorithm>
#include <utility>

#include "Core/FEA/Constraints.h"
#include "Core/FEA/Elements/Element.h"
#include "Core/FEA/ErrorEstimate.h"

namespace pm::fea {
namespace {

// Of the stress of a body, by the L2 norm.
constexpr double overallTolerance(int dimension) { return dimension == 2 ? 0.018 : 0.045; }

// Of the stress beside a hole or fillet.
constexpr double peakTolerance(int dimension) { return dimension == 2 ? 0.005 : 0.015; }

// A stress counts as a peak from this many times the typical one. Lower ones may be less exact.
constexpr double leastPeak = 1.5;

// Of the unrefined size: the floor for the overall error, which sharp corners reach.
constexpr double finestShare(int dimension) { return dimension == 2 ? 1.0 / 24 : 1.0 / 8; }

// Of the size so far. An estimate does not hold further than this.
constexpr double deepestCut = 0.25;

// A peak that asks for a size above this share is not worth a new mesh.
constexpr double worthwhileCut = 0.65;

// A new mesh aims this far under the tolerances, or the next estimate would ask for another.
constexpr double aim = 0.75;

class SizeChooser {
 public:
  SizeChooser(const Scene& scene, const NodalConstraints& constraints, const Points& displacements,
              const std::vector<double>& wanted, double leastSize)
      : scene_(scene),
        mesh_(scene.mesh),
        dimension_(scene.model.dimension),
        floor_(std::max(finestShare(dimension_) * scene.elementSize, leastSize)),
        estimate_(estimateError(scene, constraints.holds, displacements)),
        corners_(mesh_.nodes.size()),
        groups_(scene.seeds.size()) {
    std::vector<bool> isCounted(mesh_.nodes.size(), true);
    const BoxTree tree(mesh_.nodes);
    auto [concentrated, loaded] = concentratedNodesOf(scene, constraints);
    concentrated.insert(concentrated.end(), loaded.begin(), loaded.end());
    for (const int source : concentrated) {
      const Vector3& place = mesh_.nodes[source];
      const double size = scene.sizes[tree.nearest(place, 1).front().item].given;
      for (const int node : tree.within(place, 1.5 * size)) {
        isCounted[node] = false;
      }
    }
    for (const Hold& hold : constraints.holds) {
      const auto& fixed = scene.model.supports[hold.support].fixedAxes;
      if (hold.axis == 0 && fixed[1] && (fixed[2] || dimension_ == 2)) {
        for (const int node :
             tree.within(mesh_.nodes[hold.particle], 1.5 * scene.sizes[hold.particle].given)) {
          corners_[node].isAtClamp = true;
        }
      }
    }
    sumOverCells(isCounted, displacements);
    judgeCorners();
    for (std::size_t node = 0; node < wanted.size(); ++node) {
      if (const double given = scene.sizes[node].given; given > 0 && corners_[node].cells > 0) {
        corners_[node].peakCut = std::min(corners_[node].peakCut, wanted[node] / given);
        // Under contact, each kink between facets would show as a peak of pressure.
        corners_[node].leastSize = wanted[node] < HUGE_VAL ? scene.sizes[node].facetWidth : 0;
        corners_[node].peakCut =
            std::max(corners_[node].peakCut, std::min(corners_[node].leastSize / given, 1.0));
      }
    }
  }

  std::optional<Refinement> choose(double mostNodes) const {
    const bool isNeeded = std::any_of(groups_.begin(), groups_.end(),
                                      [](const Group& group) { return group.isCoarse; }) ||
                          std::any_of(corners_.begin(), corners_.end(),
                                      [](const Corner& at) { return at.peakCut < worthwhileCut; });
    if (!isNeeded) {
      return std::nullopt;
    }
    double slack = 1;
    std::vector<double> sizes = sizesWith(slack);
    while (nodesWith(sizes) > mostNodes && slack < 1e3) {
      sizes = sizesWith(slack *= 1.05);
    }
    const double growth = nodesWith(sizes) / static_cast<double>(mesh_.nodes.size());
    if (slack > 1 && growth < 1.2) {
      return std::nullopt;
    }
    Points places;
    std::vector<double> atPlaces;
    for (std::size_t node = 0; node < corners_.size(); ++node) {
      if (corners_[node].cells > 0 && sizes[node] > 0) {
        places.push_back(mesh_.nodes[node]);
        atPlaces.push_back(sizes[node]);
      }
    }
    return Refinement{{places, std::move(atPlaces)}, slack > 1};
  }

 private:
  // Bodies that are bonded, or one alone.
  struct Group {
    double squaredStress = 0;  // These three are integrals.
    double squaredError = 0;
    double fourthPower = 0;
    double noise = 0;  // The squared stress that a rigid motion could show.
    bool isCoarse = false;
    double allowed = HUGE_VAL;  // The squared error of each cell of the new mesh.

    bool isStrained() const { return squaredStress > noise; }
  };

  // Means over the cells around a corner node.
  struct Corner {
    int cells = 0;
    double integral = 0;  // Of the squared error.
    double squaredError = 0;
    bool isAtClamp = false;  // Its peak has no limit, and tells nothing.
    double peakCut = 1;      // The share of its size that its peak of stress asks for.
    double leastSize = 0;
  };

  void sumOverCells(const std::vector<bool>& isCounted, const Points& displacements) {
    const double extent = boundsOf(mesh_.nodes).diagonal().norm();
    for (int cell = 0; cell < mesh_.cells.cols(); ++cell) {
      const auto nodes = mesh_.cells.col(cell).head(dimension_ + 1);
      const bool counts =
          scene_.sizes[nodes[0]].given > 0 &&
          std::all_of(nodes.begin(), nodes.end(), [&](int node) { return isCounted[node]; });
      const auto [volume, stress, error] = counts ? estimate_.cells[cell] : CellStress();
      Group& group = groups_[scene_.groups[scene_.bodies[cell]]];
      group.squaredStress += volume * stress * stress;
      group.squaredError += volume * error * error;
      group.fourthPower += volume * std::pow(stress, 4);
      group.noise +=
          volume * (1e-5 * scene_.moduli[cell].mu / extent * displacements[nodes[0]]).squaredNorm();
      for (const int node : nodes) {
        Corner& corner = corners_[node];
        ++corner.cells;
        corner.integral += (volume * error * error - corner.integral) / corner.cells;
        corner.squaredError += (error * error - corner.squaredError) / corner.cells;
      }
    }
  }

  int groupOf(std::size_t node) const { return scene_.groups[scene_.nodeBodies[node]]; }

  // The error of quadratic cells falls with the square of their size.
  void judgeCorners() {
    for (std::size_t node = 0; node < corners_.size(); ++node) {
      const Group& group = groups_[groupOf(node)];
      const NodeSizes& sizes = scene_.sizes[node];
      const double stress = estimate_.nodeStresses[node];
      if (group.isStrained() && !corners_[node].isAtClamp && corners_[node].squaredError > 0 &&
          stress > 0) {
        const double squaredPeak = leastPeak * leastPeak * group.fourthPower / group.squaredStress;
        const double allowed =
            aim * peakTolerance(dimension_) * std::max(stress, squaredPeak / stress);
        const double cut = std::sqrt(allowed / std::sqrt(corners_[node].squaredError));
        corners_[node].peakCut = std::min(std::max(cut, sizes.finestAtBend / sizes.given), 1.0);
      }
    }
    for (int index = 0; index < static_cast<int>(groups_.size()); ++index) {
      Group& group = groups_[index];
      if (!group.isStrained()) {
        continue;
      }
      // What the floors keep cannot be had, and must not be made up for elsewhere.
      const double target = std::pow(overallTolerance(dimension_), 2) * group.squaredStress;
      const double kept = errorLeft(index, 0);
      group.isCoarse = group.squaredError > std::max(target, 2 * kept);
      // At a sharp corner the error falls more slowly than is assumed, so this aims lower still.
      const double wanted = std::max(std::pow(aim, 4) * target, 1.5 * kept);
      group.allowed = group.squaredError;
      while (group.allowed > 1e-9 * target && errorLeft(index, group.allowed) > wanted) {
        group.allowed /= 1.5;
      }
    }
  }

  // The fewest cells give an error if each has the same share of it.
  double overallCut(std::size_t node, double allowed) const {
    const double floor = floor_ / scene_.sizes[node].given;
    const double even = corners_[node].integral > 0
                            ? std::pow(allowed / corners_[node].integral, 1.0 / (4 + dimension_))
                            : 1;
    return std::min(std::max(even, floor), 1.0);
  }

  double errorLeft(int group, double allowed) const {
    double sum = 0;
    for (std::size_t node = 0; node < corners_.size(); ++node) {
      if (corners_[node].integral > 0 && groupOf(node) == group) {
        sum += corners_[node].cells * corners_[node].integral / (dimension_ + 1) *
               std::pow(overallCut(node, allowed), 4);
      }
    }
    return sum;
  }

  // `slack` scales the sizes that the errors ask for.
  std::vector<double> sizesWith(double slack) const {
    std::vector<double> sizes(corners_.size());
    for (std::size_t node = 0; node < corners_.size(); ++node) {
      const NodeSizes& own = scene_.sizes[node];
      if (corners_[node].cells > 0 && own.given > 0) {
        const double allowed = groups_[groupOf(node)].allowed * std::pow(slack, 4 + dimension_);
        sizes[node] = own.given *
                      std::max(std::min(overallCut(node, allowed), slack * corners_[node].peakCut),
                               deepestCut);
        sizes[node] = std::max(sizes[node], std::min(corners_[node].leastSize, own.given));
      }
    }
    for (bool changes = true; std::exchange(changes, false);) {
      for (const auto& cell : mesh_.cells.colwise()) {
        for (int edge = 0; edge < edgeCount(dimension_); ++edge) {
          const int a = cell[edgeCorners[edge][0]];
          const int b = cell[edgeCorners[edge][1]];
          const double most = std::min(sizes[a], sizes[b]) +
                              sizeGrowth(dimension_) * (mesh_.nodes[a] - mesh_.nodes[b]).norm();
          double& larger = sizes[sizes[a] > sizes[b] ? a : b];
          changes = changes || larger > 1.01 * most;
          larger = std::min(larger, most);
        }
      }
    }
    return sizes;
  }

  double nodesWith(const std::vector<double>& sizes) const {
    double cells = 0;
    for (std::size_t node = 0; node < corners_.size(); ++node) {
      cells += corners_[node].cells / (dimension_ + 1.0) *
               (sizes[node] > 0 ? std::pow(scene_.sizes[node].given / sizes[node], dimension_) : 1);
    }
    return cells / static_cast<double>(mesh_.cells.cols()) *
           static_cast<double>(mesh_.nodes.size());
  }

  const Scene& scene_;
  const SimplexMesh& mesh_;
  int dimension_;
  double floor_;
  ErrorEstimate estimate_;
  std::vector<Corner> corners_;  ///< By node; a middle node has no cells.
  std::vector<Group> groups_;    ///< By their first body.
};

}  // namespace

std::optional<Refinement> refinementFor(const Scene& scene, const NodalConstraints& constraints,
                                        const Points& displacements,
                                        const std::vector<double>& wanted, double mostNodes,
                                        double leastSize) {
  return SizeChooser(scene, constraints, displacements, wanted, leastSize).choose(mostNodes);
}

}  // namespace pm::fea
