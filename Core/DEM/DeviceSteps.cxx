#include <numeric>
#include <utility>

#include "Core/DEM/Lattice/LatticeDevice.h"
#include "Core/DEM/Steps.h"
#include "Core/Model/Error.h"

namespace pm::dem {
namespace {

template <class Entry>
std::vector<int> firstsBySite(const std::vector<Entry>& entries, int siteCount) {
  std::vector<int> firsts(siteCount + 1);
  for (const Entry& entry : entries) {
    ++firsts[entry.particle + 1];
  }
  std::partial_sum(firsts.begin(), firsts.end(), firsts.begin());
  return firsts;
}

}  // namespace

// The sites stay on the device until a frame needs them. Between frames the host has only the
// totals and extremes that choose the next step.
class DeviceSteps final : public Steps {
 public:
  DeviceSteps(const device::Backend& backend, const Model& model, const Scene& scene,
              ParticleSet& particles)
      : model_(model),
        scene_(scene),
        network_(scene.network),
        lattices_(*particles.lattices),
        contacts_(particles.contactSystem) {
    backend.requireRoom(bytesNeeded(), "Spacing");
    device_ = backend.lattice(plan());
  }

 private:
  void advanceLattices(const Stride& stride, bool hasContacts, Work& work) override {
    if (std::exchange(newest_, Newest::OnDevice) == Newest::OnHost) {
      uploadSites();
      uploadSpheres();
    }
    device::LatticeDevice::Step step{
        lattices_.stepData(stride), {}, {}, hasContacts, stride.lastSize};
    for (const Load& load : model_.loads) {
      step.loads.push_back(siteLoadOf(load, stride));
    }
    for (const Support& support : model_.supports) {
      const Vector3 displacement = support.displacementAt(stride.arrival);
      step.displacements.insert(step.displacements.end(), displacement.begin(), displacement.end());
    }
    const device::LatticeDevice::Outcome outcome = device_->advance(step);
    lattices_.extremes_ = {outcome.extremes.squaredSpeed, outcome.extremes.stiffening};
    work.external += outcome.external;
    work.dissipated += outcome.dissipated + outcome.extremes.lostPower * stride.kick();
  }

  bool breakBonds(const Stride& stride) override {
    if (!scene_.canBreak) {
      return false;
    }
    const auto [energy, broken] = device_->breakBonds(stride.number % stepsBetweenSurveys == 0);
    lattices_.fracture_.addEnergy(energy);
    return broken > 0;
  }

  double moveSpheres(const Stride& stride) override {
    const auto spreadOf = [](const device::Spread& plain) {
      return ContactSystem::Spread{-Vector3::Map(plain.negatedLow.at), Vector3::Map(plain.high.at),
                                   plain.largestSquared};
    };
    ContactSystem::State& state = contacts_.state_;
    state.shifts = state.velocities = {};
    double power = 0;
    for (const device::MoveTally& tally : device_->contacts().move()) {
      state.shifts.include(spreadOf(tally.shifts));
      state.velocities.include(spreadOf(tally.velocities));
      power += tally.lossyPower;
    }
    return power * stride.kick() / 2;
  }

  void findContacts(const Stride& /*stride*/) override {
    if (contacts_.needsLists()) {
      contacts_.noteLists(device_->contacts().listNeighbours());
    }
  }

  void addContactForces(const Stride& stride) override {
    contacts_.state_.criticalRate = device_->contacts().findLoads(stride.size);
  }

  void fetch() override {
    if (newest_ == Newest::OnDevice) {
      const std::vector<CrackedSite> cracked = device_->download(hostMotion());
      if (scene_.canBreak) {
        lattices_.fracture_.setCrackedSites(lattices_.probe(), cracked);
      }
      downloadSpheres();
      newest_ = Newest::OnBoth;
    }
  }

  void discard() override { newest_ = Newest::OnHost; }

  double bytesNeeded() const {
    constexpr double bytesForSite = 400;
    constexpr double bytesForSphere = sizeof(device::Ball) + 400;  // With some pairs, and a sort.
    // Bonds that can break have three coefficients of their own.
    const std::size_t bytesForSlot =
        sizeof(BondSlot) + (scene_.canBreak ? 3 * sizeof(double) * groupSize : 0);
    const std::size_t bytesForBond = sizeof(Bond) + 8 + (scene_.canBreak ? sizeof(WholeBond) : 0);
    const BondTable& table = lattices_.table_;
    constexpr double bytesForPatch = sizeof(Patch) + sizeof(PatchState) + 250;
    return bytesForPatch * scene_.brittlePatches.count() +
           bytesForSphere * contacts_.spheres().count() + bytesForSite * network_.siteEnd() +
           static_cast<double>(bytesForSlot * table.slots.size() +
                               bytesForBond * network_.bonds.size() +
                               8 * (table.coefficients.size() + table.neighbourLists.size()));
  }

