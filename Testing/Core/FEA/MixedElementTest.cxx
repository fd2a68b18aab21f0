#include <gtest/gtest.h>

#include <random>

#include "Core/FEA/Elements/MixedElement.h"

namespace pm::fea {
namespace {

// One element of a hardening metal, which has yielded once before.
template <int D>
class YieldedElement {
 public:
  YieldedElement(PlaneState plane, bool isLinear) {
    using Shape = Element<D>;
    mesh_.cells = Eigen::VectorXi::LinSpaced(Shape::nodeCount, 0, Shape::nodeCount - 1);
    for (int node = 0; node < Shape::nodeCount; ++node) {
      mesh_.nodes.emplace_back(2, 0, 0);
      mesh_.nodes.back().head<D>() += Shape::placeOf(node).template tail<D>();
    }
    const std::map<std::string, double> steel = {{"YoungsModulus", 200},
                                                 {"PoissonsRatio", 0.3},
                                                 {"YieldStress", 0.3},
                                                 {"HardeningModulus", 2}};
    materials::Metal::prepare({[&](const char* name) { return steel.at(name); }, D, plane, 1},
                              constants_.data());
    law_ = {lameOf(200, 0.3, D, plane), plane, 1, isLinear, constants_.data(), {}, states_.data()};
    const MixedElement<D> element = at(randomMotion(0.02));
    for (int q = 0; q <= D; ++q) {
      states_[q] = element.stateAt(q);
      EXPECT_GT(states_[q].plasticStrain, 0);
    }
  }

  Eigen::VectorXd randomMotion(double size) {
    std::uniform_real_distribution<double> entry(-size, size);
    return Eigen::VectorXd::NullaryExpr(MixedElement<D>::size, [&] { return entry(random_); });
  }

  statics::Response respond(const Eigen::VectorXd& motion) const {
    statics::Response response;
    response.gradient.setZero(motion.size());
    response.tangent.setZero(motion.size(), motion.size());
    at(motion).addTo(response);
    return response;
  }

 private:
  MixedElement<D> at(const Eigen::VectorXd& motion) const {
    Points displacements(mesh_.nodes.size(), Vector3::Zero());
    for (std::size_t node = 0; node < displacements.size(); ++node) {
      displacements[node].head<D>() = motion.segment<D>(D * node);
    }
    return {Element<D>(mesh_, 0), displacements, law_, true};
  }

  std::mt19937 random_{1};
  SimplexMesh mesh_;
  std::array<double, materials::Metal::constantCount> constants_{};
  std::array<PlasticState, D + 1> states_{};
  CellLaw law_{};
};

template <int D>
void expectConsistentTangent(PlaneState plane) {
  for (const bool isLinear : {true, false}) {
    YieldedElement<D> element(plane, isLinear);
    for (int trial = 0; trial < 20; ++trial) {
      const Eigen::VectorXd motion = element.randomMotion(0.02);
      const Eigen::VectorXd way = element.randomMotion(1e-8);
      const Eigen::VectorXd change =
          (element.respond(motion + way).gradient - element.respond(motion - way).gradient) / 2;
      EXPECT_LT((element.respond(motion).tangent * way - change).norm(), 1e-4 * change.norm())
          << "linear: " << isLinear << ", trial " << trial;
    }
  }
}

TEST(MixedElement, TangentIsTheSlopeOfTheForcesIn3D) {
  expectConsistentTangent<3>(PlaneState::Strain);
}

TEST(MixedElement, TangentIsTheSlopeOfTheForcesInEachPlaneState) {
  for (const PlaneState plane :
       {PlaneState::Stress, PlaneState::Strain, PlaneState::Axisymmetric}) {
    SCOPED_TRACE(static_cast<int>(plane));
    expectConsistentTangent<2>(plane);
  }
}

}  // namespace
}  // namespace pm::fea
