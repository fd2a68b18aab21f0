#include "Core/DEM/Steps.h"

namespace pm::dem {
namespace {

// Each computes on this rank alone, and exchanges with the others between two such passes.
class CpuSteps final : public Steps {
 public:
  CpuSteps(const Model& model, const Scene& scene, ParticleSet& particles)
      : model_(model),
        scene_(scene),
        particles_(particles),
        lattices_(particles.lattices.get()),
        contacts_(particles.contactSystem) {}

 private:
  void advanceLattices(const Stride& stride, bool hasContacts, Work& work) override {
    lattices_->advance(stride, hasContacts ? &contacts_ : nullptr, work);
    lattices_->exchangeMotion();
  }

  bool breakBonds(const Stride& stride) override { return lattices_->breakBonds(stride); }

  void advanceClumps(const Stride& stride) override { particles_.clumps.advance(stride); }

  double moveSpheres(const Stride& stride) override {
    return contacts_.move(stride, particles_.gravity(),
                          [&](Sphere& sphere) { particles_.follow(sphere); });
  }

  void findContacts(const Stride& stride) override { contacts_.findContacts(stride); }

  double addForces(const Stride& stride) override {
    if (contacts_.hasLiquid()) {
      contacts_.findPressures(stride.size, stride.threads);
      contacts_.exchangePressures();
    }
    const std::vector<float> none;
    contacts_.addForces(stride.size, lattices_ != nullptr ? lattices_->stableStep().ofSites : none,
                        stride.threads);
    if (scene_.hasOnlyLattices()) {
      return 0;
    }
    const double work = addLoads(scene_.constraints.pushes, stride);
    return work + addLoads(particles_.migration.pushes(), stride);
  }

  double addLoads(const std::vector<Push>& pushes, const Stride& stride) {
    double work = 0;
    const double now = stride.arrival;
    for (const Push& push : pushes) {
      const int slot = contacts_.slotOf(push.particle);
      if (slot >= 0 && contacts_.spheres()[slot].role != Role::Site) {
        const Sphere& sphere = contacts_.spheres()[slot];
        const Load& load = model_.loads[push.load];
        const Vector3 midway = sphere.position - stride.size / 2 * sphere.velocity;
        const bool turns = load.type == LoadType::Pressure && sphere.role == Role::Member;
        const auto forceAt = [&](const Vector3& place) -> Vector3 {
          return turns ? particles_.clumps.of(push.particle).turn * push.force
                       : push.forceAt(load, place);
        };
        contacts_.loadOf(push.particle).force +=
            load.schedule.factor(now) * forceAt(sphere.position);
        work += load.schedule.factor(now - stride.size / 2) *
                forceAt(midway).dot(stride.size * sphere.velocity);
      }
    }
    return work;
  }

  void gatherClumpLoads(const Stride& stride) override {
    particles_.clumps.gatherLoads(contacts_, stride.threads);
  }

  void collectFacetLoads() override { contacts_.collectFacetLoads(); }

  CriticalRate criticalRate() const override {
    CriticalRate rate = contacts_.criticalRate();
    rate.include(particles_.clumps.criticalRate());
    return rate;
  }

  const Model& model_;
  const Scene& scene_;
  ParticleSet& particles_;
  Lattices* lattices_;
  ContactSystem& contacts_;
};

}  // namespace

std::unique_ptr<Steps> cpuSteps(const Model& model, const Scene& scene, ParticleSet& particles) {
  return std::make_unique<CpuSteps>(model, scene, particles);
}

}  // namespace pm::dem
