#pragma once

#include <cmath>

#include "Core/Numerics/Geometry.h"

namespace pm::dem {

/// What a particle or a wall brings to a contact.
struct Surface {
  double compliance = 0;       ///< (1 − ν²)/E; 0 for a wall.
  double shearCompliance = 0;  ///< (2 − ν)/G.
  double friction = 0;
  double dampingRatio = 0;
  double rollingFriction = 0;
  double cohesion = 0;
  double depth = 0;  ///< The thickness of a 2D body; 0 in 3D.
  double bulkModulus = 0;
  double viscosity = 0;
  bool linear = false;
  bool sticky = false;

  void setModuli(double youngsModulus, double poissonsRatio);
};

/// The share of critical damping at which a contact that never pulls has this restitution.
double dampingRatioFor(double restitution);

/// The moduli of two surfaces act in series. Of friction, rolling friction, restitution and
/// cohesion the lower counts. The law is linear if either's is.
Surface mix(const Surface& a, const Surface& b);

/// What a contact remembers from step to step, as it acts on the first of its two sides.
struct ContactMemory {
  Eigen::Vector3f shear = Eigen::Vector3f::Zero();
  Eigen::Vector3f rolling = Eigen::Vector3f::Zero();
  float forgiven = -1;  ///< The overlap that carries no force; negative before the first touch.
  float closing = 0;    ///< The speed of approach; 0 while no force acts.

