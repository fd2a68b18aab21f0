// How Lattices are stepped on a device. The sites stay there until the host needs them: for output,
// for contact, or to weaken bonds that the device has found overloaded.
#include "Core/DEM/Lattices.h"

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

void Lattices::moveTo(const device::Backend& backend) {
  const int count = network_.siteEnd();
  constexpr double bytesForSite = 200;
  backend.requireRoom(
      bytesForSite * count +
          static_cast<double>(table_.slots.size() * sizeof(BondSlot) +
                              8 * (table_.coefficients.size() + table_.neighbourLists.size())),
      "Spacing");
  const bool canBreak = !strainLimits_.values.empty();
  device::LatticePlan plan{model_.dimension,
                           count,
                           inverseMass_.values.size(),
                           network_.law.curve(),
                           withPressure_,
                           isDamped(),
                           drag_,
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
}

device::LatticeDevice::Motion Lattices::hostMotion() {
  device::LatticeDevice::Motion motion{{}, {}, {}, heldVelocities_.data()};
  for (int axis = 0; axis < 3; ++axis) {
    motion.position[axis] = position_[axis].values.data();
    motion.velocity[axis] = velocity_[axis].values.data();
    motion.lastPosition[axis] = nextPosition_[axis].values.data();
  }
  return motion;
}

void Lattices::fetch() {
  if (newest_ == Newest::OnDevice) {
    device_->download(hostMotion());
    newest_ = Newest::OnBoth;
  }
}

void Lattices::advanceOnDevice(const StepData& scalars, const Stride& stride, const Crowd* contacts,
                               Work& work) {
  if (std::exchange(newest_, Newest::OnDevice) == Newest::OnHost) {
    device_->upload(hostMotion());
  }
  if (std::exchange(hasNewBonds_, false)) {
    device_->setBonds(table_.view(), table_.firstSlots.size() - 1, table_.coefficients.size(),
                      table_.neighbourLists.size());
  }
  device::LatticeDevice::Step step{scalars, {}, {}, {}};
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
  if (contacts != nullptr) {
    step.contactForces.resize(3L * network_.siteEnd());
    parallelForEach(network_.siteEnd(), stride.threads, [&](int id) {
      if (contacts->slotOf(id) >= 0) {
        Vector3::Map(&step.contactForces[3L * id]) = contacts->loadOf(id).force;
      }
    });
  }
  const device::LatticeDevice::Outcome outcome = device_->advance(step);
  extremes_ = {outcome.extremes.squaredSpeed, outcome.extremes.stiffening};
  work.external += outcome.external;
  work.dissipated += outcome.dissipated + outcome.extremes.lostPower * stride.kick();
}

}  // namespace pm::dem
