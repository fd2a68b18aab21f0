#pragma once

#include "Core/FEA/Elements/Element.h"
#include "Core/FEA/Elements/PrincipalLaws.h"
#include "Core/Implicit/Structure.h"
#include "Core/Stepping/KernelSet.h"

namespace pm::fea {

/// Over μ: the part of λ that acts at each Gauss point. Hooke's law has it at ν = 0.45.
constexpr double mostPointwiseLambda = 9;

/// What a Gauss point has been through.
struct PlasticState {
  /// The inverse of the plastic right Cauchy-Green tensor, less the identity.
  std::array<double, 6> metric{};
  double plasticStrain = 0;
  double volumeSlip = 0;  ///< The dilation that it has handed to the element's other points.
  double strength = 0;    ///< The highest von Mises stress so far, if it has yielded.

  template <class Visit>
  void forColumns(Visit& visit) {
    visit("Metric", metric);
    visit("PlasticStrain", plasticStrain);
    visit("VolumeSlip", volumeSlip);
    visit("Strength", strength);
  }
};

/// What a Gauss point of soil holds besides.
struct SoilState {
  std::array<double, 6> withheld{};  ///< The excess dilation, as a change of the metric.
  double volumeRatio = 1;            ///< That its strength is scaled by.

  template <class Visit>
  void forColumns(Visit& visit) {
    visit("Withheld", withheld);
    visit("VolumeRatio", volumeRatio);
  }
};

struct CellLaw {
  Lame moduli;
  PlaneState plane;  ///< Strain in 3D.
  double thickness;
  bool isLinear;
  const double* metal = nullptr;  ///< Its constants; null for Hooke's law.
  materials::Curve curve = {};
  const PlasticState* states = nullptr;
  const double* soil = nullptr;  ///< Its constants, or null.
  const SoilState* soilStates = nullptr;
};

struct PointResult {
  Matrix3 stress = Matrix3::Zero();  ///< Cauchy.
  Matrix3 strain = Matrix3::Zero();
  double volumeRatio = 1;
  double volume = 0;  ///< At rest.
  double energy = 0;
  double plasticStrain = 0;
  double strength = HUGE_VAL;
  double mobilised = 0;  ///< The share of a soil's strength that is used.
};

/// A quadratic element for metals, soils, rings and nearly incompressible solids.
///
/// If each Gauss point had to keep its volume, the mesh would lock. So only the element's mean
/// dilation meets the whole bulk modulus (Nagtegaal, Parks and Rice 1974). That alone would make a
/// thin wall too soft, so the differences between its points have a lesser modulus. In a metal
/// they slip once they exceed any that bending gives, and so cannot add to a limit load for long.
/// A soil's strength depends on the pressure at each point, so there each keeps its own.
template <int D>
class MixedElement {
 public:
  static constexpr int nodeCount = Element<D>::nodeCount;
  static constexpr int size = D * nodeCount;
  static constexpr int pointCount = D + 1;

  MixedElement(const Element<D>& element, const Points& displacements, const CellLaw& law,
               bool wantsTangent)
      : law_(law) {
    const typename Element<D>::NodeVectors moved = element.relative(displacements);
    for (int q = 0; q < pointCount && isSound_; ++q) {
      Point& point = points_[q];
      const auto local = element.at(Element<D>::gaussPoint(q));
      Matrix3 gradient = Matrix3::Zero();
      gradient.topLeftCorner<D, D>() = moved.lazyProduct(local.gradients.transpose());
      point.gradients = local.gradients;
      point.hoops.setZero();
      double depth = law.thickness;
      if (law.plane == PlaneState::Axisymmetric) {
        const double radius = element.positionAt(Element<D>::gaussPoint(q)).x();
        point.hoops = Element<D>::shapeAt(Element<D>::gaussPoint(q)).transpose() / radius;
        gradient(2, 2) =
            point.hoops.dot(moved.row(0)) + displacements[element.node(0)].x() / radius;
        depth = 2 * M_PI * radius;
      }
      volumes_[q] = depth * local.volume / pointCount;
      deform(q, gradient, wantsTangent);
    }
    if (isSound_) {
      findPressures();
    }
  }

