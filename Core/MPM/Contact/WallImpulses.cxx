// A facet knows only its impulse in all, which a node gives to the first facet that it faces. So
// one facet may have two rows of nodes and the next none, and the impulse is put back under its
// nodes.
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
  double mass;
  Vector3 takenAlong = Vector3::Zero();  // The normal of the first facet that it faces.
};

std::vector<ReachedNode> reachedNodesOf(const float* touch, const Space& space) {
  std::vector<ReachedNode> nodes;
  for (int node = 0; touch != nullptr && node < space.layout.blockNodes(); ++node) {
    if (const Eigen::Vector4d moment = Eigen::Vector4f(touch + 4L * node).cast<double>();
        moment[3] > 0) {
      const Vector3 place = space.placeOfNode(node);
      nodes.push_back({place, place - moment.hnormalized(), moment[3]});
    }
  }
  return nodes;
}

// By the rule of stopNodes.
void addFeetOfNodes(const WallFacet& facet, std::vector<ReachedNode>& nodes, const Space& space,
                    std::vector<Foot>& feet) {
  const int dimension = space.layout.dimension;
  const Vector3 normal = normalOf(facet.plane);
  for (ReachedNode& node : nodes) {
    const double from = heightOver(facet.plane, node.material);
    const double to = heightOver(facet.plane, node.place);
    if ((from < 0 ? -to : to) >= space.spline.width / 2.0 ||
        std::abs(node.takenAlong.dot(normal)) > 0.9) {
      continue;
    }
    const double share = from * to < 0 ? from / (from - to) : 1;
    if (projectsOnto(facet, node.material + share * (node.place - node.material), dimension) ||
        projectsOnto(facet, node.material, dimension)) {
      node.takenAlong = node.takenAlong.isZero(0) ? normal : node.takenAlong;
      feet.push_back({footOn(facet, node.place, dimension), node.mass});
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

void addWallImpulses(WallBins& walls, Grid& grid, const ParticleStore& store, const Space& space,
                     int threads, WallTractions& tractions) {
  std::vector<std::vector<WallTractions::Share>> shares(grid.blockCount());
  parallelForEach<8>(grid.blockCount(), threads, [&](int block) {
    const WallSpan near = walls.near(block);
    const auto isLoaded = [](const WallFacet& facet) { return !Vector3(facet.impulse).isZero(0); };
    if (std::none_of(near.facets, near.facets + near.count, isLoaded)) {
      return;
    }
    const Vector3 corner = space.origin + space.cellSize * space.cornerOf(grid.blocks()[block].key);
    std::vector<ReachedNode> nodes = reachedNodesOf(grid.block(block, Touch), space);
    std::vector<Foot> feet;
    for (int i = 0; i < near.count; ++i) {
      if (!isLoaded(near[i])) {
        continue;
      }
      feet.clear();
      addFeetOfNodes(near[i], nodes, space, feet);
      if (feet.empty()) {
        addFeetOfParticles(near[i], store, grid.blocks()[block], feet);
      }
      const double whole =
          std::accumulate(feet.begin(), feet.end(), 0.0,
                          [](double sum, const Foot& foot) { return sum + foot.weight; });
      for (const Foot& foot : feet) {
        tractions.spread(
            walls.wallOf(block, i), corner + space.cellSize * foot.place, normalOf(near[i].plane),
            foot.weight / whole * space.momentumUnit() * Vector3(near[i].impulse), shares[block]);
      }
    }
  });
  for (const std::vector<WallTractions::Share>& some : shares) {
    tractions.add(some);
  }
}

}  // namespace pm::mpm