  device::LatticePlan plan() const {
    const NodalConstraints& constraints = scene_.constraints;
    const Vector3& origin = lattices_.origin_;
    const int count = network_.siteEnd();
    device::LatticePlan plan{model_.dimension,
                             count,
                             lattices_.inverseMass_.values.size(),
                             network_.law.curve(),
                             lattices_.withPressure_,
                             lattices_.isDamped(),
                             lattices_.drag_,
                             network_.dampingRatio,
                             {origin.x(), origin.y(), origin.z()},
                             network_.particles.masses.data(),
                             lattices_.inverseMass_.values.data(),

                             firstsBySite(constraints.pushes, count),
                             firstsBySite(constraints.holds, count),
                             {},
                             {},
                             {0},
                             {}};
    for (const auto& [particle, force, mass, load] : constraints.pushes) {
      plan.pushes.push_back({{force.x(), force.y(), force.z()}, mass, load});
    }
    for (const Hold& hold : constraints.holds) {
      plan.holds.push_back({hold.axis, hold.support, lattices_.heldPlaces_[plan.holds.size()]});
    }
    for (const std::vector<int>& tie : constraints.ties) {
      plan.tied.insert(plan.tied.end(), tie.begin(), tie.end());
      plan.firstTied.push_back(static_cast<int>(plan.tied.size()));
    }
    plan.cells = network_.cells.data();
    plan.cellCount = network_.cells.size();
    addPressedSurface(plan);
    const BrittlePatches& brittle = scene_.brittlePatches;
    plan.brittle = {brittle.cells,
                    brittle.corners,
                    brittle.firstCellsOfSites,
                    brittle.cellsOfSites,
                    brittle.patches,
                    brittle.members,
                    brittle.shapes,
                    brittle.memberShapes,
                    lattices_.fracture_.wholeBonds(),
                    {}};
    for (int id = 0; id < count && scene_.canBreak; ++id) {
      plan.brittle.wholeDilationStiffness.push_back(network_.wholeDilationStiffness(id));
    }
    return plan;
  }

  void addPressedSurface(device::LatticePlan& plan) const {
    const PressedSurface& surface = scene_.constraints.pressed;
    std::vector<int> firsts = {0};
    for (const std::vector<Share>& shares : surface.shares) {
      for (const auto& [site, weight] : shares) {
        plan.pressedShares.push_back({site, weight});
      }
      firsts.push_back(static_cast<int>(plan.pressedShares.size()));
    }
    for (const auto& [corners, pressure, load] : surface.faces) {
      device::PressedFace& face =
          plan.pressedFaces.emplace_back(device::PressedFace{{}, {}, {}, pressure, load});
      for (int i = 0; i < 3; ++i) {
        face.firstShares[i] = firsts[corners[i]];
        face.endShares[i] = firsts[corners[i] + 1];
      }
      for (int i = 0; i < 2; ++i) {
        Vector3::Map(face.edges[i].at) =
            surface.corners[corners[i + 1]] - surface.corners[corners[0]];
      }
    }
  }

  device::SiteLoad siteLoadOf(const Load& load, const Stride& stride) const {
    device::SiteLoad plain{};
    plain.factor = load.schedule.factor(stride.start);
    plain.factorMidway = load.schedule.factor((stride.start + stride.arrival) / 2);
    plain.softening = 1;
    if (load.type == LoadType::Acceleration) {
      Vector3::Map(plain.uniform) = load.acceleration;
    } else if (load.type == LoadType::Attractor) {
      Vector3::Map(plain.centre) = load.centre - lattices_.origin_;
      plain.strength = load.strength;
      plain.softening = load.softening;
    }
    return plain;
  }

  device::LatticeDevice::Motion hostMotion() {
    device::LatticeDevice::Motion motion{{}, {}, lattices_.heldVelocities_.data()};
    for (int axis = 0; axis < 3; ++axis) {
      motion.position[axis] = lattices_.position_[axis].values.data();
      motion.velocity[axis] = lattices_.velocity_[axis].values.data();
    }
    return motion;
  }

