#include "Core/MPM/Grid/HeldLines.h"

#include <algorithm>
#include <map>
#include <set>

#include "Core/Stepping/Start.h"

namespace pm::mpm {
namespace {

HeldLine loneNode(const FixedNode& fixedNode) {
  HeldLine line{};
  Eigen::Vector3i::Map(line.first.at) = fixedNode.node;
  line.count = 1;
  line.most = 1;
  line.group = fixedNode.group;
  line.parts = fixedNode.parts;
  line.particle = fixedNode.particle;
  Vector3::Map(line.particleStart.at) = fixedNode.particleStart;
  return line;
}

// Finds the lines that cross a support's border.
class BorderLines {
 public:
  BorderLines(const std::vector<FixedNode>& fixedNodes, const Support& support,
              const SeededPoints& seededPoints)
      : support_(support), seededPoints_(seededPoints), space_(seededPoints.space) {
    for (const FixedNode& fixedNode : fixedNodes) {
      fixed_.emplace(fixedNode.key(), fixedNode.parts);
    }
  }

  // If the node is the last that is fixed along `step`, and the border faces mostly that way.
  std::optional<HeldLine> from(const FixedNode& last, const Eigen::Vector3i& step) const {
    const int body = seededPoints_.globalIds.bodyOf(last.particle);
    const std::optional<Solid>& solid = seededPoints_.seeds[body].solid;
    if (!solid || fixed_.count(keyOfNode(last.group, last.node + step)) != 0) {
      return std::nullopt;
    }
    const Vector3 outside = (last.node + step).cast<double>();
    const double distance = distanceAt(body, outside);
    const Vector3 gradient = gradientAt(body, outside);
    const double slope = gradient.dot(step.cast<double>());
    // The uneven weights keep the nodes along a border at 45° from choosing different axes.
    int axis = 0;
    gradient.cwiseAbs().cwiseProduct(Vector3(1, 1.06, 1.13)).maxCoeff(&axis);
    if (!(distance > 0 && slope > 0.5) || step[axis] == 0) {
      return std::nullopt;
    }
    // Whether the node's material goes on to this distance from the border.
    const auto reaches = [&](double wanted) {
      const Vector3& start = last.particleStart;
      const Vector3 end = start + (wanted - distance - gradient.dot(start - outside)) * gradient;
      return solid->contains(placeOf(end)) && !solid->separates(placeOf(start), placeOf(end));
    };
    if (!reaches(0.5)) {
      return std::nullopt;
    }

    HeldLine line = loneNode(last);
    Eigen::Vector3i::Map(line.step.at) = step;
    Vector3::Map(line.gradient.at) = gradient;
    line.distance = distance - slope;
    if (reaches(-0.25)) {
      // Held material behind the border must stay still, so the motion has a kink there. The
      // B-splines round it off, which is as soft as their deviation over √π more of free material.
      line.distance -= 1 / std::sqrt(M_PI * space_.spline.inverseInertia());
      line.most = 2 * slope;
    } else {
      line.least = -HUGE_VAL;
      line.most = space_.spline.width * slope / 2;
    }
    extend(line, slope);
    // A region of under a cell may have no node but this one.
    const bool isDeep = distanceAt(body, outside - (distance + 1) * gradient) < -0.75;
    return line.count > 1 || isDeep ? std::optional(line) : std::nullopt;
  }

 private:
  Vector3 placeOf(const Vector3& cells) const { return space_.origin + space_.cellSize * cells; }

  double distanceAt(int body, const Vector3& cells) const {
    double least = HUGE_VAL;
    for (const Target& target : support_.targets) {
      least = target.body == body ? std::min(least, target.region(placeOf(cells))) : least;
    }
    return least / space_.cellSize;
  }

  Vector3 gradientAt(int body, const Vector3& cells) const {
    constexpr double half = 0.05;
    Vector3 gradient = Vector3::Zero();
    for (int axis = 0; axis < space_.layout.dimension; ++axis) {
      const Vector3 way = half * Vector3::Unit(axis);
      gradient[axis] = (distanceAt(body, cells + way) - distanceAt(body, cells - way)) / (2 * half);
    }
    return gradient;
  }

