#include "Core/Stepping/WallTractions.h"

#include <numeric>

#include "Core/Math/BoxTree.h"
#include "Core/Platform/Threads.h"
#include "Core/Seeding/FacetCuts.h"

namespace pm {
namespace {

using Node = WallTractions::Node;
using BySide = Eigen::Matrix<double, 6, 1>;

// They add up to 1, and change smoothly round a curved wall.
BySide sideSharesOf(const Vector3& normal) {
  const Eigen::Array3d powers = normal.array().square().square();
  BySide shares = BySide::Zero();
  for (int axis = 0; axis < 3; ++axis) {
    shares[2 * axis + (normal[axis] < 0 ? 1 : 0)] = powers[axis] / powers.sum();
  }
  return shares;
}

// Calls visit(node, weight) for the corners of the cell around a place, given in spacings.
template <class Visit>
void forCorners(int wall, const Vector3& place, int dimension, const Visit& visit) {
  const Vector3 low = place.array().floor();
  for (int corner = 0; corner < 1 << dimension; ++corner) {
    Node node = {wall, 0, 0, 0};
    double weight = 1;
    for (int axis = 0; axis < dimension; ++axis) {
      const int step = (corner >> axis) & 1;
      node[axis + 1] = static_cast<std::int64_t>(low[axis]) + step;
      weight *= step == 1 ? place[axis] - low[axis] : 1 - (place[axis] - low[axis]);
    }
    if (weight > 0) {
      visit(node, weight);
    }
  }
}

// The nodes of one wall that bear a load.
class LoadedLattice {
 public:
  LoadedLattice(const Model& model, const MovingWall& moving, int wall, double spacing,
                const std::vector<WallTractions::Share>& shares)
      : model_(model), moving_(moving), wall_(wall), spacing_(spacing), thickness_(model.depth()) {
    for (const WallTractions::Share& share : shares) {
      if (share.node[0] == wall) {
        nodes_.push_back(share.node);
      }
    }
    std::sort(nodes_.begin(), nodes_.end());
    nodes_.erase(std::unique(nodes_.begin(), nodes_.end()), nodes_.end());
    loads_.assign(nodes_.size(), Loads::Zero());
    for (const WallTractions::Share& share : shares) {
      if (share.node[0] == wall) {
        loads_[numberOf(share.node)].col(share.side) += share.load;
      }
    }
  }

  // For each facet, the mean of the two forces on a unit of its area.
  Eigen::Matrix<double, 6, Eigen::Dynamic> tractions(int threads) {
    const std::vector<Facet>& facets = moving_.given().facets;
    const int count = nodes_.empty() ? 0 : static_cast<int>(facets.size());
    Points places;
    for (const Node& node : nodes_) {
      places.push_back(spacing_ * Eigen::Matrix<std::int64_t, 3, 1>(&node[1]).cast<double>());
    }
    const BoxTree tree(places);
    std::vector<std::vector<Overlap>> overlaps(count);
    parallelForEach<64>(count, threads, [&](int i) { overlaps[i] = overlapsOf(facets[i], tree); });

    areas_.assign(nodes_.size(), BySide::Zero());
    for (int i = 0; i < count; ++i) {
      for (const Overlap& overlap : overlaps[i]) {
        areas_[overlap.node] += overlap.area * sidesOf(facets[i]);
      }
    }
    handOnStrayLoads();

    Eigen::Matrix<double, 6, Eigen::Dynamic> result =
        Eigen::MatrixXd::Zero(6, static_cast<Eigen::Index>(facets.size()));
    parallelForEach(count, threads, [&](int i) {
      for (const Overlap& overlap : overlaps[i]) {
        const BySide shares =
            sidesOf(facets[i]).cwiseQuotient(areas_[overlap.node].cwiseMax(1e-300));
        result.col(i) +=
            overlap.area / areaOf(facets[i]) * loads_[overlap.node].lazyProduct(shares);
      }
    });
    return result;
  }