  void uploadSites() {
    Fracture& fracture = lattices_.fracture_;
    fracture.convertBondDamage(lattices_.probe());
    device::LatticeDevice::Cracks cracks{
        fracture.crackedSites(),
        std::vector<double>(scene_.canBreak ? 3L * network_.siteEnd() : 0)};
    for (const auto& [id, force] : fracture.forces().entries()) {
      Vector3::Map(&cracks.forces[3L * id]) = force;
    }
    BondTable table = lattices_.table_;
    if (scene_.canBreak) {
      table.unshare();
    }
    device_->upload(hostMotion(),
                    {network_.graph(), network_.bonds.size(), network_.isDamaged.data(),
                     lattices_.dilationStiffness_.values.data(), table.view(), table.ranges.size(),
                     table.slots.size(), table.coefficients.size(), table.neighbourLists.size()},
                    cracks);
  }

  void uploadSpheres() {
    const Spheres& spheres = contacts_.spheres();
    device::ContactDevice::Contents contents{{}, contacts_.pairs_.all()};
    for (int slot = 0; slot < spheres.count(); ++slot) {
      const Sphere& sphere = spheres[slot];
      device::Ball& ball = contents.balls.emplace_back();
      ball.id = sphere.id;
      ball.piece = sphere.piece;
      ball.surface = sphere.surface;
      ball.softness = sphere.softness;
      ball.bondStep = lattices_.stableStep().ofSites[sphere.id];
      ball.radius = sphere.radius;
      ball.inverseMass = sphere.inverseMass;
      ball.spacing = scene_.partOf(sphere.id).spacing;
      Vector3::Map(ball.position.at) = sphere.position;
      Vector3::Map(ball.velocity.at) = sphere.velocity;
      Vector3::Map(ball.anchor.at) = contacts_.anchors_[slot];
      Vector3::Map(ball.offset.at) =
          lattices_.hasCarriers() ? lattices_.sphereOffsets_[sphere.id] : Vector3::Zero();
      const SphereLoad& load = spheres.loads[slot];
      Vector3::Map(ball.load.force.at) = load.force;
      Eigen::Vector3f::Map(ball.load.lossy.at) = load.lossy;
      ball.load.stiffness = load.stiffness;
      ball.load.damping = load.damping;
      ball.load.contacts = load.contacts;
    }
    device_->contacts().upload(contents, spheres.surfaces, spheres.units, contacts_.state_.skin);
  }

  void downloadSpheres() {
    Spheres& spheres = contacts_.spheres_;
    const device::ContactDevice::Contents contents = device_->contacts().download();
    for (int slot = 0; slot < spheres.count(); ++slot) {
      const device::Ball& ball = contents.balls[slot];
      spheres.all[slot].position = Vector3::Map(ball.position.at);
      spheres.all[slot].velocity = Vector3::Map(ball.velocity.at);
      contacts_.anchors_[slot] = Vector3::Map(ball.anchor.at);
      if (lattices_.hasCarriers()) {
        lattices_.sphereOffsets_[ball.id] = Vector3::Map(ball.offset.at);
      }
      const auto& [force, lossy, stiffness, damping, contacts] = ball.load;
      spheres.loads[slot] = {Vector3::Map(force.at),
                             Vector3::Zero(),
                             Eigen::Vector3f::Map(lossy.at),
                             stiffness,
                             damping,
                             contacts};
    }
    contacts_.packAll(1);
    contacts_.pairs_.assign(contents.pairs, spheres, contacts_.state_.skin);
  }

  const Model& model_;
  const Scene& scene_;
  const Network& network_;
  Lattices& lattices_;
  ContactSystem& contacts_;
  std::unique_ptr<device::LatticeDevice> device_;
  enum class Newest { OnHost, OnDevice, OnBoth } newest_ = Newest::OnHost;
};

std::unique_ptr<Steps> deviceSteps(const device::Backend& backend, const Model& model,
                                   const Scene& scene, ParticleSet& particles) {
  if (!model.walls.empty() || !scene.hasOnlyLattices() || scene.hasCopies()) {
    throw Error("Device CUDA runs bonded lattices without walls, Copies or loose material. ",
                "Set Device to CPU.");
  }
  return std::make_unique<DeviceSteps>(backend, model, scene, particles);
}

}  // namespace pm::dem
