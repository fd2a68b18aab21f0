#include "Core/MPM/Contact/RigidContact.h"

#include <algorithm>
#include <map>
#include <numeric>
#include <set>

namespace pm::mpm {
namespace {

// A body has six ways to move, so hundreds of contacts on it are many sweeps in one. They never
// quite agree, and would use up any number.
int sweepsFor(const std::vector<RigidContact>& contacts) {
  constexpr double mostSweeps = 30;
  constexpr double leastSweeps = 6;
  constexpr double contactsThatCount = 100;
  std::set<const GridRigidBody*> bodies;
  double withNodes = 0;
  for (const RigidContact& contact : contacts) {
    bodies.insert(contact.bodies[1]);
    withNodes += contact.nodes[0] != nullptr || contact.nodes[1] != nullptr ? 1 : 0;
  }
  const double telling = withNodes + contactsThatCount * static_cast<double>(bodies.size());
  const auto count = static_cast<double>(std::max<std::size_t>(contacts.size(), 1));
  return static_cast<int>(std::clamp(mostSweeps * telling / count, leastSweeps, mostSweeps));
}

}  // namespace

Vector3 RigidContact::velocityOf(int end) const {
  if (bodies[end] != nullptr) {
    return bodies[end]->velocityAt(place);
  }
  return nodes[end] != nullptr ? Eigen::Vector3f::Map(nodes[end]).cast<double>() : wallVelocity;
}

void RigidContact::bounce(double restitution) {
  const Vector3 first = bodies[0] != nullptr ? bodies[0]->lastVelocityAt(place) : wallVelocity;
  const double speed = normal.dot(bodies[1]->lastVelocityAt(place) - first);
  approach_ = speed < std::min(leastSpeed, 0.0) ? -speed : 0;
  restitution_ = restitution;
}

// Many places of a round body would reach the other within a step. If each rebounded at its own
// speed, they would reverse the spin too. So the one that would sink deepest rebounds in full, and
// those behind it have their farther way to go first.
void RigidContact::findRebounds(std::vector<RigidContact>& contacts) {
  const auto lagOf = [](const RigidContact* contact) {
    return std::max(-contact->leastSpeed, 0.0);
  };
  std::vector<RigidContact*> colliding;
  for (RigidContact& contact : contacts) {
    if (contact.approach_ > 0) {
      colliding.push_back(&contact);
    }
  }
  std::stable_sort(colliding.begin(), colliding.end(), [&](const auto* a, const auto* b) {
    return a->approach_ - lagOf(a) > b->approach_ - lagOf(b);
  });

  struct Impact {
    Vector3 normal;
    double lag;
  };
  std::map<std::array<GridRigidBody*, 2>, std::vector<Impact>> impacts;
  for (RigidContact* contact : colliding) {
    const bool isReversed = impacts.count({contact->bodies[1], contact->bodies[0]}) != 0;
    std::vector<Impact>& known =
        impacts[{contact->bodies[isReversed ? 1 : 0], contact->bodies[isReversed ? 0 : 1]}];
    const Impact own{(isReversed ? -1 : 1) * contact->normal, lagOf(contact)};
    const auto first = std::find_if(known.begin(), known.end(), [&](const Impact& other) {
      return other.normal.dot(own.normal) > 0.9;
    });
    const double behind = first == known.end() ? 0 : std::max(own.lag - first->lag, 0.0);
    if (first == known.end()) {
      known.push_back(own);
    }
    contact->leastSpeed =
        std::max(contact->leastSpeed, contact->restitution_ * contact->approach_ - behind);
  }
}

void RigidContact::prepare() {
  Matrix3 mobility = Matrix3::Zero();
  for (const int end : {0, 1}) {
    if (bodies[end] != nullptr) {
      mobility += bodies[end]->mobilityAt(place);
    } else if (nodes[end] != nullptr) {
      mobility += Matrix3::Identity() / nodes[end][3];
    }
  }
  normalMobility_ = normal.dot(mobility * normal);
  // The softest way to slide: a step by it never overshoots.
  const Matrix3 along = Matrix3::Identity() - normal * normal.transpose();
  slidingMobility_ = (along * mobility * along).norm();
  if (nodes[0] != nullptr || nodes[1] != nullptr) {
    slidingMobility_ = (mobility.trace() - normalMobility_) / 2;
  }
  dragLimit_ = drag > 0 ? drag * (along * relative()).norm() / slidingMobility_ : 0;
}

void RigidContact::give(const Vector3& impulse) const {
  for (const int end : {0, 1}) {
    const Vector3 share = (2 * end - 1) * impulse;
    if (bodies[end] != nullptr) {
      bodies[end]->take(place, share);
    } else if (nodes[end] != nullptr) {
      Eigen::Vector3f::Map(nodes[end]) += (share / nodes[end][3]).cast<float>();
    } else {
      Vector3::Map(facet->impulse) += share;
    }
  }
}

double RigidContact::relax() {
  // Supports may leave a body no motion along the normal, but for rounding.
  const double floor = 1e-6 * (normalMobility_ + slidingMobility_);
  if (!(floor > 0)) {
    return 0;
  }
  double more =
      normalMobility_ > floor ? (leastSpeed - normal.dot(relative())) / normalMobility_ : 0;
  more = sticks ? more : std::max(more, -pressing_);
  pressing_ += more;
  if (more != 0) {
    give(more * normal);
  }
  const double limit = friction * pressing_ + dragLimit_;
  if (!(slidingMobility_ > floor) || (limit == 0 && !sticks && rubbing_.isZero(0))) {
    return std::abs(more) * normalMobility_;
  }
  const Vector3 velocity = relative();
  Vector3 wanted = rubbing_ - (velocity - normal.dot(velocity) * normal) / slidingMobility_;
  if (!sticks && wanted.norm() > limit) {
    wanted *= limit / wanted.norm();
  }
  const Vector3 change = wanted - rubbing_;
  rubbing_ = wanted;
  give(change);
  return std::abs(more) * normalMobility_ + change.norm() * slidingMobility_;
}

void RigidContact::solve(std::vector<RigidContact>& contacts) {
  findRebounds(contacts);
  for (RigidContact& contact : contacts) {
    contact.prepare();
  }
  // Neighbours say nearly the same, so it converges far sooner in a scattered order.
  const std::size_t count = contacts.size();
  auto stride = static_cast<std::size_t>(0.618 * static_cast<double>(count)) + 1;
  while (count > 0 && std::gcd(stride, count) != 1) {
    ++stride;
  }
  const int mostSweeps = sweepsFor(contacts);
  double firstChange = 0;
  for (int sweep = 0; sweep < mostSweeps; ++sweep) {
    // The largest, since a sum would ask for more sweeps the more contacts say the same.
    double change = 0;
    for (std::size_t i = 0, next = 0; i < count; ++i) {
      change = std::max(change, contacts[next].relax());
      next += next + stride < count ? stride : stride - count;
    }
    firstChange = sweep == 0 ? change : firstChange;
    if (change <= 1e-3 * firstChange) {
      return;
    }
  }
}

}  // namespace pm::mpm