  void addTo(statics::Response& response) const {
    if (!isSound_) {
      response.energy = HUGE_VAL;
      return;
    }
    // The tangent is one product of these two, which have the points' swelling last.
    constexpr int rateCount = Rates::ColsAtCompileTime;
    Eigen::Matrix<double, size, (rateCount + 1) * pointCount> strains;
    decltype(strains) stresses;
    auto swelling = strains.template rightCols<pointCount>();
    Stiffening stiffening;
    for (int q = 0; q < pointCount; ++q) {
      const Rates rates = ratesAt(q);
      const Vector3 stress = points_[q].response.stress.array() + tensions_[q];
      response.energy += energyAt(q);
      Eigen::Matrix<double, size, 1>::Map(response.gradient.data()) +=
          rates.template leftCols<3>() * (volumes_[q] * stress);
      if (response.tangent.size() > 0) {
        swelling.col(q) = rates.template leftCols<3>().rowwise().sum();
        strains.template middleCols<rateCount>(rateCount * q) = rates;
        stresses.template middleCols<rateCount>(rateCount * q) = -stressRates(q, rates, stress);
        if (!law_.isLinear) {
          stiffening.add(points_[q], volumes_[q] * turned(q, stress));
        }
      }
    }
    if (response.tangent.size() > 0) {
      stresses.template rightCols<pointCount>() = swelling.lazyProduct(-volumeTangent_);
      stiffening.addTo(response.tangent);
      auto tangent = Tangent::Map(response.tangent.data());
      fastestKernelSet().subtract({tangent.data(), stresses.data(), strains.data(), size, size,
                                   size, size, static_cast<int>(strains.cols())});
      tangent.template triangularView<Eigen::StrictlyUpper>() = tangent.transpose();
    }
  }

  /// The stiffness that a stress gives at one point.
  void stiffen(int q, const Matrix3& stress, Eigen::MatrixXd& tangent) const {
    Stiffening stiffening;
    stiffening.add(points_[q], volumes_[q] * stress);
    stiffening.addTo(tangent);
  }

  PointResult resultAt(int q) const {
    const Point& point = points_[q];
    const PrincipalResponse& own = point.response;
    const bool isPlate = law_.plane == PlaneState::Stress;
    PointResult result;
    result.volumeRatio = law_.isLinear
                             ? 1
                             : std::exp(isPlate                ? own.elasticStrain.sum()
                                        : law_.soil != nullptr ? dilations_[q]
                                                               : dilations_.dot(shares()));
    // Under flow the differences are partly the mesh's, and would show as a chequerboard.
    const double tension = hasFlowed() ? tensions_.dot(shares()) : tensions_[q];
    result.stress = turned(q, own.stress.array() + tension) / result.volumeRatio;
    result.strain = turned(q, own.elasticStrain);
    result.volume = volumes_[q];
    result.energy = energyAt(q);
    result.plasticStrain = own.plasticStrain;
    result.strength = law_.metal != nullptr ? strengthAt(q) : HUGE_VAL;
    if (law_.soil != nullptr) {
      const materials::MohrCoulomb<double> criterion = criterionAt(q);
      const double high = own.stress.maxCoeff() / (2 * law_.moduli.mu);
      const double low = own.stress.minCoeff() / (2 * law_.moduli.mu);
      const double strength = 2 * criterion.cohesion - criterion.friction * (high + low);
      result.mobilised = high - low < strength ? (high - low) / strength : 1;
    }
    return result;
  }

  bool isSound() const { return isSound_; }

  /// Of a soil in this increment.
  struct Flow {
    std::array<double, 6> excess;  ///< As SoilState::withheld.
    double relaxation;             ///< The share of a change in that which a triaxial test needs.
    double volumeRatio;
    double volume;
    Vector3 elasticStrain;
  };
  Flow flowAt(int q) const {
    const Point& point = points_[q];
    const materials::MohrCoulomb<double> criterion = criterionAt(q);
    const Vector3 flow = point.strain - point.response.elasticStrain;
    const Vector3 longer = flow.cwiseMax(0);
    const Vector3 shorter = longer - flow;
    const double slip = shorter.sum() / (1 - criterion.friction);
    Vector3 excess = Vector3::Zero();
    if (slip > 0 && longer.sum() > 0) {
      excess = (criterion.friction - criterion.dilation) * slip *
               (longer / longer.sum() + shorter / shorter.sum());
    }
    return {asMetric(q, squaresOf(point.strain) - squaresOf(point.strain - excess)),
            (1 - criterion.friction) / (1 - criterion.dilation),
            law_.isLinear ? 1 : std::exp(dilations_[q]), volumes_[q], point.response.elasticStrain};
  }

