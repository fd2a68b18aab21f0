#pragma once

#include "Core/DEM/Contact/Adhesion.h"
#include "Core/Math/Tensor.h"

// The law of one contact, generic in the number type: walls take doubles, and pairs take lanes.
namespace pm::dem::law {

/// What stays the same while two sides touch.
enum Constant {
  Hertz,  ///< The stiffness is Hertz·√overlap + Linear, and one of the two is 0.
  Linear,
  Radius,  ///< Reduced.
  SmallerRadius,
  ShearRatio,  ///< Of the stiffnesses; 0 if nothing resists sliding.
  Friction,
  RollingFriction,
  DampingRatio,
  Pull,
  PullOffGap,   ///< The overlap at which the spring's force is Pull.
  FilmDashpot,  ///< Of a liquid, which drags as far as FilmFriction can carry it.
  FilmFriction,
  TwistingFriction,
  JkrPullOff,
  JkrGap,  ///< At which the contact breaks.
  constantCount
};

/// The parts of the law that may act. Each has those before it, and `All` adds twisting and JKR.
enum class Parts { Sliding, Rolling, All };

template <class T>
using Joint = Vec<T, constantCount>;

/// What a contact remembers from step to step, as it acts on the first of its two sides.
template <class T>
struct Memory {
  T forgiven = T(-1.0);  ///< The overlap that carries no force; negative before the first touch.
  T closing = T(0.0);    ///< The speed of approach; 0 while no force acts.
  Vec<T, 3> shear = {T(0.0), T(0.0), T(0.0)};
  Vec<T, 3> rolling = {T(0.0), T(0.0), T(0.0)};  ///< Along the normal, against twisting.