 private:
  using Loads = Eigen::Matrix<double, 6, 6>;  // A column for each side.
  // The integral of a node's weight over a facet.
  struct Overlap {
    int node;
    double area;
  };

  int numberOf(const Node& node) const {
    const auto found = std::lower_bound(nodes_.begin(), nodes_.end(), node);
    return found != nodes_.end() && *found == node ? static_cast<int>(found - nodes_.begin()) : -1;
  }

  BySide sidesOf(const Facet& facet) const {
    return sideSharesOf(areaVector(facet, model_.dimension).normalized());
  }

  double areaOf(const Facet& facet) const {
    const double depth = model_.isAxisymmetric()
                             ? 2 * M_PI * std::abs((moving_.pose() * centreOf(facet, 2)).x())
                             : thickness_;
    return depth * areaVector(facet, model_.dimension).norm();
  }

  std::vector<Overlap> overlapsOf(const Facet& facet, const BoxTree& tree) const {
    const int dimension = model_.dimension;
    const double longest = spacing_ / (dimension == 2 ? 8 : 2);
    std::vector<Overlap> overlaps;
    const auto isLoaded = [&](const Facet& piece) {
      return tree.meets(widened(boundsOf(piece), spacing_));
    };
    if (!(areaOf(facet) > 0) || !isLoaded(facet)) {
      return overlaps;
    }
    for (std::vector<Facet> pieces = {facet}; !pieces.empty();) {
      const Facet piece = dimension == 2 ? pieces.back() : longestEdgeFirst(pieces.back());
      pieces.pop_back();
      if (const double length = (piece[1] - piece[0]).norm(); length > longest) {
        if (length < 2 * spacing_ || isLoaded(piece)) {
          const std::array<Facet, 2> halves = halvesOf(piece, dimension);
          pieces.insert(pieces.end(), halves.begin(), halves.end());
        }
        continue;
      }
      const double area = areaOf(piece);
      forCorners(wall_, centreOf(piece, dimension) / spacing_, dimension,
                 [&](const Node& node, double weight) {
                   // The pieces before it have mostly met the same nodes.
                   const auto last =
                       overlaps.rbegin() +
                       std::min<std::ptrdiff_t>(16, overlaps.rend() - overlaps.rbegin());
                   const auto known =
                       std::find_if(overlaps.rbegin(), last,
                                    [&](const Overlap& one) { return nodes_[one.node] == node; });
                   if (known != last) {
                     known->area += weight * area;
                   } else if (const int number = numberOf(node); number >= 0) {
                     overlaps.push_back({number, weight * area});
                   }
                 });
    }
    return overlaps;
  }

  // A load may have come a little beside the facets, and reached a node that they hardly do.
  void handOnStrayLoads() {
    constexpr double leastShare = 1e-2;
    for (std::size_t number = 0; number < nodes_.size(); ++number) {
      std::array<int, 27> around{};
      for (int i = 0; i < 27; ++i) {
        const Node& node = nodes_[number];
        around[i] =
            numberOf({node[0], node[1] + i % 3 - 1, node[2] + i / 3 % 3 - 1, node[3] + i / 9 - 1});
      }
      for (int side = 0; side < 6; ++side) {
        if (loads_[number].col(side).isZero(0)) {
          continue;
        }
        // The nearest in its own side, unless another is far larger.
        double best = areas_[number][side] / leastShare;
        std::pair<int, int> taker(number, side);
        for (int i = 0; i < 6 * 27; ++i) {
          const auto [place, other] = std::pair(i / 6, i % 6);
          const int steps =
              std::abs(place % 3 - 1) + std::abs(place / 3 % 3 - 1) + std::abs(place / 9 - 1);
          const double area = around[place] < 0 ? 0 : areas_[around[place]][other];
          if (const double score = area / (1 + steps) * (other == side ? 1 : leastShare);
              score > best) {
            best = score;
            taker = {around[place], other};
          }
        }
        const WallTractions::Load load = loads_[number].col(side);
        loads_[number].col(side).setZero();
        loads_[taker.first].col(taker.second) += load;
      }
    }
  }

