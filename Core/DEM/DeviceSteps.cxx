#include <utility>

#include "Core/DEM/DeviceSpheres.h"
#include "Core/DEM/Lattice/DeviceSites.h"
#include "Core/DEM/Steps.h"
#include "Core/Model/Error.h"

namespace pm::dem {
namespace {

// The particles stay on the device until a frame needs them. Between frames the host has only the
// totals and extremes that choose the next step, and the spheres where some come or go.
class DeviceSteps final : public Steps {
 public:
  DeviceSteps(const device::Backend& backend, const Model& model, const Scene& scene,
              ParticleSet& particles)
      : contacts_(particles.contactSystem), canBreak_(scene.canBreak) {
    const device::SpherePlan plan = DeviceSpheres::planFor(model, scene, contacts_);
    if (particles.lattices) {
      sites_.emplace(model, scene, *particles.lattices, backend, plan);
    } else {
      withoutSites_ = backend.spheres(plan);
    }
    spheres_ = std::make_unique<DeviceSpheres>(model, scene, particles,
                                               sites_ ? sites_->spheres() : *withoutSites_);
  }

 private:
  void beginOnDevice(const Stride& stride) {
    threads_ = stride.threads;
    if (!std::exchange(hasSites_, true) && sites_) {
      sites_->upload();
    }
    if (!std::exchange(isOnDevice_, true)) {
      spheres_->upload(threads_);
    }
  }

  void advanceLattices(const Stride& stride, bool hasContacts, Work& work) override {
    beginOnDevice(stride);
    if (sites_) {
      sites_->advance(stride, hasContacts ? &contacts_ : nullptr, work);
    }
  }
  bool breakBonds(const Stride& stride) override { return sites_ && sites_->breakBonds(stride); }

  // Clumps move, and sum their loads, together with the spheres.
  void advanceClumps(const Stride& /*stride*/) override {}
  void gatherClumpLoads(const Stride& /*stride*/) override {}

  double moveSpheres(const Stride& stride) override {
    beginOnDevice(stride);
    return spheres_->move(stride);
  }
  void findContacts(const Stride& /*stride*/) override {
    if (std::exchange(mayHaveChanged_, false) && sites_) {
      sites_->uploadMotion();
    }
    spheres_->findContacts();
  }
  double addForces(const Stride& stride) override { return spheres_->addForces(stride); }
  CriticalRate criticalRate() const override { return contacts_.criticalRate(); }
  void collectFacetLoads() override { spheres_->collectFacetLoads(); }
  bool mayHaveFallen() const override { return spheres_->mayHaveFallen(); }

  // Cracks and the contacts of lattices take the host's decisions in each step.
  bool canRunAhead() const override { return !canBreak_ && !isAhead() && !spheres_->hasMoved(); }
  void addToBurst(const Stride& stride, const PlannedStep& next) override {
    sites_ ? sites_->addToBurst(stride, next) : spheres_->addToBurst(stride, next);
  }
  int takeBurst(const BurstBounds& bounds) override {
    return (sites_ ? sites_->takeBurst(bounds) : spheres_->takeBurst(bounds)) - 1;
  }
  bool isAhead() const override { return sites_ ? sites_->isAhead() : spheres_->isAhead(); }

  // A lattice comes and goes whole, with sites that have no sphere.
  std::optional<std::vector<int>> fetchWithin(const SphereRegion& region) override {
    if (sites_ || region.depth == -HUGE_VAL) {
      fetchMotion();
    }
    return spheres_->fetchWithin(region);
  }
  void fetchLeaving() override { sites_ ? fetchMotion() : spheres_->fetchLeaving(); }

  void fetchMotion() {
    if (sites_) {
      sites_->download();
    }
    spheres_->downloadMotion();
    mayHaveChanged_ = true;
  }

  void fetch() override {
    if (isOnDevice_) {
      fetchMotion();
      spheres_->download(threads_);
      isOnDevice_ = mayHaveChanged_ = false;
    }
  }

  void discard() override {
    isOnDevice_ = hasSites_ = mayHaveChanged_ = false;
    spheres_->forgetBurst();
    if (sites_) {
      sites_->forgetBurst();
    }
  }

  ContactSystem& contacts_;
  bool canBreak_;
  std::optional<DeviceSites> sites_;
  std::unique_ptr<device::SphereDevice> withoutSites_;
  std::unique_ptr<DeviceSpheres> spheres_;
  bool isOnDevice_ = false;
  // Output gives the spheres other slots, but leaves the sites as they are.
  bool hasSites_ = false;
  bool mayHaveChanged_ = false;
  int threads_ = 1;
};

}  // namespace

std::unique_ptr<Steps> deviceSteps(const device::Backend& backend, const Model& model,
                                   const Scene& scene, ParticleSet& particles) {
  refuseServosAndDomain(model, "Device CUDA");
  for (std::size_t body = 0; body < scene.parts.size(); ++body) {
    if (scene.parts[body].role == Role::Drop) {
      throw Error("Device CUDA has no Liquid in DEM Solver (body ", body,
                  "). Set Device to CPU, or use MPM Solver.");
    }
  }
  const double ofSpheres = DeviceSpheres::bytesNeeded(scene);
  const double ofSites =
      particles.lattices ? DeviceSites::bytesNeeded(scene, *particles.lattices) : 0;
  const char* const ofGrains =
      scene.hasCopies() ? "Lower Copies" : "Raise GrainSize or give fewer points";
  backend.requireRoom(ofSpheres + ofSites,
                      ofSites > ofSpheres || !scene.has(Role::Grain) ? "Raise Spacing" : ofGrains);
  return std::make_unique<DeviceSteps>(backend, model, scene, particles);
}

}  // namespace pm::dem
