#include "Core/MPM/Contact/WallImpulses.h"

#include "Core/Platform/Threads.h"

namespace pm::mpm {
namespace {

struct Foot {
  Vector3 place;
  double weight;
};

// A node that particles reach which touch a wall.
struct ReachedNode {
  Vector3 place;
  Vector3 material;
  Vector3 lost;
  double mass;
  Vector3 takenAlong = Vector3::Zero();  // The normal of the first facet that it faces.
};

// By the rule of stopNodes.
bool faces(const ReachedNode& node, const WallFacet& facet, const Space& space) {
  const double from = heightOver(facet.plane, node.material);
  const double to = heightOver(facet.plane, node.place);
  if ((from < 0 ? -to : to) >= space.spline.width / 2.0 ||
      std::abs(node.takenAlong.dot(normalOf(facet.plane))) > 0.9) {
    return false;
  }
  const double share = from * to < 0 ? from / (from - to) : 1;
  const int dimension = space.layout.dimension;
  return projectsOnto(facet, node.material + share * (node.place - node.material), dimension) ||
         projectsOnto(facet, node.material, dimension);
}

// Straight under a place, unless the wall ends before that.
Vector3 footUnder(const Vector3& place, const WallFacet& facet, const WallSpan& near,
                  int dimension) {
  const Vector3 normal = normalOf(facet.plane);
  const Vector3 foot = place - heightOver(facet.plane, place) * normal;
  const auto goesOn = [&](const WallFacet& other) {
    return std::abs(heightOver(other.plane, foot)) < 0.25 &&
           std::abs(normalOf(other.plane).dot(normal)) > 0.9 &&
           projectsOnto(other, foot, dimension);
  };
  return goesOn(facet) || std::any_of(near.facets, near.facets + near.count, goesOn)
             ? foot
             : footOn(facet, place, dimension);
}

void addFeetOfNodes(const WallFacet& facet, const WallSpan& near, std::vector<ReachedNode>& nodes,
                    const Space& space, std::vector<Foot>& feet) {
  const Vector3 normal = normalOf(facet.plane);
  const Vector3 push = (normal.dot(Vector3(facet.impulse)) < 0 ? -1 : 1) * normal;
  for (ReachedNode& node : nodes) {
    if (faces(node, facet, space)) {
      node.takenAlong = node.takenAlong.isZero(0) ? normal : node.takenAlong;
      // The second term serves where the samples have missed the blow.
      feet.push_back({footUnder(node.place, facet, near, space.layout.dimension),
                      std::max(node.lost.dot(push), 0.0) + 1e-100 * node.mass});
    }
  }
}

// For what particles have given it themselves: those of a rigid body, or one that was put back.
void addFeetOfParticles(const WallFacet& facet, const ParticleStore& store, const Site& site,
                        std::vector<Foot>& feet) {
  const Layout layout = store.layout();
  const std::vector<Site>& tiles = store.tiles();
  const auto tile =
      static_cast<int>(std::lower_bound(tiles.begin(), tiles.end(), site) - tiles.begin());
  const bool isThere = tile < static_cast<int>(tiles.size()) && tiles[tile] == site;
  for (int index = store.firstRun(tile); isThere && index < store.firstRun(tile + 1); ++index) {
    const Run& run = store.runs()[index];
    for (int slot = run.first; slot < run.first + run.count; ++slot) {
      const Vector3 place = store.positionInTile(slot);
      if (const double height = heightOver(facet.plane, place);
          std::abs(height) < 0.75 && projectsOnto(facet, place, layout.dimension)) {
        feet.push_back({place - height * normalOf(facet.plane), 1});
      }
    }
  }
  if (feet.empty()) {
    const Vector3 centre = Vector3(1, 1, layout.dimension - 2) * layout.homeCentre();
    feet.push_back({footOn(facet, centre, layout.dimension), 1});
  }
}

}  // namespace

void WallImpulses::reset() {
  samples_.clear();
  for (int block = 0; block < grid_.blockCount(); ++block) {
    if (grid_.block(block, Touch) != nullptr && walls_.near(block).count > 0 &&
        grid_.dutyAt(block) == Duty::Counted) {
      samples_.push_back({Nodes::Zero(), Nodes::Zero(), Nodes::Zero(), block});
    }
  }
}

void WallImpulses::noteFreeMotion(const Vector3& fall, int threads) {
  parallelForEach<64>(static_cast<int>(samples_.size()), threads, [&](int i) {
    SumTask task = grid_.sumTask(samples_[i].block, Motion);
    task.block = samples_[i].free.data();
    Eigen::Vector3f::Map(task.addend) = fall.cast<float>();
    kernels_.sum(task);
  });
}

void WallImpulses::noteLosses(int threads) {
  parallelForEach<64>(static_cast<int>(samples_.size()), threads, [&](int i) {
    Samples& own = samples_[i];
    const Eigen::Map<Nodes> touch(grid_.block(own.block, Touch));
    const Eigen::Map<Nodes> motion(grid_.block(own.block, Motion));
    for (int node = 0; node < touch.cols(); ++node) {
      if (touch(3, node) > 0) {
        own.touch.col(node) += touch.col(node);
        own.lost.col(node) += own.free(3, node) * (own.free.col(node) - motion.col(node));
      }
    }
  });
}

void WallImpulses::addTo(WallTractions& tractions, const ParticleStore& store, int threads) {
  const Space& space = space_;
  std::vector<std::vector<WallTractions::Share>> shares(grid_.blockCount());
  parallelForEach<8>(grid_.blockCount(), threads, [&](int block) {
    const WallSpan near = walls_.near(block);
    const auto isLoaded = [](const WallFacet& facet) { return !Vector3(facet.impulse).isZero(0); };
    if (std::none_of(near.facets, near.facets + near.count, isLoaded)) {
      return;
    }
    const Vector3 corner =
        space.origin + space.cellSize * space.cornerOf(grid_.blocks()[block].key);
    const auto own = std::partition_point(samples_.begin(), samples_.end(),
                                          [&](const Samples& some) { return some.block < block; });
    std::vector<ReachedNode> nodes;
    for (int node = 0; own != samples_.end() && own->block == block && node < own->touch.cols();
         ++node) {
      if (const Eigen::Vector4d moment = own->touch.col(node).cast<double>(); moment[3] > 0) {
        const Vector3 place = space.placeOfNode(node);
        nodes.push_back({place, place - moment.hnormalized(),
                         own->lost.col(node).head<3>().cast<double>(), moment[3]});
      }
    }
    std::vector<Foot> feet;
    for (int i = 0; i < near.count; ++i) {
      if (!isLoaded(near[i])) {
        continue;
      }
      feet.clear();
      addFeetOfNodes(near[i], near, nodes, space, feet);
      if (feet.empty()) {
        addFeetOfParticles(near[i], store, grid_.blocks()[block], feet);
      }
      const double whole =
          std::accumulate(feet.begin(), feet.end(), 0.0,
                          [](double sum, const Foot& foot) { return sum + foot.weight; });
      for (const Foot& foot : feet) {
        if (foot.weight < 1e-50 * whole) {
          continue;
        }
        tractions.spread(
            walls_.wallOf(block, i), corner + space.cellSize * foot.place, normalOf(near[i].plane),
            foot.weight / whole * space.momentumUnit() * Vector3(near[i].impulse), shares[block]);
      }
    }
  });
  for (const std::vector<WallTractions::Share>& some : shares) {
    tractions.add(some);
  }
}

}  // namespace pm::mpm
