#include "Core/MPM/Contact/RigidBodies.h"

#include <algorithm>

#include "Core/Model/Error.h"
#include "Core/Platform/Threads.h"

namespace pm::mpm {
namespace {

// In cells: how near to a wall a particle may come, the gap at which a sticky one holds, and the
// overlap of two bodies that is let be.
constexpr double skin = 0.02;

struct BlockLoad {
  Site site;
  int body;
  Twist load;
};

// In the same order on any ranks. A double's last bit can turn a float's, and that spreads.
std::vector<Twist> sumByBody(std::vector<BlockLoad> parts, std::size_t bodyCount) {
  std::sort(parts.begin(), parts.end(), [](auto& a, auto& b) { return a.site < b.site; });
  std::vector<Twist> loads(bodyCount, Twist::Zero());
  for (const BlockLoad& part : parts) {
    loads[part.body] += part.load;
  }
  return loads;
}

struct BallTouch {
  std::size_t foot;
  Vector3 normal;  // Towards the centre.
  double gap;
};

// Where a surface comes nearest to a ball, given the nearest place on each of its facets. There is
// no answer for a ball that lies in it, as a coarse one does that was set down on a facet: its own
// facets must serve.
std::optional<std::vector<BallTouch>> touchesOf(const Ball& ball, const Points& feet,
                                                double range) {
  std::vector<BallTouch> near;
  for (std::size_t foot = 0; foot < feet.size(); ++foot) {
    const Vector3 way = ball.centre - feet[foot];
    if (way.norm() < ball.radius - 2 * skin) {
      return std::nullopt;
    }
    if (way.norm() < ball.radius + range) {
      near.push_back({foot, way.normalized(), way.norm() - ball.radius});
    }
  }
  std::stable_sort(near.begin(), near.end(), [](auto& a, auto& b) { return a.gap < b.gap; });
  std::vector<BallTouch> touches;
  for (const BallTouch& touch : near) {
    const auto hides = [&](const BallTouch& nearer) {
      return nearer.normal.dot(feet[touch.foot] - feet[nearer.foot]) < facetOverlap;
    };
    if (std::none_of(touches.begin(), touches.end(), hides)) {
      touches.push_back(touch);
    }
  }
  return touches;
}

}  // namespace

RigidBodies::RigidBodies(const Model& model, const Selector& selector,
                         const SeededPoints& seededPoints)
    : space_(seededPoints.space), ranks_(seededPoints.globalIds.ranks()) {
  for (int body = 0; body < static_cast<int>(model.bodies.size()); ++body) {
    if (seededPoints.laws[body]->contactKind == ContactKind::Rigid) {
      about(text("Body ", body), [&] { bodies_.try_emplace(body, seededPoints, body); });
      if (model.start && model.start->has(seededPoints.globalIds.firstId(body))) {
        bodies_.at(body).resume(*model.start, seededPoints, body);
      }
    }
  }
  for (int index = 0; index < static_cast<int>(model.supports.size()) && !isEmpty(); ++index) {
    const Selection selection = selector.select(model.supports[index].targets);
    std::map<int, Points> places;
    for (const int id : selection.inside) {
      places[seededPoints.particles.bodies[id]].push_back(
          space_.toCells(seededPoints.particles.restPositions[id]));
    }
    for (const SurfaceGrip& grip : selection.surface) {
      places[seededPoints.particles.bodies[grip.shares.front().particle]].push_back(
          space_.toCells(grip.patch.centre));
    }
    for (auto& [number, body] : bodies_) {
      if (places.count(number) != 0) {
        body.grip(index, places[number]);
      }
    }
  }
}

double RigidBodies::topSpeed() const {
  double speed = 0;
  for (const auto& entry : bodies_) {
    speed = std::max(speed, entry.second.topSpeed());
  }
  return speed;
}

// Calls visit(block, place, velocity and mass) for the nodes of the rigid fields.
template <class Visit>
void RigidBodies::forNodes(const Step& step, Duty least, const Visit& visit) {
  for (int block = 0; block < step.grid.blockCount(); ++block) {
    if (step.surfaces[block].rigidBody >= 0 && step.grid.dutyAt(block) >= least) {
      const Vector3 corner = space_.cornerOf(step.grid.blocks()[block].key);
      float* quad = step.grid.block(block, Motion);
      for (int node = 0; node < space_.layout.blockNodes(); ++node, quad += 4) {
        if (quad[3] > 0) {
          visit(block, corner + space_.placeOfNode(node), Eigen::Vector4f::Map(quad));
        }
      }
    }
  }
}

void RigidBodies::advance(const Step& step,
                          const std::vector<std::vector<NodeContact>>& nodeContacts,
                          std::vector<Vector3>& supportImpulses) {
  const std::size_t count = step.model.bodies.size();
  std::vector<BlockLoad> parts;
  forNodes(step, Duty::Counted, [&](int block, const Vector3& place, const Eigen::Vector4f& node) {
    const int body = step.surfaces[block].rigidBody;
    if (parts.empty() || parts.back().site != step.grid.blocks()[block]) {
      parts.push_back({step.grid.blocks()[block], body, Twist::Zero()});
    }
    parts.back().load += bodies_.at(body).impulseAt(place, node[3] * node.head<3>().cast<double>());
  });
  const std::vector<Twist> loads = sumByBody(ranks_.gather(std::move(parts)), count);
  for (auto& [number, body] : bodies_) {
    body.begin(step.model, space_, step.time, step.size, loads[number]);
  }

  std::vector<PlacedContact> contacts;
  for (const std::vector<NodeContact>& some : nodeContacts) {
    for (const NodeContact& nodeContact : some) {
      if (step.grid.dutyAt(nodeContact.blocks[0]) == Duty::Counted) {
        contacts.push_back(contactOf(step, nodeContact));
      }
    }
  }
  const std::vector<Run>& runs = step.store.runs();
  std::vector<std::vector<PlacedContact>> ofRuns(runs.size());
  parallelFor(static_cast<int>(runs.size()), step.threads, [&](int run) {
    addWallContacts(step, runs[run], ofRuns[run]);
    addBodyContacts(step, runs[run], ofRuns[run]);
    // The outcome depends on their order, and that of the slots is another on a device.
    std::stable_sort(
        ofRuns[run].begin(), ofRuns[run].end(),
        [](const PlacedContact& a, const PlacedContact& b) { return a.node < b.node; });
  });
  for (const std::vector<PlacedContact>& some : ofRuns) {
    contacts.insert(contacts.end(), some.begin(), some.end());
  }
  solveOnAllRanks(std::move(contacts), bodies_, step.grid, ranks_);

  std::vector<Eigen::Isometry3d> motions(count);
  std::vector<Vector3> uncounted = supportImpulses;
  for (auto& [number, body] : bodies_) {
    motions[number] = body.finish(step.size, ranks_.isFirst() ? supportImpulses : uncounted);
  }
  // The B-splines hand an affine motion to the particles exactly.
  forNodes(
      step, Duty::Used, [&](int block, const Vector3& place, Eigen::Map<Eigen::Vector4f> node) {
        node.head<3>() =
            ((motions[step.surfaces[block].rigidBody] * place - place) / step.size).cast<float>();
      });
}

PlacedContact RigidBodies::contactOf(const Step& step, const NodeContact& nodeContact) {
  PlacedContact placed{
      {}, {-1, -1}, step.grid.blocks()[nodeContact.blocks[0]], nodeContact.node, true};
  RigidContact& contact = placed.contact;
  contact.place = space_.cornerOf(step.grid.blocks()[nodeContact.blocks[0]].key) +
                  space_.placeOfNode(nodeContact.node);
  contact.normal = nodeContact.normal;
  contact.friction = nodeContact.friction;
  contact.drag = nodeContact.drag;
  for (const int end : {0, 1}) {
    if (const int body = step.surfaces[nodeContact.blocks[end]].rigidBody; body >= 0) {
      contact.bodies[end] = &bodies_.at(body);
      placed.bodies[end] = body;
    } else {
      placed.site = step.grid.blocks()[nodeContact.blocks[end]];
      contact.nodes[end] = step.grid.block(nodeContact.blocks[end], Motion) + 4L * nodeContact.node;
    }
  }
  if (contact.bodies[0] != nullptr && contact.bodies[1] != nullptr) {
    contact.place += nodeContact.offset;
    contact.bounce(std::min(contact.bodies[0]->restitution, contact.bodies[1]->restitution));
  }
  return placed;
}

void RigidBodies::addWallContacts(const Step& step, const Run& run,
                                  std::vector<PlacedContact>& contacts) {
  const int block = step.grid.blockOfTile(step.store.tileOfSlot(run.first));
  const WallSpan walls = step.walls.near(block);
  const Surface& surface = step.surfaces[block];
  if (surface.rigidBody < 0 || walls.count == 0) {
    return;
  }
  GridRigidBody& body = bodies_.at(surface.rigidBody);
  const double travel = skin + 2 * (body.topSpeed() + step.walls.topSpeed()) * step.size;
  const Vector3 corner = space_.cornerOf(run.tile.key);
  const auto add = [&](WallFacet& facet, const Vector3& place, const Vector3& normal, double gap,
                       double room, int id) {
    RigidContact contact;
    contact.bodies[1] = &body;
    contact.facet = &facet;
    contact.place = corner + place;
    contact.normal = normal;
    contact.wallVelocity = Eigen::Vector3f::Map(facet.velocity).cast<double>() +
                           Eigen::Vector3f::Map(facet.spin).cast<double>().cross(place);
    contact.friction = std::min<double>(facet.friction, surface.friction);
    contact.sticks = facet.sticky && std::min(gap, room) < skin;
    if (!contact.sticks) {
      contact.leastSpeed = -std::min(std::max(gap, 0.0), room > 0 ? room : room / 100) / step.size;
      contact.bounce(facet.sticky ? 0 : std::min<double>(facet.restitution, body.restitution));
    }
    contacts.push_back({contact, {-1, surface.rigidBody}, run.tile, id, false});
  };

  if (std::optional<Ball> ball = body.ball()) {
    ball->centre -= corner;
    Points feet(walls.count);
    std::transform(walls.facets, walls.facets + walls.count, feet.begin(),
                   [&](const WallFacet& facet) {
                     return footOn(facet, ball->centre, space_.layout.dimension);
                   });
    if (const auto touches = touchesOf(*ball, feet, travel)) {
      for (const auto& [foot, normal, gap] : *touches) {
        // Farther off, a facet that hides this one may be unknown here. Another tile has it.
        const Layout layout = space_.layout;
        if ((feet[foot].head(layout.dimension).array() - layout.homeCentre()).abs().maxCoeff() <
            layout.blockEdge() + 0.25) {
          add(walls.facets[foot], ball->centre - ball->radius * normal, normal, gap, gap, -1);
        }
      }
      return;
    }
  }
  for (int slot = run.first; slot < run.first + run.count; ++slot) {
    const Vector3 position = step.store.positionInTile(slot);
    for (WallFacet* facet = walls.facets; facet < walls.facets + walls.count; ++facet) {
      const double height = heightOver(facet->plane, position);
      if (std::abs(height) > 1 + travel ||
          !projectsOnto(*facet, position, space_.layout.dimension)) {
        continue;
      }
      const Vector3 normal = (height < 0 ? -1 : 1) * normalOf(facet->plane);
      const Vector3 way = body.wayToWall(step.store.idOf(slot), normal);
      const double room = std::abs(height) - (way.isZero(0) ? skin : skin / 100);
      const double gap = std::abs(height) + way.dot(normal);
      if (std::min(gap, room) <= travel) {
        add(*facet, position + way, normal, gap, room, step.store.idOf(slot));
      }
    }
  }
}

const GridRigidBody* RigidBodies::withSurface(int body) const {
  const auto found = bodies_.find(body);
  return found != bodies_.end() && found->second.hasSurface() ? &found->second : nullptr;
}

// Returns false if the first body is no ball, or cannot be taken for one here.
bool RigidBodies::addBallContacts(int ball, int other, double friction, const Step& step,
                                  const Run& run, std::vector<PlacedContact>& contacts) {
  const std::array ends = {&bodies_.at(other), &bodies_.at(ball)};
  const std::optional<Ball> shape = ends[1]->ball();
  const double travel = skin + 2 * (ends[0]->topSpeed() + ends[1]->topSpeed()) * step.size;
  const auto touches =
      shape ? touchesOf(*shape, ends[0]->feetOf(shape->centre, shape->radius + travel), travel)
            : std::nullopt;
  if (!shape || !touches) {
    return false;
  }
  for (const BallTouch& touch : *touches) {
    RigidContact contact;
    contact.bodies = ends;
    contact.place = shape->centre - shape->radius * touch.normal;
    contact.normal = touch.normal;
    contact.friction = friction;
    contact.leastSpeed =
        -(touch.gap > 0 ? touch.gap : std::min(touch.gap + skin, 0.0) / 100) / step.size;
    contact.bounce(std::min(ends[0]->restitution, ends[1]->restitution));
    contacts.push_back({contact, {other, ball}, run.tile, -1, false});
  }
  return true;
}

// A place just under the body's surface, for each particle there, probes for the others' surfaces.
void RigidBodies::addBodyContacts(const Step& step, const Run& run,
                                  std::vector<PlacedContact>& contacts) {
  // In cells: the least depth of a probe.
  constexpr double depth = 0.25;

  const int tile = step.store.tileOfSlot(run.first);
  const Surface& own = step.surfaces[step.grid.blockOfTile(tile)];
  std::map<int, double> frictions;
  for (int part = 0; own.shape != nullptr && part < space_.layout.blocksInTile(); ++part) {
    const Grid::Place place =
        step.grid.places()[step.grid.numberOfPlace(run.tile.key + keyStep(partOffset(part)))];
    for (int block = place.first; block < place.end; ++block) {
      const Surface& other = step.surfaces[block];
      if (other.shape != nullptr && other.shape != own.shape) {
        frictions[other.rigidBody] = std::min(own.friction, other.friction);
      }
    }
  }
  for (const auto& [number, friction] : frictions) {
    if (addBallContacts(own.rigidBody, number, friction, step, run, contacts) ||
        addBallContacts(number, own.rigidBody, friction, step, run, contacts)) {
      continue;
    }
    GridRigidBody& body = bodies_.at(own.rigidBody);
    GridRigidBody& other = bodies_.at(number);
    const double travel = skin + 2 * (body.topSpeed() + other.topSpeed()) * step.size;
    for (int slot = run.first; slot < run.first + run.count; ++slot) {
      const Vector3 way = body.wayToSurface(step.store.idOf(slot));
      if (way.isZero(0)) {
        continue;
      }
      RigidContact contact;
      contact.place = space_.cornerOf(run.tile.key) + step.store.positionInTile(slot) + way;
      const Vector3 outward = depth * way.normalized();
      const auto nearest = other.nearestTo(contact.place - outward, depth + travel);
      // An edge acts only well under the surface, or it would trip a face that slides past.
      if (!nearest || nearest->way.isZero(0) ||
          (!nearest->isOverFace && nearest->way.norm() > 0.8 * depth)) {
        continue;
      }
      contact.normal = nearest->way.normalized();
      const double gap =
          nearest->isOverFace
              ? nearest->way.norm() - std::max(-outward.dot(contact.normal), 0.8 * depth)
              : nearest->way.norm() - 0.8 * depth;
      contact.bodies = {&other, &body};
      contact.friction = friction;
      contact.leastSpeed = -(gap > 0 ? gap : std::min(gap + skin, 0.0) / 100) / step.size;
      contact.bounce(std::min(body.restitution, other.restitution));
      contacts.push_back(
          {contact, {number, own.rigidBody}, run.tile, step.store.idOf(slot), false});
    }
  }
}

ParticleState RigidBodies::stateOf(const ParticleFacts& facts) const {
  const GridRigidBody& rigid = bodies_.at(facts.body);
  const Vector3 start = space_.toCells(facts.restPosition);
  const Vector3 moved = rigid.displacementOf(start);
  ParticleState state;
  state.displacement = space_.cellSize * moved;
  state.velocity = space_.cellSize * rigid.velocityAt(start + moved);
  state.spin = ownInertia(facts.mass, facts.radius) * rigid.spin;
  state.spinEnergy = state.spin.dot(rigid.spin) / 2;
  return state;
}

void RigidBodies::transferState(const Archive& archive) {
  std::vector<int> removed;
  for (auto entry = removed_.begin(); !archive.isReading() && entry != removed_.end(); ++entry) {
    removed.push_back(entry->first);
  }
  if (archive.isReading() ? !archive.lacks("RemovedRigidBodies") : !removed.empty()) {
    archive.shared("RemovedRigidBodies")("Body", removed);
  }
  bodies_.merge(removed_);
  for (auto& [number, body] : bodies_) {
    archive.shared(text("RigidBody", number))("", body);
  }
  for (const int body : removed) {
    remove(body);
  }
}

}  // namespace pm::mpm