  bool hasTouched() const { return forgiven >= 0; }
  ContactMemory mirrored() const { return {-shear, -rolling, forgiven, closing}; }
};

/// Two sides that overlap. Motion is that of the first, relative to the second.
struct Encounter {
  Vector3 normal;  ///< Towards the first.
  Vector3 velocity;
  Vector3 spin;
  double overlap;
  double radius;  ///< Reduced, as is the mass.
  double mass;
  double smallerRadius;
  double softness;  ///< Scales the compliance.
};

struct ContactForce {
  Vector3 force = Vector3::Zero();
  Vector3 torque = Vector3::Zero();  ///< Against rolling.
  double spring = 0;                 ///< The part along the normal that `energy` accounts for.
  double energy = 0;
  double shearEnergy = 0;  ///< In the springs against sliding and rolling.
  double stiffness = 0;    ///< Bounds on what the contact adds to each side's, for the time step.
  double damping = 0;
};

/// That of the linear law, which in 2D is that of two cylinders.
inline double linearStiffness(double modulus, double radius, double depth) {
  return modulus * (depth > 0 ? M_PI / 4 * depth : radius);
}

namespace law {

/// Past this many smaller radii of overlap a contact hardens, so that soft particles hit hard
/// pass neither each other nor a wall.
constexpr double hardeningOverlap = 0.2;
constexpr double hardeningRate = 10;

struct Spring {
  double force;
  double energy;
  double stiffness;
};

inline Spring elasticSpring(const Surface& pair, const Encounter& meeting, double overlap) {
  const double modulus = 1 / (pair.compliance * meeting.softness);
  if (pair.linear) {
    const double stiffness = linearStiffness(modulus, meeting.radius, pair.depth);
    return {stiffness * overlap, stiffness * overlap * overlap / 2, stiffness};
  }
  const double stiffness = 2 * modulus * std::sqrt(meeting.radius * overlap);
  const double force = 2.0 / 3 * stiffness * overlap;
  return {force, 0.4 * force * overlap, stiffness};
}

inline Spring normalSpring(const Surface& pair, const Encounter& meeting, double overlap) {
  Spring spring = elasticSpring(pair, meeting, overlap);
  const double onset = hardeningOverlap * meeting.smallerRadius;
  if (const double excess = overlap - onset; excess > 0) {
    const double secant =
        hardeningRate * elasticSpring(pair, meeting, onset).stiffness * excess / onset;
    spring.force += secant * excess;
    spring.energy += secant * excess * excess / 3;
    spring.stiffness += 2 * secant;
  }
  return spring;
}

/// A dashpot sets in abruptly, between two steps. This weight on its first force makes up for it;
/// `elapsed` is the share of the last step that was spent in contact.
inline double firstTouchWeight(bool linear, double elapsed) {
  return linear ? elapsed + 0.5 : 0.8 * elapsed * std::pow(1 + 0.5 / elapsed, 1.25);
}

/// A spring and dashpot in series with a slider. It stretches `spring` and returns the resistance.
inline Vector3 resist(Vector3& spring, const Vector3& rate, double stretch, double dashpot,
                      double limit) {
  spring -= stretch * rate;
  if (const double squared = spring.squaredNorm(); squared > limit * limit) {
    spring *= limit / std::sqrt(squared);
  }
  const Vector3 total = spring - dashpot * rate;
  const double squared = total.squaredNorm();
  return squared > limit * limit ? Vector3(total * (limit / std::sqrt(squared))) : total;
}

// Mindlin's no-slip stiffness with Coulomb's limit, and an elastic-plastic rolling spring.
inline void addFriction(const Surface& pair, const Encounter& meeting, double stiffness,
                        double dashpot, double load, double unloading, double step,
                        ContactMemory& memory, ContactForce& result) {
  const Vector3& normal = meeting.normal;
  const double shearStiffness = 4 * stiffness * pair.compliance / pair.shearCompliance;
  Vector3 shear = memory.shear.cast<double>();
  shear = unloading * (shear - shear.dot(normal) * normal);
  result.force +=
      resist(shear, meeting.velocity - meeting.velocity.dot(normal) * normal, shearStiffness * step,
             dashpot / 2, pair.sticky ? HUGE_VAL : pair.friction * load);
  memory.shear = shear.cast<float>();
  result.shearEnergy = shear.squaredNorm() / (2 * shearStiffness);
  result.stiffness += 3 * shearStiffness;
  result.damping += dashpot / 2;

  if (pair.rollingFriction > 0) {
    const double arm = pair.rollingFriction * meeting.radius;
    const double lever = 2.25 * arm * arm;  // Ai et al. (2011), model C.
    // Rocking dies away about as fast as bouncing does.
    const double dashpotLever = 1.5 * arm * meeting.radius;
    Vector3 rolling = unloading * memory.rolling.cast<double>();
    result.torque =
        resist(rolling, meeting.spin, lever * stiffness * step, dashpotLever * dashpot, arm * load);
    memory.rolling = rolling.cast<float>();
    result.shearEnergy += rolling.squaredNorm() / (2 * lever * stiffness);
    const double mobility = 2.5 / (meeting.radius * meeting.radius);
    result.stiffness += mobility * lever * stiffness;
    result.damping += mobility * dashpotLever * dashpot / 2;
  }
}

}  // namespace law

/// The force on the first side, a time `step` after `memory` was last brought up to date.
inline ContactForce respond(const Surface& pair, const Encounter& meeting, double step,
                            ContactMemory& memory) {
  const double closing = -meeting.velocity.dot(meeting.normal);
  if (!memory.hasTouched()) {
    // An overlap that motion cannot explain was there from the start, or held by a bond.
    const bool isOld = meeting.overlap > 2 * meeting.velocity.norm() * step;
    memory.forgiven = isOld ? std::nextafter(static_cast<float>(meeting.overlap), HUGE_VALF) : 0;
  }
  const double overlap = meeting.overlap - memory.forgiven;
  ContactForce result;
  if (overlap <= 0 && !pair.sticky) {
    memory = {{0, 0, 0}, {0, 0, 0}, memory.forgiven, 0};
    return result;
  }

  const law::Spring spring = law::normalSpring(pair, meeting, overlap);
  // Damping that follows F²/2U gives a restitution that does not depend on speed, in any law.
  const double secant =
      spring.energy > 0 ? spring.force * spring.force / (2 * spring.energy) : spring.stiffness;
  const double dashpot = 2 * pair.dampingRatio * std::sqrt(meeting.mass * secant);
  double approach = closing;
  if (memory.closing != 0) {
    approach += (closing - memory.closing) / 2;  // Velocities lag positions by half a step.
  } else if (overlap > 0 && overlap <= closing * step) {
    approach *= law::firstTouchWeight(pair.linear, overlap / (closing * step));
  }
  memory.closing = static_cast<float>(closing);

  const double push = spring.force + dashpot * approach;
  const double load = pair.sticky ? push : std::max(push, 0.0);
  const double pull = pair.cohesion * meeting.smallerRadius *
                      (pair.depth > 0 ? 2 * pair.depth : M_PI * meeting.smallerRadius);
  result.force = (load - pull) * meeting.normal;
  result.spring = spring.force - pull;
  result.energy = spring.energy - pull * overlap;
  result.stiffness = 2 * spring.stiffness;
  result.damping = dashpot;
  if (pair.friction > 0 || pair.rollingFriction > 0 || pair.sticky) {
    // A shrinking contact that kept its shear force would gain energy.
    const double unloading =
        pair.linear || closing >= 0 ? 1 : std::sqrt(overlap / (overlap - closing * step));
    law::addFriction(pair, meeting, spring.stiffness, dashpot, std::abs(load), unloading, step,
                     memory, result);
  }
  return result;
}

/// Adds the drag of a film of liquid, as far as the other side's friction can carry it.
inline void addFilmDrag(const Surface& other, const Encounter& meeting, double dashpot,
                        ContactForce& result) {
  const Vector3& normal = meeting.normal;
  const double load = std::max(result.force.dot(normal), 0.0);
  Vector3 none = Vector3::Zero();
  result.force += law::resist(none, meeting.velocity - meeting.velocity.dot(normal) * normal, 0,
                              dashpot, other.sticky ? HUGE_VAL : other.friction * load);
  result.damping += other.sticky || other.friction > 0 ? dashpot / 2 : 0;
}

}  // namespace pm::dem