  /// The state that has the same stress without any displacement.
  PlasticState restingStateAt(int q, bool isLinear) const {
    const Point& point = points_[q];
    Vector3 strain = point.response.elasticStrain;
    strain.z() *= law_.plane == PlaneState::Stress ? 0 : 1;
    PlasticState state = law_.states != nullptr ? law_.states[q] : PlasticState();
    state.metric =
        asMetric(q, isLinear ? Vector3(2 * strain) : Vector3((2 * strain).array().expm1()));
    state.volumeSlip = law_.soil != nullptr ? 0 : slips_[q] - dilations_[q];
    return state;
  }

  PlasticState stateAt(int q) const {
    const Point& point = points_[q];
    PlasticState state = law_.states[q];
    state.volumeSlip += slips_[q];
    if (point.response.plasticStrain > state.plasticStrain || law_.soil != nullptr) {
      Vector3 change = squaresOf(point.response.elasticStrain) - squaresOf(point.strain);
      change.z() *= law_.plane == PlaneState::Stress ? 0 : 1;
      Packed::Map(state.metric.data()) = metricAt(q) + Packed::Map(asMetric(q, change).data());
      const Vector3& stress = point.response.stress;
      state.plasticStrain = point.response.plasticStrain;
      state.strength = std::sqrt(1.5) * (stress.array() - stress.mean()).matrix().norm();
    }
    return state;
  }

 private:
  static constexpr int shearCount = D == 2 ? 1 : 3;
  using ByPoint = Eigen::Matrix<double, pointCount, 1>;
  using Packed = Eigen::Matrix<double, 6, 1>;
  using Tangent = Eigen::Matrix<double, size, size>;
  // Of strain in the principal axes, by each displacement: the normal ones, then the shears.
  using Rates = Eigen::Matrix<double, size, 3 + shearCount>;

  struct Point {
    typename Element<D>::NodeVectors gradients;  // These two are in the deformed shape.
    Eigen::Matrix<double, 1, nodeCount> hoops;
    Matrix3 inverse = Matrix3::Identity();  // Of the deformation gradient.
    Matrix3 axes;
    Vector3 strain;
    PrincipalResponse response;
  };

  // The stiffness that stresses give, between nodes.
  struct Stiffening {
    using ByNodes = Eigen::Matrix<double, nodeCount, nodeCount>;
    ByNodes alongAll = ByNodes::Zero();
    ByNodes radial = ByNodes::Zero();

    void add(const Point& point, const Matrix3& stressTimesVolume) {
      const Eigen::Matrix<double, nodeCount, D> gradients = point.gradients.transpose();
      alongAll +=
          gradients.lazyProduct((stressTimesVolume.topLeftCorner<D, D>() * point.gradients).eval());
      if constexpr (D == 2) {
        radial += (stressTimesVolume(2, 2) * point.hoops.transpose()).lazyProduct(point.hoops);
      }
    }
    void addTo(Eigen::MatrixXd& tangent) const {
      for (Eigen::Index b = 0; b < nodeCount; ++b) {
        for (Eigen::Index a = 0; a < nodeCount; ++a) {
          tangent.block<D, D>(D * a, D * b).diagonal().array() += alongAll(a, b);
          tangent(D * a, D * b) += radial(a, b);
        }
      }
    }
  };

