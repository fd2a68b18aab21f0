#include "Core/Numerics/BoxTree.h"

#include <algorithm>
#include <limits>
#include <numeric>
#include <tuple>
#include <unsupported/Eigen/BVH>

namespace pm {

struct BoxTree::Tree {
  using Hierarchy = Eigen::KdBVH<double, 3, int>;

  explicit Tree(std::vector<Box> itemBoxes) : boxes(std::move(itemBoxes)) {
    std::vector<int> items(boxes.size());
    std::iota(items.begin(), items.end(), 0);
    hierarchy.init(items.begin(), items.end(), boxes.begin(), boxes.end());
  }

  template <class Accept>
  std::vector<int> select(const Accept& accept) const {
    struct Selector {
      const Accept& accept;
      const std::vector<Box>& boxes;
      std::vector<int> found;

      bool intersectVolume(const Box& box) const { return accept(box); }
      bool intersectObject(int item) {
        if (accept(boxes[item])) {
          found.push_back(item);
        }
        return false;
      }
    } selector{accept, boxes, {}};
    Eigen::BVIntersect(hierarchy, selector);
    std::sort(selector.found.begin(), selector.found.end());
    return std::move(selector.found);
  }

  std::vector<Box> boxes;
  Hierarchy hierarchy;
};

BoxTree::BoxTree(const Points& points)
    : tree_(std::make_shared<Tree>(std::vector<Box>(points.begin(), points.end()))) {}

BoxTree::BoxTree(const std::vector<Facet>& facets) {
  std::vector<Box> boxes(facets.size());
  std::transform(facets.begin(), facets.end(), boxes.begin(), boundsOf<Facet>);
  tree_ = std::make_shared<Tree>(std::move(boxes));
}

std::vector<int> BoxTree::overlapping(const Box& box) const {
  return tree_->select([&](const Box& other) { return other.intersects(box); });
}

std::vector<int> BoxTree::within(const Vector3& point, double radius) const {
  return tree_->select(
      [&](const Box& other) { return other.squaredExteriorDistance(point) <= radius * radius; });
}

std::vector<BoxTree::Neighbour> BoxTree::nearest(const Vector3& point, int count) const {
  // The search minimises the distance of the farthest item kept.
  struct Keeper {
    using Scalar = double;
    const Vector3& point;
    const std::vector<Box>& boxes;
    std::size_t count;
    std::vector<Neighbour> kept;

    double minimumOnVolume(const Box& box) const { return box.exteriorDistance(point); }
    double minimumOnObject(int item) {
      const Neighbour found{minimumOnVolume(boxes[item]), item};
      const auto closer = [](const Neighbour& a, const Neighbour& b) {
        return std::tie(a.distance, a.item) < std::tie(b.distance, b.item);
      };
      kept.insert(std::upper_bound(kept.begin(), kept.end(), found, closer), found);
      if (kept.size() > count) {
        kept.pop_back();
      }
      // Items just as far must be looked at too.
      return kept.size() == count ? kept.back().distance * (1 + 1e-15) + 1e-300
                                  : std::numeric_limits<double>::max();
    }
  } keeper{point, tree_->boxes, static_cast<std::size_t>(count), {}};
  Eigen::BVMinimize(tree_->hierarchy, keeper);
  return std::move(keeper.kept);
}

}  // namespace pm
