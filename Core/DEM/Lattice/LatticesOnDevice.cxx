// How Lattices are stepped on a device. The sites stay there until a frame needs them.
#include "Core/DEM/Lattice/Lattices.h"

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

device::LatticeDevice& Lattices::moveTo(const device::Backend& backend, double moreBytes) {
  const int count = network_.siteEnd();
  const bool canBreak = !strainLimits_.values.empty();
  // Bonds that can break have three coefficients of their own, and room for a damaged bond.
  constexpr double bytesForSite = 260;
  const std::size_t bytesForSlot =
      sizeof(BondSlot) + (canBreak ? 3 * sizeof(double) * groupSize : 0);
  const std::size_t bytesForBond = sizeof(Bond) + 8 + (canBreak ? sizeof(BondDamage) + 4 : 0);
  backend.requireRoom(
      moreBytes + bytesForSite * count +
          static_cast<double>(bytesForSlot * table_.slots.size() +
                              bytesForBond * network_.bonds.size() +
                              8 * (table_.coefficients.size() + table_.neighbourLists.size())),
      "Spacing");
  device::LatticePlan plan{model_.dimension,
                           count,
                           inverseMass_.values.size(),
                           network_.law.curve(),
                           withPressure_,
                           isDamped(),
                           drag_,
                           network_.dampingRatio,
                           {origin_.x(), origin_.y(), origin_.z()},
                           network_.particles.masses.data(),
                           inverseMass_.values.data(),
                           dilationStiffness_.values.data(),
                           canBreak ? strainLimits_.values.data() : nullptr,
                           softens_.values.data(),
                           firstsBySite(constraints_.pushes, count),
                           firstsBySite(constraints_.holds, count),
                           {},
                           {},
                           {0},
                           {}};
  for (const auto& [particle, force, mass, load] : constraints_.pushes) {
    plan.pushes.push_back({{force.x(), force.y(), force.z()}, mass, load});
  }
  for (const Hold& hold : constraints_.holds) {
    plan.holds.push_back({hold.axis, hold.support, heldPlaces_[plan.holds.size()]});
  }
  for (const std::vector<int>& tie : constraints_.ties) {
    plan.tied.insert(plan.tied.end(), tie.begin(), tie.end());
    plan.firstTied.push_back(static_cast<int>(plan.tied.size()));
  }
  device_ = backend.lattice(plan);
  return *device_;
}

device::LatticeDevice::Motion Lattices::hostMotion() {
  device::LatticeDevice::Motion motion{{}, {}, heldVelocities_.data()};
  for (int axis = 0; axis < 3; ++axis) {
    motion.position[axis] = position_[axis].values.data();
    motion.velocity[axis] = velocity_[axis].values.data();
  }
  return motion;
}

void Lattices::sendToDevice() {
  BondTable table = table_;
  if (!strainLimits_.values.empty()) {
    table.unshare();
  }
  device_->upload(
      hostMotion(),
      {network_.graph(), network_.bonds.size(), network_.isDamaged.data(), table.view(),
       table.firstSlots.size() - 1, table.coefficients.size(), table.neighbourLists.size()},
      fracture_.damages());
}

void Lattices::fetchFromDevice() {
  std::vector<int> changed;
  fracture_.setDamage(device_->download(hostMotion()), changed);
  updateTable(changed);
}

void Lattices::advanceOnDevice(const StepData& scalars, const Stride& stride, bool hasContacts,
                               Work& work) {
  device::LatticeDevice::Step step{scalars, {}, {}, hasContacts};
  for (const Load& load : model_.loads) {
    device::SiteLoad& plain = step.loads.emplace_back();
    plain.factor = load.schedule.factor(stride.start);
    plain.factorMidway = load.schedule.factor((stride.start + stride.arrival) / 2);
    plain.softening = 1;
    if (load.type == LoadType::Acceleration) {
      Vector3::Map(plain.uniform) = load.acceleration;
    } else if (load.type == LoadType::Attractor) {
      Vector3::Map(plain.centre) = load.centre - origin_;
      plain.strength = load.strength;
      plain.softening = load.softening;
    }
  }
  for (const Support& support : model_.supports) {
    const Vector3 displacement = support.displacementAt(stride.arrival);
    step.displacements.insert(step.displacements.end(), displacement.begin(), displacement.end());
  }
  const device::LatticeDevice::Outcome outcome = device_->advance(step);
  extremes_ = {outcome.extremes.squaredSpeed, outcome.extremes.stiffening};
  work.external += outcome.external;
  work.dissipated += outcome.dissipated + outcome.extremes.lostPower * stride.kick();
}

}  // namespace pm::dem
