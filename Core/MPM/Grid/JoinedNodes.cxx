#include "Core/MPM/Grid/JoinedNodes.h"

#include <algorithm>
#include <utility>

#include "Core/Math/DisjointSets.h"

namespace pm::mpm {
namespace {

// Less of a cell than this, filled, is rounding.
constexpr float leastFill = 1e-7F;

// Two parts are joined where each rim fills this share of what the lesser part does. One layer of
// particles is about three quarters of it beyond a gap's tip, and half that at the tip.
constexpr float leastRimShare = 1.0F / 3;

}  // namespace

bool meetAt(int node, std::array<int, 2> blocks, Grid& grid, const Space& space,
            const WallBins& walls) {
  const Eigen::Vector4f a(grid.block(blocks[0], Shape) + 4L * node);
  const Eigen::Vector4f b(grid.block(blocks[1], Shape) + 4L * node);
  if (!(a[3] > leastFill && b[3] > leastFill)) {
    return false;
  }
  const Vector3 place = space.placeOfNode(node);
  return !walls.parts(blocks[0], place + centreFrom(a), place + centreFrom(b));
}

JoinedNodes::JoinedNodes(Grid& grid, Grid::Place place, const Space& space, const WallBins& walls,
                         const PartLinks& links)
    : grid_(grid), space_(space) {
  std::vector<int> present;
  for (int first = place.first, end = first; first < place.end; first = end) {
    end = grid.endOfPiece(first);
    for (int node = 0; end - first > 1 && node < space.layout.blockNodes(); ++node) {
      present.clear();
      for (int block = first; block < end; ++block) {
        if (at(block, Shape, node)[3] > leastFill) {
          present.push_back(block);
        }
      }
      if (present.size() > 1) {
        std::sort(present.begin(), present.end(), [&](int a, int b) {
          return std::pair(at(a, Shape, node)[3], a) > std::pair(at(b, Shape, node)[3], b);
        });
        joinAt(node, present, walls, links);
      }
    }
  }
}

// The blocks come in order of falling fill.
void JoinedNodes::joinAt(int node, const std::vector<int>& blocks, const WallBins& walls,
                         const PartLinks& links) {
  const int count = static_cast<int>(blocks.size());
  const auto labelAt = [&](int i) { return grid_.blocks()[blocks[i]].label; };
  const auto meet = [&](int i, int j) {
    return meetAt(node, {blocks[i], blocks[j]}, grid_, space_, walls);
  };
  const auto link = [&](int i, int j) {
    return links.link(partOf(labelAt(i)), partOf(labelAt(j)));
  };
  // Parts that are linked elsewhere may see each other here through a thin third, across its gap.
  const auto haveGapBetween = [&](int i, int j) {
    const auto centreOf = [&](int k) { return centreFrom(at(blocks[k], Shape, node)); };
    for (int k = 0; k < count && partOf(labelAt(i)) != partOf(labelAt(j)); ++k) {
      if (link(k, i) != link(k, j) &&
          (centreOf(k) - centreOf(i)).dot(centreOf(j) - centreOf(k)) > 0) {
        return true;
      }
    }
    return false;
  };
  DisjointSets joined(count);
  for (int j = 1; j < count; ++j) {
    for (int i = 0; i < j; ++i) {
      if (link(i, j) && meet(i, j) && !haveGapBetween(i, j)) {
        joined.join(i, j);
        // A crumb that no link reaches must not bridge a gap.
        if (partOf(labelAt(j)) == commonPart) {
          break;
        }
      }
    }
  }
  const auto fillAt = [&](int i) { return at(blocks[i], Shape, node)[3]; };
  const auto fillOfPart = [&](int member) {
    float fill = 0;
    for (int i = 0; i < count; ++i) {
      fill += partOf(labelAt(i)) == partOf(labelAt(member)) ? fillAt(i) : 0;
    }
    return fill;
  };
  for (int j = 1; j < count; ++j) {
    for (int i = 0; i < j && isRim(labelAt(j)); ++i) {
      if (isRim(labelAt(i)) &&
          fillAt(j) >= leastRimShare * std::min(fillOfPart(i), fillOfPart(j)) && meet(i, j)) {
        joined.join(i, j);
      }
    }
  }
  for (int leader = 0; leader < count; ++leader) {
    bool isAlone = true;
    for (int i = leader + 1; i < count; ++i) {
      if (joined.find(i) != leader) {
        continue;
      }
      if (std::exchange(isAlone, false)) {
        absorb(node, blocks[leader], blocks[leader]);
      }
      absorb(node, blocks[leader], blocks[i]);
    }
  }
}

void JoinedNodes::absorb(int node, int leader, int block) {
  members_.push_back({node, block, leader, at(block, Motion, node)[3]});
  for (int layer = 0; layer < layerCount; ++layer) {
    if (block == leader || grid_.block(block, layer) == nullptr) {
      continue;
    }
    auto whole = at(leader, layer, node);
    auto own = at(block, layer, node);
    if (!holdsMeans(layer)) {
      whole += own;
    } else if (own[3] > 0) {
      whole[3] += own[3];
      whole.head<3>() += own[3] / whole[3] * (own - whole).head<3>();
      whole[1] = layer == Opening ? whole[3] : whole[1];
    }
    own.setZero();
  }
}

void JoinedNodes::split(std::vector<Tie>* ties) const {
  Tie tie{};
  for (auto member = members_.begin(); member != members_.end(); ++member) {
    const auto& [node, block, leader, mass] = *member;
    for (int layer = 0; holdsMeans(layer); ++layer) {
      if (grid_.block(block, layer) != nullptr) {
        at(block, layer, node).head<3>() = at(leader, layer, node).head<3>();
      }
    }
    at(block, Motion, node)[3] = mass;
    if (ties == nullptr) {
      continue;
    }
    tie.nodes.push_back({block * space_.layout.blockNodes() + node, 1});
    if (member + 1 == members_.end() || member[1].block == member[1].leader) {
      addTies(*ties, tie, true, space_.layout.dimension);
      tie.nodes.clear();
    }
  }
}

PartSet JoinedNodes::partsAt(int block, int node) const {
  const auto own = std::find_if(members_.begin(), members_.end(), [&](const Member& member) {
    return member.node == node && member.block == block;
  });
  PartSet parts = setOfPart(partOf(grid_.blocks()[block].label));
  for (auto other = members_.begin(); own != members_.end() && other != members_.end(); ++other) {
    if (other->node == node && other->leader == own->leader) {
      parts |= setOfPart(partOf(grid_.blocks()[other->block].label));
    }
  }
  return parts;
}

}  // namespace pm::mpm