  // The squared stretches, less 1.
  Vector3 squaresOf(const Vector3& strain) const {
    return law_.isLinear ? Vector3(2 * strain) : Vector3((2 * strain).array().expm1());
  }
  Matrix3 turned(int q, const Vector3& values) const {
    return points_[q].axes * values.asDiagonal() * points_[q].axes.transpose();
  }
  std::array<double, 6> asMetric(int q, const Vector3& squares) const {
    const Matrix3 pulledBack =
        points_[q].inverse * turned(q, squares) * points_[q].inverse.transpose();
    std::array<double, 6> metric{};
    for (int j = 0; j < 3; ++j) {
      for (int i = 0; i <= j; ++i) {
        metric[symmetricIndex<3>(i, j)] = pulledBack(i, j);
      }
    }
    return metric;
  }
  Packed metricAt(int q) const {
    Packed metric = Packed::Zero();
    if (law_.states != nullptr) {
      metric = Packed::Map(law_.states[q].metric.data());
    }
    if (law_.soil != nullptr) {
      metric += Packed::Map(law_.soilStates[q].withheld.data());
    }
    return metric;
  }
  materials::MohrCoulomb<double> criterionAt(int q) const {
    return materials::SoilLaw::criterionOf(law_.soil, law_.states[q].plasticStrain, 0.0,
                                           law_.soilStates[q].volumeRatio);
  }
  ByPoint shares() const { return volumes_ / volumes_.sum(); }
  bool hasFlowed() const {
    return std::any_of(points_.begin(), points_.end(),
                       [](const Point& point) { return point.response.plasticStrain > 0; });
  }
  double strengthAt(int q) const {
    using materials::Metal;
    return std::max(law_.states[q].strength, 2 * law_.metal[Metal::Mu] * law_.metal[Metal::Yield]);
  }
  double energyAt(int q) const {
    return volumes_[q] *
           (points_[q].response.energy + tensions_[q] * (dilations_[q] - slips_[q]) / 2);
  }

  // The third axis of a 2D element stays across the plane.
  static Principal<double, 3> principalIn(Mat<double, 3> matrix) {
    auto axes = scaledIdentity<double, 3>(1);
    rotateToDiagonal<0, 1>(matrix, axes);
    for (int sweep = 0; D == 3 && sweep < 8; ++sweep) {
      if (matrix(0, 2) * matrix(0, 2) + matrix(1, 2) * matrix(1, 2) <=
          1e-26 * squaredNorm(matrix)) {
        break;
      }
      rotateToDiagonal<0, 2>(matrix, axes);
      rotateToDiagonal<1, 2>(matrix, axes);
      rotateToDiagonal<0, 1>(matrix, axes);
    }
    return {{matrix(0, 0), matrix(1, 1), matrix(2, 2)}, axes};
  }

  void deform(int q, const Matrix3& gradient, bool wantsTangent) {
    Point& point = points_[q];
    const auto plain = makeMat<double, 3>([&](int i, int j) { return gradient(i, j); });
    const auto metric = unpackSymmetric<double, 3>(metricAt(q).data());
    const Principal<double, 3> principal =
        principalIn(law_.isLinear ? makeSymmetric<double, 3>([&](int i, int j) {
          return metric(i, j) + plain(i, j) + plain(j, i);
        })
                                  : deformed(metric, plain));
    point.axes = embed(principal.axes, 0);
    point.strain = Vector3(principal.values.at) / 2;
    dilations_[q] = gradient.trace();
    if (!law_.isLinear) {
      const double excess = determinantExcess(plain);
      isSound_ = excess > -1 && gradient(2, 2) > -1 && point.strain.minCoeff() > -0.5;
      dilations_[q] = std::log1p(excess);
      point.strain = (2 * point.strain).array().log1p() / 2;
      point.inverse = (Matrix3::Identity() + gradient).inverse();
      point.gradients =
          (point.inverse.template topLeftCorner<D, D>().transpose() * point.gradients).eval();
      point.hoops *= point.inverse(2, 2);
    }
    point.response = responseAt(q, wantsTangent);
    dilations_[q] -= law_.states != nullptr ? law_.states[q].volumeSlip : 0;
  }

  // Without the part that findPressures() adds.
  PrincipalResponse responseAt(int q, bool wantsTangent) const {
    const Vector3& strain = points_[q].strain;
    const auto& [mu, lambda, across, thinning] = law_.moduli;
    if (law_.soil != nullptr) {
      PrincipalResponse response = soilAt(strain, criterionAt(q), mu, wantsTangent);
      response.plasticStrain += law_.states[q].plasticStrain;
      return response;
    }
    if (law_.metal == nullptr) {
      return hookeanAt(strain, mu, std::min(lambda, mostPointwiseLambda * mu), law_.isLinear);
    }
    if (D == 2 && law_.plane == PlaneState::Stress) {
      return MetalReturn<2>(law_.metal, law_.curve, law_.states[q].plasticStrain)
          .at(strain, wantsTangent);
    }
    PrincipalResponse response =
        MetalReturn<3>(law_.metal, law_.curve, law_.states[q].plasticStrain)
            .at(strain.array() - strain.mean(), wantsTangent);
    response.elasticStrain.array() += strain.mean();
    response.moduli.array() -= lambda + 2 * mu / 3;
    return response;
  }

