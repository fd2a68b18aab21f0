#include "Core/DEM/Lattice/DeviceSites.h"

#include <utility>

#include "Core/DEM/DeviceLoads.h"
#include "Core/Stepping/Burst.h"

namespace pm::dem {

DeviceSites::DeviceSites(const Model& model, const Scene& scene, Lattices& lattices,
                         const device::Backend& backend, const device::SpherePlan& spheres)
    : model_(model),
      scene_(scene),
      network_(scene.network),
      lattices_(lattices),
      device_(backend.lattice(plan(), spheres)) {}

device::LatticeDevice::Step DeviceSites::stepOf(const Stride& stride,
                                                const ContactSystem* contacts) const {
  const StepData scalars = lattices_.stepData(stride);
  device::LatticeDevice::Step step{
      scalars,
      loadsAt(model_, stride.start, (stride.start + stride.arrival) / 2, lattices_.origin_),
      {},
      contacts != nullptr,
      stride.lastSize,
      lattices_.walls_ && contacts != nullptr ? stoppingWalls(*contacts, stride.size)
                                              : std::vector<StoppingWall>(),
      constraintStepOf(stride, scalars.kick)};
  for (const Support& support : model_.supports) {
    const Vector3 displacement = support.displacementAt(stride.arrival);
    step.displacements.insert(step.displacements.end(), displacement.begin(), displacement.end());
  }
  return step;
}

int DeviceSites::takeBurst(const BurstBounds& bounds) {
  ahead_ = device_->takeBurst(std::exchange(burst_, {}), bounds);
  return static_cast<int>(ahead_.size());
}

void DeviceSites::advance(const Stride& stride, const ContactSystem* contacts, Work& work) {
  const device::LatticeDevice::Outcome outcome =
      nextOr(ahead_, [&] { return device_->advance(stepOf(stride, contacts)); });
  hostIsCurrent_ = false;
  lattices_.extremes_ = {outcome.extremes.squaredSpeed, outcome.extremes.stiffening};
  work.external += outcome.external;
  work.dissipated += outcome.dissipated + outcome.extremes.lostPower * stride.kick();
}

bool DeviceSites::breakBonds(const Stride& stride) {
  if (!scene_.canBreak) {
    return false;
  }
  const auto [energy, broken] = device_->breakBonds(stride.number % stepsBetweenSurveys == 0);
  lattices_.fracture_.addEnergy(energy);
  return broken > 0;
}

double DeviceSites::bytesNeeded(const Scene& scene, const Lattices& lattices) {
  constexpr double bytesForSite = 400;
  // Bonds that can break have three coefficients of their own.
  const std::size_t bytesForSlot =
      sizeof(BondSlot) + (scene.canBreak ? 3 * sizeof(double) * groupSize : 0);
  const std::size_t bytesForBond = sizeof(Bond) + 8 + (scene.canBreak ? sizeof(WholeBond) : 0);
  const BondTable& table = lattices.table_;
  constexpr double bytesForPatch = sizeof(Patch) + sizeof(PatchState) + 250;
  return bytesForPatch * scene.brittlePatches.count() + bytesForSite * scene.network.siteEnd() +
         static_cast<double>(bytesForSlot * table.slots.size() +
                             bytesForBond * scene.network.bonds.size() +
                             8 * (table.coefficients.size() + table.neighbourLists.size()));
}

device::LatticePlan DeviceSites::plan() const {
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
                           firstsByParticle(constraints.pushes, network_.particles.count()),
                           firstsByParticle(constraints.holds, count),
                           plainPushes(constraints.pushes),
                           {},
                           {0},
                           {}};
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

void DeviceSites::addPressedSurface(device::LatticePlan& plan) const {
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

device::LatticeDevice::Motion DeviceSites::hostMotion() {
  device::LatticeDevice::Motion motion{{},
                                       {},
                                       lattices_.heldVelocities_.data(),
                                       lattices_.inverseMass_.values.data(),
                                       network_.graph().restPositions};
  for (int axis = 0; axis < 3; ++axis) {
    motion.position[axis] = lattices_.position_[axis].values.data();
    motion.velocity[axis] = lattices_.velocity_[axis].values.data();
  }
  return motion;
}

void DeviceSites::upload() {
  Fracture& fracture = lattices_.fracture_;
  fracture.convertBondDamage(lattices_.probe());
  device::LatticeDevice::Cracks cracks{
      fracture.crackedSites(), std::vector<double>(scene_.canBreak ? 3L * network_.siteEnd() : 0)};
  for (const auto& [id, force] : fracture.forces().entries()) {
    Vector3::Map(&cracks.forces[3L * id]) = force;
  }
  BondTable table = lattices_.table_;
  if (scene_.canBreak) {
    table.unshare();
  }
  device_->uploadBonds(
      {network_.graph(), network_.bonds.size(), network_.isDamaged.data(),
       lattices_.dilationStiffness_.values.data(), table.view(), table.ranges.size(),
       table.slots.size(), table.coefficients.size(), table.neighbourLists.size()},
      cracks);
  uploadMotion();
}

void DeviceSites::uploadMotion() {
  device_->uploadMotion(hostMotion());
  hostIsCurrent_ = true;
}

void DeviceSites::download() {
  if (std::exchange(hostIsCurrent_, true)) {
    return;
  }
  const std::vector<CrackedSite> cracked = device_->download(hostMotion());
  if (scene_.canBreak) {
    lattices_.fracture_.setCrackedSites(lattices_.probe(), cracked);
  }
}

}  // namespace pm::dem