  // From one node to all that it may come to hold, for it moves by whole cells.
  void extend(HeldLine& line, double slope) const {
    const bool isStill = support_.displacement.isZero(0) &&
                         std::all_of(support_.fixedAxes.begin(),
                                     support_.fixedAxes.begin() + space_.layout.dimension,
                                     [](bool is) { return is; });
    const double play = isStill ? 0 : Vector3::Map(line.gradient.at).lpNorm<1>() / 2;
    auto first = Eigen::Vector3i::Map(line.first.at);
    const Eigen::Vector3i step(line.step.at);
    const double deepest = std::max(line.least, -1.0 * space_.spline.width) - play;
    for (; line.distance - slope > deepest; line.distance -= slope, ++line.count) {
      const auto before = fixed_.find(keyOfNode(line.group, first - step));
      if (before == fixed_.end()) {
        break;
      }
      line.parts |= before->second;
      first -= step;
    }
    while (line.distance + line.count * slope < line.most + play) {
      ++line.count;
    }
  }

  const Support& support_;
  const SeededPoints& seededPoints_;
  const Space& space_;
  std::map<NodeKey, PartSet> fixed_;
};

void moveWithParticle(HeldLine& line, const Start& start, double cellSize) {
  const Vector3 moved = start.valuesOf("Displacement", line.particle, 1) / cellSize;
  const Vector3 shift = moved.array().round();
  const Vector3 normal(line.gradient.at);
  auto first = Eigen::Vector3i::Map(line.first.at);
  // The material between the border and the particle has stretched as well.
  const Eigen::VectorXd strain = start.valuesOf("Strain", line.particle, 1);
  const Vector3 shears(normal.x() * normal.y(), normal.y() * normal.z(), normal.x() * normal.z());
  const double stretch =
      strain.head<3>().dot(normal.cwiseAbs2()) + 2 * strain.tail<3>().dot(shears);
  const double depth =
      line.distance + normal.dot(Vector3(line.particleStart.at) - first.cast<double>());
  first += shift.cast<int>();
  line.distance += normal.dot(shift - moved) + stretch * depth;
  Vector3::Map(line.particleStart.at) += moved;
}

}  // namespace

std::vector<HeldLine> heldLinesOf(const std::vector<FixedNode>& fixedNodes, const Support& support,
                                  const Model& model, const SeededPoints& seededPoints) {
  const BorderLines border(fixedNodes, support, seededPoints);
  std::vector<HeldLine> candidates;
  for (const FixedNode& fixedNode : fixedNodes) {
    for (int axis = 0; axis < model.dimension; ++axis) {
      for (const int sign : {-1, 1}) {
        if (const auto line = border.from(fixedNode, sign * Eigen::Vector3i::Unit(axis))) {
          candidates.push_back(*line);
        }
      }
    }
  }
  // Those on a face come first, and the nodes that are left hold alone.
  std::stable_partition(candidates.begin(), candidates.end(),
                        [](const HeldLine& line) { return line.least < 0; });
  std::transform(fixedNodes.begin(), fixedNodes.end(), std::back_inserter(candidates), loneNode);

  std::vector<HeldLine> lines;
  std::set<NodeKey> taken;
  for (HeldLine& line : candidates) {
    std::vector<NodeKey> keys(line.count);
    for (int i = 0; i < line.count; ++i) {
      keys[i] =
          keyOfNode(line.group, Eigen::Vector3i(line.first.at) + i * Eigen::Vector3i(line.step.at));
    }
    if (std::none_of(keys.begin(), keys.end(), [&](auto& key) { return taken.count(key) != 0; })) {
      taken.insert(keys.begin(), keys.end());
      // Beside a slanted border a row may have one node only, on its free side.
      if (line.count == 1 && line.distance > 0) {
        continue;
      }
      if (model.start) {
        moveWithParticle(line, *model.start, seededPoints.space.cellSize);
      }
      lines.push_back(line);
    }
  }
  return lines;
}

}  // namespace pm::mpm