  void findPressures() {
    // Over the yield stress. A fully plastic section in bending has 1/√3.
    constexpr double mostSpread = 0.6;
    const double mu = law_.moduli.mu;
    const double pointwise = std::min(law_.moduli.lambda, mostPointwiseLambda * mu);
    const bool isWhole = law_.metal != nullptr && law_.plane != PlaneState::Stress;
    const double ofSpread = isWhole ? pointwise + 2 * mu / 3 : 0;
    const double ofMean = law_.soil != nullptr ? 0 : law_.moduli.lambda - pointwise + ofSpread;

    const ByPoint weights = shares();
    const double mean = dilations_.dot(weights);
    const ByPoint spread = dilations_.array() - mean;
    const double squared = spread.cwiseAbs2().dot(weights);
    double limit = 0;
    for (int q = 0; q < pointCount && isWhole; ++q) {
      limit += mostSpread * weights[q] * strengthAt(q);
    }
    const double trial = ofSpread * std::sqrt(squared);
    const double kept = trial > limit ? limit / trial : 1;
    slips_ = (1 - kept) * spread;
    tensions_ = ofMean * mean + kept * ofSpread * spread.array();
    volumeTangent_ = (ofMean - kept * ofSpread) * volumes_ * weights.transpose();
    volumeTangent_.diagonal() += kept * ofSpread * volumes_;
    if (kept < 1) {
      volumeTangent_ -= kept * ofSpread / squared * volumes_.cwiseProduct(spread) *
                        weights.cwiseProduct(spread).transpose();
    }
  }

  Rates ratesAt(int q) const {
    const Point& point = points_[q];
    const auto axes = point.axes.template topLeftCorner<D, D>();
    const typename Element<D>::NodeVectors along = axes.transpose().lazyProduct(point.gradients);
    Rates rates = Rates::Zero();
    for (int node = 0; node < nodeCount; ++node) {
      auto own = rates.template middleRows<D>(D * node);
      own(0, 2) = point.hoops[node];
      for (int a = 0; a < D; ++a) {
        own.col(a) = along(a, node) * axes.col(a);
      }
      for (int a = 0; a < shearCount; ++a) {
        const int b = (a + 1) % 3;
        own.col(3 + a) = along(a, node) * axes.col(b) + along(b, node) * axes.col(a);
      }
    }
    return rates;
  }

  // Times the point's volume.
  Rates stressRates(int q, const Rates& rates, const Vector3& stress) const {
    const Point& point = points_[q];
    const PrincipalResponse& own = point.response;
    Matrix3 normal = own.moduli;
    normal.diagonal() -= (law_.isLinear ? 0 : 2) * stress;
    Rates stresses;
    stresses.template leftCols<3>() = rates.template leftCols<3>().lazyProduct(normal);
    for (int a = 0; a < shearCount; ++a) {
      const int b = (a + 1) % 3;
      const double apart = point.strain[a] - point.strain[b];
      const bool areApart = std::abs(apart) > 1e-6 * point.strain.norm() + 1e-14;
      double shear = areApart ? (own.stress[a] - own.stress[b]) / (2 * apart)
                              : (own.moduli(a, a) - own.moduli(a, b)) / 2;
      shear = std::max(shear, own.leastShear);
      if (!law_.isLinear) {
        shear = shear * (areApart ? apart / std::tanh(apart) : 1) - (stress[a] + stress[b]) / 2;
      }
      stresses.col(3 + a) = shear * rates.col(3 + a);
    }
    return volumes_[q] * stresses;
  }

  CellLaw law_;
  bool isSound_ = true;
  std::array<Point, pointCount> points_;
  ByPoint volumes_;
  ByPoint dilations_;  // Less what has slipped before.
  ByPoint slips_;
  ByPoint tensions_;
  Eigen::Matrix<double, pointCount, pointCount> volumeTangent_;
};

}  // namespace pm::fea
