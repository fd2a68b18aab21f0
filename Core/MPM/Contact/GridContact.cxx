#include "Core/MPM/Contact/GridContact.h"

#include <cmath>

#include "Core/MPM/Grid/JoinedNodes.h"

namespace pm::mpm {
namespace {

// The distance between the centres that a node sees of two half spaces that just touch, by the
// share of either in its volume. It follows the B-spline's moments at two particles along a cell.
double touchingDistance(Spline spline, double share) {
  return (1.72 - 0.31 * std::log(4 * share * (1 - share))) / std::sqrt(spline.inverseInertia());
}

float massShare(const Eigen::Vector4f& own, const Eigen::Vector4f& other) {
  return own[3] / (own[3] + other[3]);
}

}  // namespace

GridContact::GridContact(Grid& grid, Grid::Place place, const Space& space, const WallBins& walls,
                         const std::vector<Surface>& surfaces)
    : grid_(grid), space_(space), walls_(walls), surfaces_(surfaces) {
  for (int first = place.first; first < place.end; ++first) {
    for (int second = first + 1; second < place.end; ++second) {
      // Two true surfaces meet without the grid.
      if (surfaces[first].shape == nullptr || surfaces[second].shape == nullptr) {
        survey(first, second);
      }
    }
  }
}

Vector3 GridContact::directionBy(int guide, const Interface& interface, int node) const {
  const Quad a = at(interface.blocks[0], Shape, node);
  const Quad b = at(interface.blocks[1], Shape, node);
  if (guide == between) {
    return a[3] * massShare(b, a) * (centreFrom(b) - centreFrom(a));
  }
  return guide == 0 ? Vector3(a.head<3>().cast<double>()) : Vector3(-b.head<3>().cast<double>());
}

void GridContact::survey(int first, int second) {
  Interface interface {
    { first, second }
  };
  for (int node = 0; node < space_.layout.blockNodes(); ++node) {
    if (!meetAt(node, interface.blocks, grid_, space_, walls_)) {
      continue;
    }
    interface.nodes[node] = true;
    if (grid_.block(first, Pressure) != nullptr) {
      at(first, Pressure, node)[2] += at(second, Shape, node)[3];
    }
    const double weight = std::min(at(first, Shape, node)[3], at(second, Shape, node)[3]);
    for (const int guide : {0, 1, between}) {
      const Vector3 way = weight * directionBy(guide, interface, node);
      interface.slopes.col(guide) += (Eigen::Vector4d() << way, way.norm()).finished();
    }
  }
  if (interface.nodes.any()) {
    interfaces_.push_back(interface);
  }
}

GridContact::Around GridContact::interfacesAround(const Interface& own,
                                                  const Everywhere& all) const {
  const auto fieldsOf = [&](const Interface& interface) {
    const Site& first = grid_.blocks()[interface.blocks[0]];
    const Site& second = grid_.blocks()[interface.blocks[1]];
    return std::array{first.field, first.label, second.field, second.label};
  };
  Around around{};
  const bool isFlat = space_.layout.dimension == 2;
  for (int i = isFlat ? 9 : 0; i < (isFlat ? 18 : 27); ++i) {
    const Eigen::Vector3i step(i % 3 - 1, i / 3 % 3 - 1, i / 9 - 1);
    const int place = grid_.numberOfPlace(grid_.blocks()[own.blocks[0]].key + keyStep(step));
    if (place < 0 || !all[place]) {
      continue;
    }
    for (const Interface& other : all[place]->interfaces_) {
      around[i] = fieldsOf(other) == fieldsOf(own) ? &other : around[i];
    }
  }
  return around;
}

// The nodes across an interface must take hold together, or it would creep and lose energy while
// one bears all. So the one that sees most of both sides decides for those before and behind it.
bool GridContact::touchesAt(const Around& around, int node, const Vector3& normal) const {
  int axis = 0;
  normal.cwiseAbs().maxCoeff(&axis);
  const int edge = space_.layout.blockEdge();
  const int stride = Eigen::Vector3i(1, edge, edge * edge)[axis];
  const int along = node / stride % edge;
  float bestFill = 0;
  bool touches = false;
  for (const int offset : {0, -1, 1}) {
    const int blocks = (along + offset + edge) / edge - 1;
    const Interface* interface =
        around[static_cast<int>(around.size()) / 2 + blocks * Eigen::Vector3i(1, 3, 9)[axis]];
    const int other = node + (offset - blocks * edge) * stride;
    if (interface == nullptr || !interface->nodes[other]) {
      continue;
    }
    const Quad a = at(interface->blocks[0], Shape, other);
    const Quad b = at(interface->blocks[1], Shape, other);
    const double distance = normal.dot(centreFrom(b) - centreFrom(a));
    if (std::min(a[3], b[3]) > bestFill && (offset == 0 || distance > 0)) {
      bestFill = std::min(a[3], b[3]);
      // Where one has the node all but alone, the other is at the end of its reach.
      touches =
          distance < std::min(touchingDistance(space_.spline, double{b[3]} / (double{a[3]} + b[3])),
                              space_.spline.width / 2.0);
    }
  }
  return touches;
}

std::vector<NodeContact> GridContact::contactsAt(const Interface& interface, const Around& around,
                                                 double step) const {
  const auto [first, second] = interface.blocks;
  // A block at the rim of an interface holds too little of it to tell a corner from a face.
  constexpr double neighboursShare = 0.1;
  Slopes slopes = interface.slopes;
  for (const Interface* other : around) {
    if (other != nullptr) {
      slopes += neighboursShare * other->slopes;
    }
  }
  // A corner has no one normal, so the flatter surface gives it. Where both end together, as at the
  // mouth of a crack, the way between them is the evenest. A rigid body knows its faces, and leaves
  // only its edges to the other.
  const auto meanOf = [&](int side) -> Vector3 {
    return slopes.col(side).head<3>() / (slopes(3, side) + 1e-30);
  };
  const int rigid = surfaces_[first].shape != nullptr    ? 0
                    : surfaces_[second].shape != nullptr ? 1
                                                         : -1;
  int flat = rigid >= 0 ? 1 - rigid : meanOf(0).norm() >= meanOf(1).norm() ? 0 : 1;
  flat = rigid < 0 && meanOf(between).norm() > meanOf(flat).norm() ? between : flat;
  // A node's own direction is noisy, so the flatter the surface, the more the mean counts.
  const Vector3 trend = meanOf(flat) * 0.01 / (1.01 - meanOf(flat).norm());

  const bool flows = surfaces_[first].flows || surfaces_[second].flows;

  std::vector<NodeContact> nodeContacts;
  for (int node = 0; node < space_.layout.blockNodes(); ++node) {
    if (!interface.nodes[node]) {
      continue;
    }
    const Quad a = at(first, Shape, node);
    const Quad b = at(second, Shape, node);
    const Vector3 apart = centreFrom(b) - centreFrom(a);
    Vector3 normal = (directionBy(flat, interface, node) + trend).normalized();
    if (const auto face = rigid < 0
                              ? std::nullopt
                              : trueNormal(interface.blocks[rigid], interface.blocks[flat], node)) {
      normal = face->dot(apart + 0.1 * (meanOf(0) + meanOf(1))) < 0 ? -*face : *face;
    }
    const double share = double{b[3]} / (double{a[3]} + b[3]);
    // What flows has no face to keep, and would seep into nodes that took hold late.
    if (!normal.isZero(0) && (flows ? normal.dot(apart) < touchingDistance(space_.spline, share)
                                    : touchesAt(around, node, normal))) {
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
            {{{nodeContact.blocks[0] * nodes + nodeContact.node, 1},
              {nodeContact.blocks[1] * nodes + nodeContact.node, 1}},
             nodeContact.normal.cast<float>()},
            stopped == 1, space_.layout.dimension);
  }
}

void GridContact::resolve(const Everywhere& all, double step, std::vector<NodeContact>& withRigid,
                          std::vector<Tie>* ties) const {
  for (const Interface& interface : interfaces_) {
    for (const NodeContact& nodeContact :
         contactsAt(interface, interfacesAround(interface, all), step)) {
      if (surfaces_[nodeContact.blocks[0]].rigidBody >= 0 ||
          surfaces_[nodeContact.blocks[1]].rigidBody >= 0) {
        withRigid.push_back(nodeContact);
      } else {
        collide(nodeContact, ties);
      }
    }
  }
}

}  // namespace pm::mpm
