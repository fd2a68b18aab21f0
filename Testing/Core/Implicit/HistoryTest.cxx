#include <gtest/gtest.h>

#include "Core/Implicit/Simulations.h"
#include "Testing/Core/Scenes.h"

namespace pm::test {
namespace {

// One bar along x, held at node 0 and pulled at node 1, that yields with kinematic hardening.
class YieldingBar final : public statics::Structure {
 public:
  static constexpr double stiffness = 1000;
  static constexpr double hardening = 250;
  static constexpr double yieldForce = 2;

  YieldingBar() : nodes_{{Vector3::Zero(), Vector3::UnitX()}, {0, 0}, {1, 1}, {1, 1}, {1, 1}} {
    constraints_.holds = {{0, 0, 0}, {0, 1, 0}, {1, 1, 0}};
    constraints_.pushes = {{1, Vector3::UnitX(), 0}};
  }

 private:
  const Particles& nodes() const override { return nodes_; }
  const NodalConstraints& constraints() const override { return constraints_; }
  int elementCount() const override { return 1; }
  void listNodes(int /*element*/, std::vector<int>& list) const override { list = {0, 1}; }

  double slipAt(const Points& displacements) const {
    const double trial = stiffness * (displacements[1].x() - slip_) - hardening * slip_;
    return slip_ + (trial - std::clamp(trial, -yieldForce, yieldForce)) / (stiffness + hardening);
  }

  void respond(int /*element*/, const Points& displacements,
               statics::Response& response) const override {
    const double slip = slipAt(displacements);
    const double stretch = displacements[1].x() - slip;
    const Eigen::Vector4d along(-1, 0, 1, 0);
    response.energy = (stiffness * stretch * stretch + hardening * slip * slip) / 2 +
                      yieldForce * std::abs(slip - slip_);
    response.gradient = stiffness * stretch * along;
    if (response.tangent.size() > 0) {
      const double share = slip == slip_ ? 1 : hardening / (stiffness + hardening);
      response.tangent = share * stiffness * along * along.transpose();
    }
  }

  bool hasHistory() const override { return true; }
  void commit(const Points& displacements) override { slip_ = slipAt(displacements); }
  void transferState(const Archive& archive) override { archive.shared("Bar")("Slip", slip_); }

  Frame describe(const Points& displacements, const Vector3& gravity,
                 const std::vector<double>& /*loadFactors*/, int threads) const override {
    return describeParticles(nodes_, gravity, threads,
                             [&](int node) { return ParticleState{displacements[node]}; });
  }

  Particles nodes_;
  NodalConstraints constraints_;
  double slip_ = 0;
};

TEST(History, ABarThatHasYieldedKeepsItsSetAlsoAfterACheckpoint) {
  constexpr double peakForce = 3;
  Model model = modelOf(2, {solidBody(boxFacets(Vector3::Zero(), {1, 0.1, 0}), defaultMaterial())});
  model.supports.emplace_back().targets = upTo(0);
  model.loads.emplace_back().targets = from(1);
  model.loads[0].schedule = Schedule({0, 0, 0.5, peakForce, 1, 0});
  const auto start = [&] {
    return statics::settle(model, {}, [](auto&&...) { return std::make_unique<YieldingBar>(); });
  };
  const auto loaded = start();
  loaded->advanceTo(0.5);
  const auto resumed = start();
  resumed->restore(loaded->save());
  for (Simulation* unloaded : {loaded.get(), resumed.get()}) {
    EXPECT_NEAR(values(frameAt(*unloaded, 1), "Displacement")(0, 1),
                (peakForce - YieldingBar::yieldForce) / YieldingBar::hardening, 1e-10);
  }
}

}  // namespace
}  // namespace pm::test
