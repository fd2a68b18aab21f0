#pragma once

#include "Core/Materials/MohrCoulomb.h"

namespace pm::materials {

/// The law of Soil and Sand: Hencky's elasticity, and Mohr-Coulomb plasticity that softens from a
/// peak to a residual strength. In 2D it is never in plane stress.
struct SoilLaw : Law {
  static constexpr int flags = HasStrength | IsSoil | Locks | ShearsAtWalls;
  static constexpr std::array<StateColumn, 5> columnsWith(StateColumn plasticVolume) {
    return {output("PlasticStrain"), plasticVolume, StateColumn{"Gap"},
            StateColumn{"ElasticStrain", StateColumn::Symmetric},
            StateColumn{"ThicknessStrain", StateColumn::ScalarIn2D}};
  }
  enum { PlasticStrain, PlasticVolume, Gap, Strain };
  /// As in MohrCoulomb, at the peak. Those that soften are followed by what they lose.
  enum {
    Mu,
    Lambda,
    Friction,
    LostFriction,
    Cohesion,
    LostCohesion,
    Dilation,
    Tension,
    Softening,  ///< For each unit of plastic strain.
    constantCount
  };

  /// Real soil stops dilating at its critical state. A mesh is not sheared that far.
  static constexpr double mostPlasticVolume = 0.3;
  /// A strength, over 2μ, that is never reached.
  static constexpr double most = 1e9;

  /// With angles in degrees.
  struct Strength {
    double frictionAngle;
    double cohesion;
  };

  static void prepareWith(const Inputs& inputs, Strength peak, Strength residual,
                          double* constants) {
    const Lame moduli = inputs.moduli(PlaneState::Strain);
    const auto sineOf = [](Strength own) { return std::sin(own.frictionAngle * M_PI / 180); };
    const auto cohesionOf = [&](Strength own) {
      return min(own.cohesion * std::cos(own.frictionAngle * M_PI / 180) / (2 * moduli.mu), most);
    };
    constants[Mu] = moduli.mu;
    constants[Lambda] = moduli.lambda;
    constants[Friction] = min(sineOf(peak), 0.999);
    constants[LostFriction] = max(constants[Friction] - sineOf(residual), 0.0);
    constants[Cohesion] = inputs.staysElastic ? most : cohesionOf(peak);
    constants[LostCohesion] = cohesionOf(peak) - cohesionOf(residual);
    constants[Dilation] = constants[Softening] = 0;
    constants[Tension] = most;
  }

  /// Strengths are of Cauchy's stress, so for Kirchhoff's they are scaled by the volume ratio.
  template <class T>
  PM_PORTABLE static MohrCoulomb<T> criterionOf(const T* constants, T plasticStrain,
                                                T plasticVolume, T volumeRatio) {
    const T softened = min(constants[Softening] * plasticStrain, T(1.0));
    const T friction = constants[Friction] - softened * constants[LostFriction];
    const T cohesion = volumeRatio * (constants[Cohesion] - softened * constants[LostCohesion]);
    const T dilation = select(plasticVolume < T(mostPlasticVolume),
                              min((T(1.0) - softened) * constants[Dilation], friction), T(0.0));
    return {friction, dilation, cohesion,
            min(volumeRatio * constants[Tension], cohesion / max(friction, T(1e-9))),
            constants[Lambda] / (T(2.0) * constants[Mu])};
  }

  template <class T>
  PM_PORTABLE static ShearStrength<T> shearStrength(const T* state, const T* constants) {
    const MohrCoulomb<T> own = criterionOf(constants, state[PlasticStrain], T(0.0), T(1.0));
    const T secant = T(1.0) / sqrt(T(1.0) - own.friction * own.friction);
    return {T(2.0) * constants[Mu] * own.cohesion * secant, own.friction * secant, T(0.0)};
  }

  /// With friction, a point whose pressure falls gives way, so a grid locks less: a footing bears
  /// 8% too much at 0°, and 1% at 30°. This is the sine from which on nothing is done about it.
  static constexpr double frictionThatUnlocks = 0.499;

  /// How much of the cure for that it needs, from 0 to 1.
  template <class T>
  PM_PORTABLE static T locking(const T* state, const T* constants) {
    const T friction = criterionOf(constants, state[PlasticStrain], T(0.0), T(1.0)).friction;
    const T left = max(T(1.0) - T(1 / frictionThatUnlocks) * friction, T(0.0));
    return left * left;
  }

  static constexpr double plasticStrainOfSlip = 1.1547005383792515;  // √(4/3)

  /// Grains that part leave a gap, which must close before they press again (Tampubolon et al.
  /// 2017). It lies across the axis of the highest stress.
  template <class T, int D>
  PM_PORTABLE static void update(T* state, const T* constants, const Step<T, D>& step) {
    constexpr double gapThatTears = 0.1;
    // A lone grain keeps its rate of strain, and would swell without end.
    constexpr double widestGap = 5;
    // More than a step can close. The whole gap would drown the strain in a float.
    constexpr double gapInPlay = 0.05;
    Principal<T, D> principal =
        principalOf(strainedFurther(unpackSymmetric<T, D>(state + Strain), step.increment));
    T* const across = D == 2 ? state + Strain + symmetricCount<D> : &principal.values[D - 1];
    Vec<T, 3> trial = {principal.values[0], principal.values[1], *across};
    const T volume = trial[0] + trial[1] + trial[2] + state[PlasticVolume];

    const T released = min(state[Gap], T(gapInPlay));
    const auto isFirst = !(trial[0] < max(trial[1], trial[2]));
    const auto isSecond = (!isFirst) & !(trial[1] < trial[2]);
    trial[0] += select(isFirst, released, T(0.0));
    trial[1] += select(isSecond, released, T(0.0));
    trial[2] += select(isFirst | isSecond, T(0.0), released);

    MohrCoulomb<T> criterion = criterionOf(constants, state[PlasticStrain], state[PlasticVolume],
                                           T(1.0) + volume * (T(1.0) + T(0.5) * volume));
    criterion.tension = min(criterion.tension, T(100.0) * criterion.cohesion) *
                        max(T(1.0) - T(1 / gapThatTears) * state[Gap], T(0.0));
    const typename MohrCoulomb<T>::Return end = criterion.returnFrom(trial);
    state[PlasticStrain] += T(plasticStrainOfSlip) * end.slip;
    state[PlasticVolume] += T(2.0) * criterion.dilation * end.slip;
    state[Gap] = min(state[Gap] - released + end.opening, T(widestGap));
    principal.values[0] = end.strain[0];
    principal.values[1] = end.strain[1];
    *across = end.strain[2];
    packSymmetric(principal.assemble(), state + Strain);
  }

  /// To first order.
  template <class T, int D>
  PM_PORTABLE static T volumeRatioOf(const T* state) {
    return T(1.0) + state[PlasticVolume] + trace(unpackSymmetric<T, D>(state + Strain));
  }

  template <class T, int D>
  PM_PORTABLE static Response<T, D> respond(const T* state, const T* constants,
                                            const Mat<T, D>& /*rate*/) {
    Response<T, D> response = henckyOf<T, D>(state + Strain, constants[Mu], constants[Lambda]);
    response.volumeRatio *= exp(state[PlasticVolume]);
    return response;
  }

  template <int D>
  static void resume(double* state, const Mat<double, D>& strain, double across) {
    setElasticStrain(state + Strain, strain, across);
  }
};

}  // namespace pm::materials