  template <class Visit>
  void forColumns(Visit& visit) {
    visit("ForgivenOverlap", forgiven);
    visit("ClosingSpeed", closing);
    visit("Shear", shear);
    visit("Rolling", rolling);
  }
};

/// Motion is that of the first side, relative to the second.
template <class T>
struct Encounter {
  Vec<T, 3> normal;  ///< Towards the first.
  Vec<T, 3> velocity;
  Vec<T, 3> spin;
  T overlap;
  T mass;  ///< Reduced.
};

/// On the first side.
template <class T>
struct Reaction {
  Vec<T, 3> force;
  Vec<T, 3> torque;  ///< Against rolling and twisting.
  T spring;          ///< The part along the normal that `energy` accounts for.
  T energy;
  T shearEnergy;  ///< In the springs against sliding and rolling, and in a stretched bond.
  T stiffness;    ///< Bounds on what the contact adds to each side's, for the time step.
  T damping;
};

/// Past this many smaller radii of overlap a contact hardens, so that soft particles hit hard
/// pass neither each other nor a wall.
constexpr double hardeningOverlap = 0.2;
constexpr double hardeningRate = 10;

template <class T>
PM_PORTABLE T hardeningOnset(const Joint<T>& joint) {
  return T(hardeningOverlap) * joint[SmallerRadius] + joint[PullOffGap];
}

template <class T>
struct Spring {
  T force;
  T energy;
  T stiffness;
  T secant;  ///< F²/2U. Damping that follows it gives a restitution that is free of the speed.
};

template <class T>
PM_PORTABLE T ratioOrZero(T above, T below) {
  return select(below > T(0.0), above / below, T(0.0));
}

template <class T>
PM_PORTABLE Spring<T> normalSpring(const Joint<T>& joint, T overlap) {
  const T hertz = joint[Hertz] * sqrt(max(overlap, T(0.0)));
  Spring<T> spring = {(T(2.0 / 3) * hertz + joint[Linear]) * overlap,
                      (T(4.0 / 15) * hertz + T(0.5) * joint[Linear]) * overlap * overlap,
                      hertz + joint[Linear], T(5.0 / 6) * hertz + joint[Linear]};
  const T onset = hardeningOnset(joint);
  if (const auto hardens = overlap > onset; anyOf<T>(hardens)) {
    const T excess = max(overlap - onset, T(0.0));
    const T extra =
        T(hardeningRate) * (joint[Hertz] * sqrt(onset) + joint[Linear]) * excess / onset;
    spring.force += extra * excess;
    spring.energy += extra * excess * excess * T(1.0 / 3);
    spring.stiffness += T(2.0) * extra;
    spring.secant =
        select(hardens, spring.force * spring.force / (T(2.0) * spring.energy), spring.secant);
  }
  return spring;
}

/// What a contact has gone through in the last step. It lets few steps resolve a collision.
template <class T>
struct LastStep {
  T approach;       ///< The speed that the dashpot sees at its end.
  T kept;           ///< The share of the shear force. Keeping all as it softens would add energy.
  T meanStiffness;  ///< Over the present one.
};

template <class T>
PM_PORTABLE LastStep<T> lastStepOf(const Joint<T>& joint, T overlap, T stiffness, T mass, T closing,
                                   T lastClosing, T step) {
  const T travel = closing * step;
  const T before = max(overlap - travel, T(0.0));
  // The lesser of the stiffnesses before and now, over the greater.
  const T ratio = select(min(abs(travel), joint[Hertz]) > T(0.0),
                         sqrt(min(before, overlap) / max(before, overlap)), T(1.0));
  const T rise = select(travel > T(0.0), T(1.0) - ratio, T(0.0));
  // Velocities lag positions by half a step, over which the spring's force has changed too. The
  // bound leaves the dashpot its effect in steps too long for a collision.
  const T braking = min(T(0.5) * step * step * stiffness / mass, T(0.1));
  const auto goesOn = abs(lastClosing) > T(0.0);
  LastStep<T> last = {select(goesOn, (T(1.5) - braking) * closing - T(0.5) * lastClosing, closing),
                      select(travel > T(0.0), T(1.0), ratio),
                      T(1.0) + rise * (T(1.0 / 6) * rise - T(0.5))};
  if (const auto wasHard = min(-travel, before - hardeningOnset(joint)) > T(0.0);
      anyOf<T>(wasHard)) {
    last.kept = select(wasHard, stiffness / normalSpring(joint, before).stiffness, last.kept);
  }
  // A contact sets in between two steps. A weight on its dashpot's first force makes up for it.
  const T firstTravel = select(goesOn, T(0.0), select(overlap > T(0.0), travel, T(0.0)));
  if (const auto setsIn = firstTravel > max(overlap, T(0.0)); anyOf<T>(setsIn)) {
    const T elapsed = select(setsIn, overlap / travel, T(1.0));
    const T weight =
        (elapsed + T(0.5)) *
        select(joint[Hertz] > T(0.0), T(0.8) * sqrt(sqrt(T(1.0) + T(0.5) / elapsed)), T(1.0));
    last.approach = select(setsIn, weight * closing, last.approach);
    last.meanStiffness = last.meanStiffness * elapsed;
  }
  return last;
}

template <class T>
PM_PORTABLE Vec<T, 3> limited(const Vec<T, 3>& vector, T limit) {
  const T squared = dot(vector, vector);
  const T scale = select(squared > limit * limit, limit / sqrt(squared), T(1.0));
  return makeVec<T, 3>([&](int a) { return scale * vector[a]; });
}

template <class T>
PM_PORTABLE Vec<T, 3> across(const Vec<T, 3>& vector, const Vec<T, 3>& normal) {
  const T along = dot(vector, normal);
  return makeVec<T, 3>([&](int a) { return vector[a] - along * normal[a]; });
}

/// A spring and dashpot in series with a slider. It scales `spring` by `kept`, stretches it, and
/// returns the resistance.
template <class T>
PM_PORTABLE Vec<T, 3> resist(Vec<T, 3>& spring, T kept, const Vec<T, 3>& rate, T stretch, T dashpot,
                             T limit) {
  spring =
      limited(makeVec<T, 3>([&](int a) { return kept * spring[a] - stretch * rate[a]; }), limit);
  return limited(makeVec<T, 3>([&](int a) { return spring[a] - dashpot * rate[a]; }), limit);
}

/// What the normal contact gives to the springs against turning.
template <class T>
struct Grip {
  T stiffness;
  T dashpot;
  T load;
  T kept;  ///< As in LastStep.
  T step;
};

/// An elastic-plastic spring against `spin`: model C of Ai et al. (2011). `held` is its torque.
template <class T>
PM_PORTABLE void resistTurning(T coefficient, T radius, const Vec<T, 3>& spin, const Grip<T>& grip,
                               Vec<T, 3>& held, Reaction<T>& result) {
  const T arm = coefficient * radius;
  const T spring = T(2.25) * arm * arm * grip.stiffness;
  // Rocking dies away about as fast as bouncing does.
  const T damper = T(1.5) * arm * radius * grip.dashpot;
  result.torque = resist(held, grip.kept, spin, spring * grip.step, damper, arm * grip.load);
  result.shearEnergy += ratioOrZero(dot(held, held), T(2.0) * spring);
  const T mobility = T(2.5) / (radius * radius);
  result.stiffness += mobility * spring;
  result.damping += T(0.5) * mobility * damper;
}

/// A spin about the normal is no rolling, but twisting.
template <class T>
PM_PORTABLE void resistRolling(const Joint<T>& joint, bool twists, const Encounter<T>& encounter,
                               const Grip<T>& grip, Memory<T>& memory, Reaction<T>& result) {
  const Vec<T, 3>& normal = encounter.normal;
  // The spring turns with the contact, in steps only: a stored state shows as it was stored.
  const T along = dot(memory.rolling, normal);
  const T twist = twists ? along : select(grip.step > T(0.0), along, T(0.0));
  for (int a = 0; a < 3; ++a) {
    memory.rolling[a] -= twist * normal[a];
  }
  resistTurning(joint[RollingFriction], joint[Radius], across(encounter.spin, normal), grip,
                memory.rolling, result);
  if (twists) {
    const auto alongNormal = [&](T size) {
      return makeVec<T, 3>([&](int a) { return size * normal[a]; });
    };
    const Vec<T, 3> againstRolling = result.torque;
    Vec<T, 3> held = alongNormal(twist);
    resistTurning(joint[TwistingFriction], joint[Radius], alongNormal(dot(encounter.spin, normal)),
                  grip, held, result);
    for (int a = 0; a < 3; ++a) {
      memory.rolling[a] += held[a];
      result.torque[a] += againstRolling[a];
    }
  }
}

/// Adds a pull whose energy, with the spring's, is `energy`. That of a stretched bond is lost if it
/// breaks, so it is counted as friction's is.
template <class T>
PM_PORTABLE void addPull(T pull, T energy, T depth, const Vec<T, 3>& normal, Reaction<T>& result) {
  for (int a = 0; a < 3; ++a) {
    result.force[a] -= pull * normal[a];
  }
  const T stretched = select(depth < T(0.0), select(pull > T(0.0), T(1.0), T(0.0)), T(0.0));
  result.spring = (T(1.0) - stretched) * (result.spring - pull);
  result.energy = (T(1.0) - stretched) * energy;
  result.shearEnergy += stretched * energy;
}

/// In the joint's units, and times `acts`.
template <class T>
PM_PORTABLE Adhesion<T> adhesionOf(const Joint<T>& joint, T depth, T acts) {
  const Adhesion<T> unit = adhesionAt(ratioOrZero(depth, joint[JkrGap]));
  const T force = acts * joint[JkrPullOff];
  return {acts * joint[JkrGap] * unit.hertzOverlap, force * unit.pull,
          force * joint[JkrGap] * unit.energy};
}

/// JKR's force sets in and ends with a jump, between two steps. The step beside it stands for more
/// or less than its own length, by this share. `isNew` is 1 in a contact's first step, and else 0.
template <class T>
PM_PORTABLE T excessOfJump(T depth, T gap, T travel, T isNew) {
  const T steps = select(travel > T(0.0), depth, depth + gap) / abs(travel);
  const T counts = select(travel > T(0.0), isNew, T(1.0));
  return select(steps < T(1.0), counts * (max(steps, T(0.0)) - T(0.5)), T(0.0));
}

/// Cohesion is a pull against a spring that is already pressed to balance it when the bond forms.
/// So the force sets in from 0, and only ever resists parting. A pull that set in whole would draw
/// them together between two steps, and the error of that outweighs the energy of a slow pair.
template <class T>
PM_PORTABLE void addCohesion(const Joint<T>& joint, const Encounter<T>& encounter, T depth, T acts,
                             Memory<T>& memory, Reaction<T>& result) {
  const T& gap = joint[PullOffGap];
  const T pull = acts * joint[Pull];
  const T energy =
      result.energy - pull * (depth + gap * select(joint[Hertz] > T(0.0), T(0.4), T(0.5)));
  addPull(pull, energy, depth, encounter.normal, result);
  // A bond that has broken, or has yet to form, leaves nothing to remember.
  memory.forgiven =
      select(min(min(gap, T(1.0) - acts), memory.forgiven * T(-0x1p-20) - depth) > T(0.0), T(-1.0),
             memory.forgiven);
}

/// A time `step` after `memory` was last brought up to date. Sliding meets Mindlin's no-slip
/// stiffness, with Coulomb's limit.
template <class T>
PM_PORTABLE Reaction<T> respond(const Joint<T>& joint, bool sticks, Parts parts,
                                const Encounter<T>& encounter, T step, Memory<T>& memory) {
  const Vec<T, 3>& normal = encounter.normal;
  T reach = select(memory.forgiven < T(0.0), T(0.0), joint[PullOffGap]);
  const bool adheres = parts == Parts::All && anyOf<T>(joint[JkrPullOff] > T(0.0));
  if (adheres) {
    // Two that are placed in touch may be apart by the rounding of their places.
    const T rounding = min(T(1e-6) * joint[SmallerRadius], T(0.1) * joint[JkrGap]);
    reach += select(memory.forgiven < T(0.0), rounding, joint[JkrGap]);
  }
  // Two that meet in the run form their bond where it will hold for just as long as they touch.
  const T sunk = select(step > T(0.0), joint[PullOffGap], T(0.0));
  const T beyond = encounter.overlap - sunk;
  // An overlap that motion cannot explain was there from the start, or held by a bond. The margin
  // covers its rounding to a float.
  const auto isOld =
      beyond * abs(beyond) > T(4.0) * step * step * dot(encounter.velocity, encounter.velocity);
  const T first = select(isOld, encounter.overlap * T(1 + 0x1p-21), sunk);
  memory.forgiven = select(memory.forgiven < T(0.0), first, memory.forgiven);
  const T depth = encounter.overlap - memory.forgiven;
  const T acts = sticks ? T(1.0) : select(depth + reach > T(0.0), T(1.0), T(0.0));
  T overlap = acts * (depth + joint[PullOffGap]);
  Adhesion<T> adhesion = {T(0.0), T(0.0), T(0.0)};
  if (adheres) {
    adhesion = adhesionOf(joint, depth, acts);
    overlap = select(joint[JkrPullOff] > T(0.0), adhesion.hertzOverlap, overlap);
  }
  const T closing = -acts * dot(encounter.velocity, normal);

  const Spring<T> spring = normalSpring(joint, overlap);
  const T stiffness = acts * spring.stiffness;
  const T dashpot = T(2.0) * acts * joint[DampingRatio] * sqrt(encounter.mass * spring.secant);
  const LastStep<T> last =
      lastStepOf(joint, overlap, spring.stiffness, encounter.mass, closing, memory.closing, step);
  const T push = spring.force + dashpot * last.approach;
  const T isNew = select(abs(memory.closing) > T(0.0), T(0.0), T(1.0));
  memory.closing = closing;
  const T load = sticks ? push : max(push, T(0.0));
  // Adhesion lets friction act under a pull too (Thornton, 1991).
  const T bearing =
      adheres ? max(load - adhesion.pull + T(2.0) * acts * joint[JkrPullOff], T(0.0)) : load;

  const T shearStiffness = joint[ShearRatio] * stiffness;
  const T shearDashpot = select(joint[ShearRatio] > T(0.0), T(0.5) * dashpot, T(0.0));
  memory.shear = across(memory.shear, normal);
  const Vec<T, 3> friction = resist(memory.shear, last.kept, across(encounter.velocity, normal),
                                    last.meanStiffness * shearStiffness * step, shearDashpot,
                                    sticks ? T(HUGE_VAL) : joint[Friction] * bearing);

  Reaction<T> result = {makeVec<T, 3>([&](int a) { return load * normal[a] + friction[a]; }),
                        {T(0.0), T(0.0), T(0.0)},
                        spring.force,
                        spring.energy,
                        ratioOrZero(dot(memory.shear, memory.shear), T(2.0) * shearStiffness),
                        T(2.0) * stiffness + T(3.0) * shearStiffness,
                        dashpot + shearDashpot};
  if (parts != Parts::Sliding) {
    resistRolling(joint, parts == Parts::All, encounter,
                  {stiffness, dashpot, abs(bearing), last.kept, step}, memory, result);
  }
  if (adheres) {
    addPull(adhesion.pull, result.energy + adhesion.energy, depth, normal, result);
    const T excess = select(adhesion.pull > T(0.0),
                            excessOfJump(depth, joint[JkrGap], closing * step, isNew), T(0.0));
    for (int a = 0; a < 3; ++a) {
      result.force[a] += excess * (spring.force - adhesion.pull) * normal[a];
    }
  }
  if (anyOf<T>(joint[Pull] > T(0.0))) {
    addCohesion(joint, encounter, depth, acts, memory, result);
  }
  return result;
}

/// That of a belt's surface where it has this normal. It keeps its speed round a pulley.
template <class T>
PM_PORTABLE Vec<T, 3> alongBelt(const Vec<T, 3>& velocity, const Vec<T, 3>& normal) {
  const Vec<T, 3> along = across(velocity, normal);
  const T squared = dot(along, along);
  const T whole = dot(velocity, velocity);
  const T scale = select(squared > T(1e-8) * whole, sqrt(whole / squared), T(0.0));
  return makeVec<T, 3>([&](int a) { return scale * along[a]; });
}

/// The normal force times the speed of sliding, from which Archard's wear follows. A contact that
/// sticks moves only by its elastic give, and does not count.
template <class T>
PM_PORTABLE T loadedSliding(T friction, const Vec<T, 3>& force, const Vec<T, 3>& velocity,
                            const Vec<T, 3>& normal) {
  const T push = max(dot(force, normal), T(0.0));
  const T limit = T(0.99) * friction * push;
  const Vec<T, 3> shear = across(force, normal);
  const Vec<T, 3> sliding = across(velocity, normal);
  return select(dot(shear, shear) < limit * limit, T(0.0), push * sqrt(dot(sliding, sliding)));
}

/// Adds the drag of a film of liquid, as far as the other side's friction can carry it.
template <class T>
PM_PORTABLE void addFilmDrag(T dashpot, T friction, bool sticks, const Encounter<T>& encounter,
                             Reaction<T>& result) {
  const Vec<T, 3> sliding = across(encounter.velocity, encounter.normal);
  const Vec<T, 3> drag =
      limited(makeVec<T, 3>([&](int a) { return dashpot * sliding[a]; }),
              sticks ? T(HUGE_VAL) : friction * max(dot(result.force, encounter.normal), T(0.0)));
  for (int a = 0; a < 3; ++a) {
    result.force[a] -= drag[a];
  }
  result.damping += T(0.5) * (sticks ? dashpot : select(friction > T(0.0), dashpot, T(0.0)));
}

}  // namespace pm::dem::law
