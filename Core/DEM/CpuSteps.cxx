#include "Core/DEM/Steps.h"

namespace pm::dem {
namespace {

// Each computes on this rank alone, and exchanges with the others between two such passes.
class CpuSteps final : public Steps {
 public:
  explicit CpuSteps(ParticleSet& particles)
      : particles_(particles),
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

  void addContactForces(const Stride& stride) override {
    if (contacts_.hasLiquid()) {
      contacts_.findPressures(stride.size, stride.threads);
      contacts_.exchangePressures();
    }
    const std::vector<float> none;
    contacts_.addForces(stride.size, lattices_ != nullptr ? lattices_->stableStep().ofSites : none,
                        stride.threads);
  }

  void gatherClumpLoads(const Stride& stride) override {
    particles_.clumps.gatherLoads(contacts_, stride.threads);
  }

  CriticalRate criticalRate() const override {
    CriticalRate rate = contacts_.criticalRate();
    rate.include(particles_.clumps.criticalRate());
    return rate;
  }

  ParticleSet& particles_;
  Lattices* lattices_;
  ContactSystem& contacts_;
};

}  // namespace

std::unique_ptr<Steps> cpuSteps(ParticleSet& particles) {
  return std::make_unique<CpuSteps>(particles);
}

}  // namespace pm::dem
