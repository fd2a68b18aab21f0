#pragma once

#include "Core/Materials/Metal.h"
#include "Core/Materials/SoilLaw.h"
#include "Core/Math/Geometry.h"

// Isotropic laws along the principal axes of a strain, which is logarithmic unless it is small.
namespace pm::fea {

struct PrincipalResponse {
  Vector3 stress;  ///< Kirchhoff.
  Matrix3 moduli;  ///< Its derivatives by the strains.
  Vector3 elasticStrain;
  double energy;  ///< These are for each unit of initial volume.
  double plasticStrain = 0;
  double leastShear = -HUGE_VAL;  ///< Of the tangent.
};

/// As materials::StVenantKirchhoff.
inline PrincipalResponse hookeanAt(const Vector3& strain, double mu, double lambda, bool isLinear) {
  const Vector3 green = isLinear ? strain : Vector3((2 * strain).array().expm1() / 2);
  const Vector3 squares = isLinear ? Vector3::Ones() : Vector3(2 * green.array() + 1);
  const Vector3 piola = 2 * mu * green.array() + lambda * green.sum();
  PrincipalResponse response{squares.cwiseProduct(piola), lambda * squares * squares.transpose(),
                             strain, piola.dot(green) / 2};
  response.moduli.diagonal() += 2 * mu * squares.cwiseAbs2();
  if (!isLinear) {
    const double crush = std::max(std::log(0.75) - strain.sum(), 0.0);
    const double modulus = lambda + 2 * mu;
    response.moduli.diagonal() += 2 * response.stress;
    response.moduli.array() += 6 * modulus * crush;
    response.stress.array() -= 3 * modulus * crush * crush;
    response.energy += modulus * crush * crush * crush;
    response.elasticStrain = strain.array().expm1();
  }
  return response;
}

/// Metal's law in L dimensions, with a trial strain in place of a step.
template <int L>
class MetalReturn {
 public:
  using Metal = materials::Metal;

  MetalReturn(const double* constants, materials::Curve curve, double plasticStrain)
      : constants_(constants), curve_(curve), plasticStrain_(plasticStrain) {}

  /// A plate ignores the last strain.
  PrincipalResponse at(const Vector3& trial, bool wantsModuli) const {
    PrincipalResponse response = withoutModuli(trial);
    const double mu = constants_[Metal::Mu];
    const double lambda = constants_[Metal::Lambda];
    const double flow = response.plasticStrain - plasticStrain_;
    if (flow <= 1e-7 * constants_[Metal::Yield] || !wantsModuli) {
      auto own = response.moduli.topLeftCorner<L, L>();
      own.setConstant(L == 3 ? lambda : 2 * mu * lambda / (lambda + 2 * mu));
      own.diagonal().array() += 2 * mu;
      return response;
    }
    // Differences that stay on this side of the yield surface.
    const double nudge = std::min(flow / 10, 1e-4 * constants_[Metal::Yield]);
    for (int a = 0; a < L; ++a) {
      response.moduli.col(a) = (withoutModuli(trial + nudge * Vector3::Unit(a)).stress -
                                withoutModuli(trial - nudge * Vector3::Unit(a)).stress) /
                               (2 * nudge);
    }
    response.moduli = (response.moduli + response.moduli.transpose()).eval() / 2;
    return response;
  }

 private:
  PrincipalResponse withoutModuli(const Vector3& trial) const {
    std::array<double, materials::stateCount<Metal, L>> state{plasticStrain_};
    Metal::resume(state.data(),
                  makeMat<double, L>([&](int i, int j) { return i == j ? trial[i] : 0; }), 0);
    materials::Step<double, L> step{scaledIdentity<double, L>(0), 0};
    step.hardening = curve_;
    Metal::update(state.data(), constants_, step);
    const auto response = Metal::respond(state.data(), constants_, step.increment);
    return {embed(response.kirchhoff, 0).diagonal(), Matrix3::Zero(),
            embed(response.strain, response.thicknessStrain).diagonal(), response.energy,
            state[Metal::PlasticStrain]};
  }

  const double* constants_;
  materials::Curve curve_;
  double plasticStrain_;
};

/// SoilLaw's return, with associated flow; see statics::Soils.
inline PrincipalResponse soilAt(const Vector3& trial, materials::MohrCoulomb<double> criterion,
                                double mu, bool wantsModuli) {
  // This share of the trial stress stays, or cracked soil would have no one solution.
  constexpr double leastStiffness = 1e-6;
  criterion.dilation = criterion.friction;
  const auto responseAt = [&](const Vector3& strain) {
    const auto end = criterion.returnFrom({strain[0], strain[1], strain[2]});
    const Vector3 elastic(end.strain.at);
    const Vector3 borne = elastic + leastStiffness * (strain - elastic);
    const Vector3 stress = 2 * mu * (borne.array() + criterion.coupling * borne.sum());
    return PrincipalResponse{stress, Matrix3::Zero(), elastic, stress.dot(elastic) / 2,
                             materials::SoilLaw::plasticStrainOfSlip * end.slip};
  };
  PrincipalResponse response = responseAt(trial);
  response.moduli = 2 * mu * (Matrix3::Identity().array() + criterion.coupling);
  const double flow = (trial - response.elasticStrain).norm();
  if (wantsModuli && flow > 1e-9 * trial.norm()) {
    // The return is linear piece by piece.
    const double nudge = std::min(flow / 10, 1e-6 * trial.norm());
    Matrix3 moduli;
    for (int a = 0; a < 3; ++a) {
      moduli.col(a) = (responseAt(trial + nudge * Vector3::Unit(a)).stress -
                       responseAt(trial - nudge * Vector3::Unit(a)).stress) /
                      (2 * nudge);
    }
    response.moduli = (moduli + moduli.transpose()) / 2;
    response.leastShear = leastStiffness * mu;
  }
  return response;
}

}  // namespace pm::fea
