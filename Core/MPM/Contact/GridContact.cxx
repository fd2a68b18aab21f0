#include "Core/MPM/Contact/GridContact.h"

#include <cmath>

namespace pm::mpm {
namespace {

// Less of a cell than this, filled, is rounding.
constexpr float leastFill = 1e-7F;

// From a node to the centre of the material that it sees.
Vector3 centreFrom(const Eigen::Vector4f& shape) {
  return -(shape.head<3>() / shape[3]).cast<double>();
}

// The distance between those centres for two half spaces that just touch, by the share of either
// in the node's volume. It follows the B-spline's moments at two particles along a cell.
double touchingDistance(Spline spline, double share) {
  return (1.72 - 0.31 * std::log(4 * share * (1 - share))) / std::sqrt(spline.inverseInertia());
}

float massShare(const Eigen::Vector4f& own, const Eigen::Vector4f& other) {
  return own[3] / (own[3] + other[3]);
}

void equalise(Eigen::Map<Eigen::Vector4f> a, Eigen::Map<Eigen::Vector4f> b) {
  if (a[3] + b[3] > 0) {
    b.head<3>() = a.head<3>() = massShare(a, b) * a.head<3>() + massShare(b, a) * b.head<3>();
  }
}

}  // namespace

GridContact::GridContact(Grid& grid, Grid::Place place, const Space& space, const WallBins& walls,
                         const std::vector<Surface>& surfaces)
    : grid_(grid), space_(space), walls_(walls), surfaces_(surfaces) {
  const auto piece = [&](int block) { return pieceOf(grid.blocks()[block].field); };
  for (int block = place.first; block + 1 < place.end; ++block) {
    if (piece(block) == piece(block + 1)) {
      join(block, block + 1);
    }
  }
  for (int first = place.first; first < place.end; ++first) {
    for (int second = first + 1; second < place.end; ++second) {
      // Two true surfaces meet without the grid.
      if (piece(first) != piece(second) &&
          (surfaces[first].shape == nullptr || surfaces[second].shape == nullptr)) {
        survey(first, second);
      }
    }
  }
}

bool GridContact::areNear(int first, int second, int node) const {
  const Quad a = at(first, Shape, node);
  const Quad b = at(second, Shape, node);
  if (!(a[3] > leastFill && b[3] > leastFill)) {
    return false;
  }
  const Vector3 place = space_.placeOfNode(node);
  return !walls_.parts(first, place + centreFrom(a), place + centreFrom(b));
}

void GridContact::join(int first, int second) {
  for (int node = 0; node < space_.layout.blockNodes(); ++node) {
    if (!areNear(first, second, node)) {
      continue;
    }
    joins_.push_back({first, second, node});
    for (const Layer layer : {Motion, Before, Pressure, Shape, Touch, Bearing}) {
      if (grid_.block(first, layer) == nullptr || grid_.block(second, layer) == nullptr) {
        continue;
      }
      Quad a = at(first, layer, node);
      Quad b = at(second, layer, node);
      if (holdsMeans(layer)) {
        equalise(a, b);
      } else if (layer == Bearing) {
        const float share = massShare(at(first, Motion, node), at(second, Motion, node));
        const Eigen::Vector4f both = a + b;
        a = share * both;
        b = both - a;
      } else {
        b = a += b;
      }
    }
  }
}

void GridContact::survey(int first, int second) {
  Interface interface {
    { first, second }
  };
  for (int node = 0; node < space_.layout.blockNodes(); ++node) {
    if (!areNear(first, second, node)) {
      continue;
    }
    interface.nodes[node] = true;
    if (grid_.block(first, Pressure) != nullptr) {
      at(first, Pressure, node)[2] += at(second, Shape, node)[3];
    }
    const double weight = std::min(at(first, Shape, node)[3], at(second, Shape, node)[3]);
    for (const int side : {0, 1}) {
      const Vector3 way = weight * outward(interface.blocks[side], node);
      interface.slopes.col(side) += (Eigen::Vector4d() << way, way.norm()).finished();
    }
  }
  if (interface.nodes.any()) {
    interfaces_.push_back(interface);
  }
}

// A block at the rim of an interface holds too little of it to tell a corner from a face.
GridContact::Slopes GridContact::slopesAround(const Interface& own, const Everywhere& all) const {
  constexpr double neighboursShare = 0.1;
  const auto fieldsOf = [&](const Interface& interface) {
    return std::pair(grid_.blocks()[interface.blocks[0]].field,
                     grid_.blocks()[interface.blocks[1]].field);
  };
  Slopes slopes = own.slopes;
  const bool isFlat = space_.layout.dimension == 2;
  for (int i = 0; i < (isFlat ? 9 : 27); ++i) {
    const Eigen::Vector3i step(i % 3 - 1, i / 3 % 3 - 1, isFlat ? 0 : i / 9 - 1);
    const int place = grid_.numberOfPlace(grid_.blocks()[own.blocks[0]].key + keyStep(step));
    if (place < 0 || !all[place]) {
      continue;
    }
    for (const Interface& other : all[place]->interfaces_) {
      if (fieldsOf(other) == fieldsOf(own)) {
        slopes += neighboursShare * other.slopes;
      }
    }
  }
  return slopes;
}

std::vector<NodeContact> GridContact::contactsAt(const Interface& interface, const Slopes& slopes,
                                                 double step) const {
  const auto [first, second] = interface.blocks;
  // A corner has no one normal, so the flatter surface gives it. A rigid body knows its faces, and
  // leaves only its edges to the other.
  const auto meanOf = [&](int side) -> Vector3 {
    return slopes.col(side).head<3>() / (slopes(3, side) + 1e-30);
  };
  const int rigid = surfaces_[first].shape != nullptr    ? 0
                    : surfaces_[second].shape != nullptr ? 1
                                                         : -1;
  const int flat = rigid >= 0 ? 1 - rigid : meanOf(0).norm() >= meanOf(1).norm() ? 0 : 1;
  // A node's own direction is noisy, so the flatter the surface, the more the mean counts.
  const Vector3 trend = meanOf(flat) * 0.01 / (1.01 - meanOf(flat).norm());

  std::vector<NodeContact> nodeContacts;
  for (int node = 0; node < space_.layout.blockNodes(); ++node) {
    if (!interface.nodes[node]) {
      continue;
    }
    const Quad a = at(first, Shape, node);
    const Quad b = at(second, Shape, node);
    const Vector3 apart = centreFrom(b) - centreFrom(a);
    Vector3 normal = (1 - 2 * flat) * (outward(interface.blocks[flat], node) + trend).normalized();
    if (const auto face = rigid < 0
                              ? std::nullopt
                              : trueNormal(interface.blocks[rigid], interface.blocks[flat], node)) {
      normal = face->dot(apart + 0.1 * (meanOf(0) - meanOf(1))) < 0 ? -*face : *face;
    }
    const double share = double{b[3]} / (double{a[3]} + b[3]);
    if (normal.dot(apart) < touchingDistance(space_.spline, share) && !normal.isZero(0)) {
      nodeContacts.push_back({interface.blocks, node, normal, centreFrom(a) + (1 - share) * apart,
                              std::min(surfaces_[first].friction, surfaces_[second].friction), 0});
      addViscosity(nodeContacts.back(), step);
    }
  }
  return nodeContacts;
}

// Of the face that the other's material lies over, in either sense.
std::optional<Vector3> GridContact::trueNormal(int rigid, int other, int node) const {
  const Vector3 material = space_.cornerOf(grid_.blocks()[other].key) + space_.placeOfNode(node) +
                           centreFrom(at(other, Shape, node));
  const auto nearest = surfaces_[rigid].shape->nearestTo(material, space_.spline.width);
  return nearest && nearest->isOverFace ? std::optional(nearest->way.normalized()) : std::nullopt;
}

// A liquid has no Coulomb friction. It slips only within an eighth of a cell.
void GridContact::addViscosity(NodeContact& nodeContact, double step) const {
  const int block = nodeContact.blocks[0];
  if (grid_.block(block, Pressure) != nullptr) {
    const Quad liquid = at(block, Pressure, nodeContact.node);
    const double share = std::min(liquid[3] / at(block, Shape, nodeContact.node)[3], 1.0F);
    nodeContact.friction *= share > 0.9 ? 0 : 1 - share;
    nodeContact.drag = std::min(16 * share * liquid[1] * step, 1.0);
  }
}

void GridContact::collide(const NodeContact& nodeContact, std::vector<Tie>* ties) const {
  Quad a = at(nodeContact.blocks[0], Motion, nodeContact.node);
  Quad b = at(nodeContact.blocks[1], Motion, nodeContact.node);
  const Vector3 relative = (b - a).head<3>().cast<double>();
  const double approach = -relative.dot(nodeContact.normal);
  const Vector3 sliding = relative + approach * nodeContact.normal;
  const double stopped = std::min(
      nodeContact.drag + nodeContact.friction * std::max(approach, 0.0) / (sliding.norm() + 1e-300),
      1.0);
  const Eigen::Vector3f change =
      (std::max(approach, 0.0) * nodeContact.normal - stopped * sliding).cast<float>();
  const float share = massShare(a, b);
  b.head<3>() += share * change;
  a.head<3>() -= (1 - share) * change;
  if (ties != nullptr && approach > 0) {
    const int nodes = space_.layout.blockNodes();
    addTies(*ties,
            {nodeContact.blocks[0] * nodes + nodeContact.node,
             nodeContact.blocks[1] * nodes + nodeContact.node, nodeContact.normal.cast<float>(),
             nullptr},
            stopped == 1, space_.layout.dimension);
  }
}

void GridContact::resolve(const Everywhere& all, double step, std::vector<NodeContact>& withRigid,
                          std::vector<Tie>* ties) const {
  for (const Interface& interface : interfaces_) {
    for (const NodeContact& nodeContact :
         contactsAt(interface, slopesAround(interface, all), step)) {
      if (surfaces_[nodeContact.blocks[0]].rigidBody >= 0 ||
          surfaces_[nodeContact.blocks[1]].rigidBody >= 0) {
        withRigid.push_back(nodeContact);
      } else {
        collide(nodeContact, ties);
      }
    }
  }
  const int nodes = space_.layout.blockNodes();
  for (const auto& [first, second, node] : joins_) {
    equalise(at(first, Motion, node), at(second, Motion, node));
    if (ties != nullptr) {
      addTies(*ties,
              {first * nodes + node, second * nodes + node, Eigen::Vector3f::Zero(), nullptr}, true,
              space_.layout.dimension);
    }
  }
}

}  // namespace pm::mpm
