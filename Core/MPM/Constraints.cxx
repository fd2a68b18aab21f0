#include "Core/MPM/Constraints.h"

#include <algorithm>

#include "Core/MPM/FollowerPressure.h"
#include "Core/MPM/Grid/Footprint.h"
#include "Core/MPM/Grid/HeldLines.h"
#include "Core/Model/Error.h"

namespace pm::mpm {
namespace {

// In masses of the heaviest particle.
constexpr float ballast = 1e4F;

}  // namespace

Constraints::Constraints(const Model& model, const Selector& selector,
                         const SeededPoints& seededPoints)
    : space_(seededPoints.space), ranks_(seededPoints.globalIds.ranks()) {
  for (const Support& support : model.supports) {
    about(text("Support ", lines_.size()), [&] {
      lines_.push_back(heldLinesOf(fixedNodesOf(selector.select(support.targets), seededPoints),
                                   support, model, seededPoints));
    });
    for (const HeldLine& line : lines_.back()) {
      seededParts_.push_back(line.parts);
    }
  }
  for (const Load& load : model.loads) {
    std::vector<ParticleForce> own;
    for (const ParticleForce& share : about(text("Load ", forces_.size()), [&] {
           return load.actsOnSurface() ? selector.forcesOf(load) : std::vector<ParticleForce>();
         })) {
      if (seededPoints.globalIds.owns(share.particle)) {
        peakAcceleration_ =
            std::max(peakAcceleration_, load.schedule.peak() * share.force.norm() /
                                            seededPoints.particles.masses[share.particle]);
        own.push_back({seededPoints.globalIds.idOf(share.particle), share.force,
                       share.lever / space_.cellSize});
      }
    }
    std::vector<ParticleForce>& all = forces_.emplace_back(ranks_.gather(std::move(own)));
    std::sort(all.begin(), all.end(), [](auto& a, auto& b) { return a.particle < b.particle; });
  }
  peakAcceleration_ = ranks_.largest(peakAcceleration_);
  pressed_ = pressedFacesOf(model, selector, seededPoints);
}

Eigen::Array<bool, 3, 1> Constraints::fixedAxesOf(const Support& support) const {
  return {support.fixedAxes[0], support.fixedAxes[1],
          support.fixedAxes[2] || space_.layout.dimension == 2};
}

std::vector<int> Constraints::watchedIds(const Model& model) const {
  std::vector<int> ids = followedIds(model);
  for (const PressedParticle& pressed : pressed_.particles) {
    ids.push_back(pressed.particle);
  }
  for (const std::vector<ParticleForce>& shares : forces_) {
    for (const ParticleForce& share : shares) {
      ids.push_back(share.particle);
    }
  }
  return ids;
}

std::vector<int> Constraints::followedIds(const Model& model) const {
  std::vector<int> ids;
  for (std::size_t support = 0; support < lines_.size(); ++support) {
    for (std::size_t i = 0;
         i < lines_[support].size() && !fixedAxesOf(model.supports[support]).all(); ++i) {
      ids.push_back(lines_[support][i].particle);
    }
  }
  return ids;
}

std::vector<int> Constraints::heldIds() const {
  std::vector<int> ids;
  for (const std::vector<HeldLine>& lines : lines_) {
    for (const HeldLine& line : lines) {
      ids.push_back(line.particle);
    }
  }
  return ids;
}

void Constraints::followParts(const std::function<PartSet(int, PartSet)>& partsNow) {
  auto seeded = seededParts_.begin();
  for (std::vector<HeldLine>& lines : lines_) {
    for (HeldLine& line : lines) {
      line.parts = partsNow(line.particle, *seeded++);
    }
  }
}

template <class Item>
Points Constraints::displacementsOf(const std::vector<Item>& items,
                                    const ParticleStore& store) const {
  Points displacements(items.size());
  std::transform(items.begin(), items.end(), displacements.begin(), [&](const Item& item) {
    const int slot = store.slotOf(item.particle);
    return slot < 0 ? Vector3::Zero().eval()
                    : store.displacementAt(slot, Vector3(item.particleStart.at));
  });
  return ranks_.sums(std::move(displacements));
}

void Constraints::give(int id, const Vector3& impulse, const Vector3& lever,
                       const ParticleStore& store, Grid& grid) const {
  const int slot = store.slotOf(id);
  if (slot < 0) {
    return;
  }
  const int edge = space_.layout.tileEdge();
  const Eigen::Vector3i strides = 4 * Eigen::Vector3i(1, edge, edge * edge);
  const double lead = space_.spline.lead();
  float* tile = grid.tile(store.tileOfSlot(slot), Motion);
  const Vector3 position = store.positionInTile(slot).cwiseMax(lead).cwiseMin(edge - 1.001 - lead);
  Footprint(space_.spline, space_.layout.dimension, position)
      .forEach([&](const Eigen::Vector3i& node, double weight) {
        weight *= 1 + space_.spline.inverseInertia() * lever.dot(node.cast<double>() - position);
        Eigen::Vector3f::Map(tile + strides.dot(node)) += (weight * impulse).cast<float>();
      });
}

void Constraints::push(const Model& model, const ParticleStore& store, double time, double step,
                       Grid& grid) const {
  std::vector<double> scales(forces_.size());
  for (std::size_t load = 0; load < forces_.size(); ++load) {
    scales[load] = model.loads[load].schedule.factor(time) * step / space_.momentumUnit();
    for (const ParticleForce& share : forces_[load]) {
      give(share.particle, scales[load] * share.force, share.lever, store, grid);
    }
  }
  if (!pressed_.faces.empty()) {
    const Points gains = pressureGains(pressed_, displacementsOf(pressed_.particles, store), scales,
                                       space_.layout.dimension);
    for (std::size_t i = 0; i < gains.size(); ++i) {
      give(pressed_.particles[i].particle, gains[i], Vector3::Zero(), store, grid);
    }
  }
  // A wall would be charged with the force that drives them.
  for (const DrivenPiece& driven : driven_) {
    for (int tile = 0; tile < static_cast<int>(store.tiles().size()); ++tile) {
      if (pieceOf(store.tiles()[tile].field) == driven.piece && grid.tile(tile, Touch) != nullptr) {
        std::fill_n(grid.tile(tile, Touch), space_.layout.tileFloats(), 0.0F);
      }
    }
  }
}

struct Constraints::HeldNode {
  std::size_t line;
  int number;  // Counts on through the blocks.
  float* motion;
  double distance;
  Grid::Place place;
};

template <class Visit>
void Constraints::forLineNodes(std::size_t support, const Model& model, const ParticleStore& store,
                               double time, const Visit& visit) const {
  const Eigen::Array<bool, 3, 1> fixed = fixedAxesOf(model.supports[support]);
  const Vector3 shift = model.supports[support].displacementAt(time) / space_.cellSize;
  const Points free = fixed.all() ? Points() : displacementsOf(lines_[support], store);
  for (std::size_t index = 0; index < lines_[support].size(); ++index) {
    const Vector3 moved = fixed.all() ? shift : fixed.select(shift, free[index]);
    lines_[support][index].forNodes({{moved.x(), moved.y(), moved.z()}},
                                    [&](const Vec<int, 3>& node, double distance) {
                                      visit(index, Eigen::Vector3i(node.at), distance);
                                    });
  }
}

std::vector<Eigen::Vector3i> Constraints::heldNodes(const Model& model, const ParticleStore& store,
                                                    double time) const {
  std::vector<Eigen::Vector3i> nodes;
  for (std::size_t support = 0; support < lines_.size(); ++support) {
    forLineNodes(support, model, store, time,
                 [&](std::size_t /*line*/, const Eigen::Vector3i& node, double /*distance*/) {
                   nodes.push_back(node);
                 });
  }
  return nodes;
}

// Those with mass that this rank uses, line by line.
std::vector<Constraints::HeldNode> Constraints::nodesHeldBy(std::size_t support,
                                                            const Step& step) const {
  std::vector<HeldNode> nodes;
  nodes.reserve(lines_[support].size());
  const auto add = [&](std::size_t index, const Eigen::Vector3i& node, double distance) {
    const HeldLine& line = lines_[support][index];
    const auto [place, number] = step.grid.find(node);
    for (int block = place.first; block < place.end && place.duty >= Duty::Used; ++block) {
      float* motion = step.grid.block(block, Motion) + 4L * number;
      if (step.groups[block] != line.group || !(motion[3] > 0)) {
        continue;
      }
      const int part = partOf(step.grid.blocks()[block].label);
      const std::optional<JoinedNodes>& joined = step.joinedNodes[step.grid.placeOf(block)];
      if (part == commonPart || (line.parts & setOfPart(part)) != 0 ||
          (joined && (joined->partsAt(block, number) & line.parts) != 0)) {
        nodes.push_back(
            {index, block * space_.layout.blockNodes() + number, motion, distance, place});
      }
    }
  };
  forLineNodes(support, step.model, step.store, step.time, add);
  return nodes;
}

double Constraints::hold(const Step& step, std::vector<Vector3>& impulses,
                         std::vector<Tie>* ties) const {
  double fastest = 0;
  for (std::size_t index = 0; index < lines_.size(); ++index) {
    const Support& support = step.model.supports[index];
    const Eigen::Array<bool, 3, 1> fixed = fixedAxesOf(support);
    const Vector3 velocity = (support.displacementAt(step.time + step.size) / space_.cellSize -
                              support.displacementAt(step.time) / space_.cellSize) /
                             step.size;
    fastest = std::max(fastest, velocity.cwiseAbs().maxCoeff());
    const std::vector<HeldNode> nodes = nodesHeldBy(index, step);
    const auto velocityOf = [](const HeldNode& node) -> Vector3 {
      return Eigen::Vector3f(node.motion).cast<double>();
    };

    // Each line takes the slope that is nearest to its nodes' velocities, by their masses.
    const auto isSloped = [](const HeldLine& line) { return line.count > 1; };
    Eigen::Matrix4Xd moments = Eigen::Matrix4Xd::Zero(
        4, std::partition_point(lines_[index].begin(), lines_[index].end(), isSloped) -
               lines_[index].begin());
    for (const HeldNode& node : nodes) {
      if (node.distance != 0 && node.place.duty == Duty::Counted) {
        moments.col(static_cast<Eigen::Index>(node.line)) +=
            node.motion[3] * node.distance *
            (Eigen::Vector4d() << velocityOf(node) - velocity, node.distance).finished();
      }
    }
    if (moments.size() > 0) {
      ranks_.add(moments.data(), moments.size());
    }

    for (const HeldNode& node : nodes) {
      Vector3 wanted = velocity;
      if (node.distance != 0) {
        wanted += node.distance * moments.col(static_cast<Eigen::Index>(node.line)).hnormalized();
      }
      for (int axis = 0; axis < space_.layout.dimension; ++axis) {
        if (fixed[axis]) {
          impulses[index][axis] += (node.place.duty == Duty::Counted ? node.motion[3] : 0) *
                                   (node.motion[axis] - wanted[axis]);
          node.motion[axis] = static_cast<float>(wanted[axis]);
        }
      }
      if (step.beforeContact && node.distance == 0 && fixed.all() && node.place.isShared()) {
        node.motion[3] = std::max(node.motion[3], ballast);
      }
    }
    if (ties != nullptr) {
      tie(nodes, fixed, impulses[index], *ties);
    }
  }
  for (const DrivenPiece& driven : driven_) {
    holdDriven(driven, step);
    fastest = std::max(fastest, driven.velocity.cwiseAbs().maxCoeff());
  }
  return fastest;
}

void Constraints::holdDriven(const DrivenPiece& driven, const Step& step) const {
  for (int block = 0; block < step.grid.blockCount(); ++block) {
    if (pieceOf(step.grid.blocks()[block].field) == driven.piece) {
      Eigen::Map<Eigen::Array<float, 4, Layout{3}.blockNodes()>> nodes(
          step.grid.block(block, Motion));
      nodes.topRows<3>().colwise() = driven.velocity.cast<float>().array();
      const float* shape = step.beforeContact ? step.grid.block(block, Shape) : nullptr;
      for (int node = 0; shape != nullptr && node < nodes.cols(); ++node, shape += 4) {
        // Its rear is replenished, and so stands still for what lies behind it.
        if (Eigen::Vector3f(shape).cast<double>().dot(driven.velocity.normalized()) <
            -0.1 * shape[3]) {
          nodes.col(node).head<3>().setZero();
        }
        nodes(3, node) *= ballast;
      }
    }
  }
}

void Constraints::tie(const std::vector<HeldNode>& nodes, const Eigen::Array<bool, 3, 1>& fixed,
                      Vector3& impulse, std::vector<Tie>& ties) const {
  for (auto node = nodes.begin(); node != nodes.end();) {
    Tie tie{{}, Eigen::Vector3f::Zero(), impulse.data()};
    for (const std::size_t line = node->line; node != nodes.end() && node->line == line; ++node) {
      tie.nodes.push_back({node->number, static_cast<float>(node->distance)});
    }
    for (int axis = 0; axis < space_.layout.dimension; ++axis) {
      if (fixed[axis]) {
        ties.emplace_back(tie).direction = Eigen::Vector3f::Unit(axis);
      }
    }
  }
}

}  // namespace pm::mpm