  const Model& model_;
  const MovingWall& moving_;
  int wall_;
  double spacing_;
  double thickness_;
  std::vector<Node> nodes_;
  std::vector<Loads> loads_;
  std::vector<BySide> areas_;
};

}  // namespace

WallTractions::WallTractions(const Model& model, const MovingWalls& walls, double spacing)
    : model_(model), walls_(walls), spacing_(spacing) {}

void WallTractions::spread(int wall, const Vector3& place, const Vector3& normal,
                           const Vector3& impulse, std::vector<Share>& shares) const {
  const Eigen::Isometry3d toWall = walls_[wall].pose().inverse();
  const BySide sides = sideSharesOf(toWall.linear() * normal);
  const Load load = (Load() << impulse, toWall.linear() * impulse).finished();
  forCorners(
      wall, toWall * place / spacing_, model_.dimension, [&](const Node& node, double weight) {
        for (int side = 0; side < 6; ++side) {
          if (!(sides[side] > 0)) {
            continue;
          }
          const auto known = std::find_if(shares.rbegin(), shares.rend(), [&](const Share& share) {
            return share.node[1] == node[1] && share.side == side && share.node == node;
          });
          (known != shares.rend() ? *known : shares.emplace_back(Share{node, side, Load::Zero()}))
              .load += weight * sides[side] * load;
        }
      });
}

void WallTractions::add(const std::vector<Share>& shares) {
  for (const Share& share : shares) {
    impulses_.try_emplace({share.node, share.side}, Load::Zero()).first->second += share.load;
  }
}

void WallTractions::finish(double duration) {
  forces_.clear();
  for (const auto& [key, impulse] : impulses_) {
    forces_.push_back({key.first, key.second, impulse / duration});
  }
  impulses_.clear();
}

std::vector<Array> WallTractions::describe(const Ranks& ranks, int threads) const {
  const std::vector<Share> shares = ranks.gather(forces_);
  if (!ranks.isFirst() || walls_.empty()) {
    return {};
  }
  Eigen::Index count = 0;
  for (const Wall& wall : model_.walls) {
    count += static_cast<Eigen::Index>(wall.facets.size());
  }
  std::vector<Array> arrays = {{"Pressure", {}}, {"ShearStress", {}}, {"Traction", {}}};
  Eigen::MatrixXd& pressures = arrays[0].values = Eigen::MatrixXd::Zero(1, count);
  Eigen::MatrixXd& shears = arrays[1].values = Eigen::MatrixXd::Zero(1, count);
  Eigen::MatrixXd& tractions = arrays[2].values = Eigen::MatrixXd::Zero(3, count);
  Eigen::Index first = 0;
  for (int wall = 0; wall < static_cast<int>(walls_.size()); ++wall) {
    const std::vector<Facet>& facets = model_.walls[wall].facets;
    const auto means =
        LoadedLattice(model_, walls_[wall], wall, spacing_, shares).tractions(threads);
    parallelForEach(static_cast<int>(facets.size()), threads, [&](int i) {
      const Vector3 normal = areaVector(facets[i], model_.dimension).normalized();
      const Vector3 own = means.col(i).tail<3>();
      pressures(first + i) = std::abs(own.dot(normal));
      shears(first + i) = (own - own.dot(normal) * normal).norm();
      tractions.col(first + i) = means.col(i).head<3>();
    });
    first += means.cols();
  }
  return arrays;
}

void WallTractions::transferState(const Archive& archive) {
  if (archive.isReading()) {
    impulses_.clear();
    forces_.clear();
  }
  if (!walls_.empty() && !archive.lacks("WallTractions")) {
    archive.rows("WallTractions")("", forces_);
  }
  for (const Share& share : forces_) {
    requireWithin(share.side, 6);
    requireFit(std::all_of(share.node.begin(), share.node.end(), [](std::int64_t at) {
      return std::abs(static_cast<double>(at)) < 1e18;
    }));
  }
}

}  // namespace pm
