#include "Core/Math/BoxTree.h"

#include <algorithm>
#include <limits>
#include <numeric>
#include <tuple>
#include <unsupported/Eigen/BVH>

#include "Core/Platform/Interruption.h"

namespace pm {

struct BoxTree::Tree {
  using Hierarchy = Eigen::KdBVH<double, 3, int>;

  explicit Tree(std::vector<Box> itemBoxes) : boxes(std::move(itemBoxes)) {
    std::vector<int> items(boxes.size());
    std::iota(items.begin(), items.end(), 0);
    hierarchy.init(items.begin(), items.end(), boxes.begin(), boxes.end());
  }

  template <class Accept>
  std::vector<int> select(const Accept& accept, bool wantsOne = false) const {
    struct Selector {
      const Accept& accept;
      const std::vector<Box>& boxes;
      bool wantsOne;
      std::vector<int> found;

      bool intersectVolume(const Box& box) const { return accept(box); }
      bool intersectObject(int item) {
        if (accept(boxes[item])) {
          found.push_back(item);
        }
        return wantsOne && !found.empty();
      }
    } selector{accept, boxes, wantsOne, {}};
    allowInterruption();  // Nearly every long loop over geometry comes by here.
    Eigen::BVIntersect(hierarchy, selector);
    std::sort(selector.found.begin(), selector.found.end());
    return std::move(selector.found);
  }

  // NOLINTNEXTLINE(misc-no-recursion): the tree is balanced.
  void append(Hierarchy::Index index, std::vector<BoxNode>& nodes, int firstItem) const {
    const auto add = [&](const Box& box, int item) {
      BoxNode& node = nodes.emplace_back(BoxNode{{}, {}, item, 1});
      Vector3::Map(node.low.at) = box.min();
      Vector3::Map(node.high.at) = box.max();
    };
    Hierarchy::VolumeIterator volume = nullptr;
    Hierarchy::VolumeIterator volumeEnd = nullptr;
    Hierarchy::ObjectIterator item = nullptr;
    Hierarchy::ObjectIterator itemEnd = nullptr;
    hierarchy.getChildren(index, volume, volumeEnd, item, itemEnd);
    for (; volume != volumeEnd; ++volume) {
      const std::size_t place = nodes.size();
      add(hierarchy.getVolume(*volume), -1);
      append(*volume, nodes, firstItem);
      nodes[place].size = static_cast<int>(nodes.size() - place);
    }
    for (; item != itemEnd; ++item) {
      add(boxes[*item], firstItem + *item);
    }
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

bool BoxTree::meets(const Box& box) const {
  return !tree_->select([&](const Box& other) { return other.intersects(box); }, true).empty();
}

std::vector<int> BoxTree::within(const Vector3& point, double radius) const {
  return tree_->select(
      [&](const Box& other) { return other.squaredExteriorDistance(point) <= radius * radius; });
}

void BoxTree::appendTo(std::vector<BoxNode>& nodes, int firstItem) const {
  tree_->append(tree_->hierarchy.getRootIndex(), nodes, firstItem);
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
  allowInterruption();
  Eigen::BVMinimize(tree_->hierarchy, keeper);
  return std::move(keeper.kept);
}

}  // namespace pm
