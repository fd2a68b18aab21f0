#include "Core/DEM/Control/CellStrain.h"

#include <iomanip>

namespace pm::dem {
namespace {

// The stress costs a few steps' time, so it is found seldom while it is near its target.
constexpr int stepsOnTarget = 16;
constexpr int stepsOffTarget = 4;
constexpr double nearTarget = 0.003;

// The inertial number, rate·d·√(ρ/σ), at which a cell makes for its target. Grains flow
// quasi-statically below about 1e-3, and the loop slows down as they jam.
constexpr double topInertialNumber = 0.02;
// Against the axes that strain at a rate. A dense sample dilates, so the others must be faster.
constexpr double mostDilation = 3;

// From the centre of a grain or clump to its farthest surface.
double reachOf(const Scene& scene, const Part& part, int first) {
  const Particles& particles = scene.network.particles;
  if (part.role != Role::Member) {
    return particles.radii[first];
  }
  const auto masses = Eigen::VectorXd::Map(&particles.masses[first], part.size);
  const auto places = Eigen::Matrix3Xd::Map(
      (part.isInserted ? part.places.front() : particles.restPositions[first]).data(), 3,
      part.size);
  const Vector3 centre = places * masses / masses.sum();
  return (part.scaleOf(scene.copyOf(first)) * (places.colwise() - centre).colwise().norm() +
          Eigen::RowVectorXd::Map(&particles.radii[first], part.size))
      .maxCoeff();
}

}  // namespace

CellStrain::CellStrain(System& system)
    : ContactSubsystem(system),
      domain_(*system.model.domain),
      ranks_(system.scene.globalIds.ranks()),
      firstSize_(contacts_.cell().size),
      dueSize_(firstSize_) {
  const Scene& scene = system.scene;
  const Particles& particles = scene.network.particles;
  const int dimension = system.model.dimension;
  Eigen::Vector3d sums = Eigen::Vector3d::Zero();  // Of count, mass and volume.
  for (std::size_t body = 0; body < scene.parts.size(); ++body) {
    const Part& part = scene.parts[body];
    if (part.role == Role::Site || (part.role == Role::Drop && domain_.deforms())) {
      throw Error("Body ", body, ": A Particle Domain",
                  part.role == Role::Site ? "" : " that strains", " cannot hold ",
                  system.model.bodies[body].material.name,
                  ". Choose Rigid or Sand, or put walls in its place.");
    }
    const int size = part.role == Role::Member ? part.size : 1;
    for (int first = part.firstId; first < part.endId(); first += size) {
      const double reach = reachOf(scene, part, first);
      sums += Vector3(1, Eigen::VectorXd::Map(&particles.masses[first], size).sum(),
                      ballVolume(reach, dimension) * system.model.depth());
      widest_ = std::max(
          widest_, 2 * reach * (part.role == Role::Drop ? contacts_.liquid().reachInRadii() : 1));
    }
  }
  widest_ = ranks_.largest(widest_);
  sums = ranks_.sum(sums);
  const double diameter =
      2 * std::pow(sums[2] / (sums[0] * ballVolume(1, dimension) * system.model.depth()),
                   1.0 / dimension);
  topRate_ = topInertialNumber / (diameter * std::sqrt(sums[1] / sums[2]));
  requireRoom(0);
  requireBodiesInside();
}

double CellStrain::volume() const {
  const Vector3& size = contacts_.cell().size;
  return system_.model.dimension == 2 ? size.x() * size.y() * system_.model.depth() : size.prod();
}

// In a narrower one a grain could touch another and its image at once.
void CellStrain::requireRoom(double time) const {
  const PeriodicCell& cell = contacts_.cell();
  for (int axis = 0; axis < system_.model.dimension; ++axis) {
    if (cell.isPeriodic[axis] && !(cell.size[axis] >= 2 * widest_ * (1 - 1e-6))) {
      throw Error(std::setprecision(4), "Particle Domain: ",
                  time > 0 ? text("At time ", time, " the periodic cell has shrunk to ")
                           : "The periodic cell has a width of ",
                  cell.size[axis], ", which is narrower than two grains of ", widest_,
                  ". Widen its Bounds",
                  time > 0 ? ", and fill it with more grains." : ", or use smaller grains.");
    }
    if (!(cell.size[axis] > 0)) {
      throw Error(
          "Particle Domain: Bounds have no width along an axis, so the cell has no volume. ",
          "Let them span the grains on all axes.");
    }
  }
}

// Particles that are more than a cell apart would be put on top of each other.
void CellStrain::requireBodiesInside() const {
  Box own;
  for (const Sphere& sphere : contacts_.spheres().all) {
    own.extend(sphere.position);
  }
  const Box all = ranks_.around(own);
  const PeriodicCell& cell = contacts_.cell();
  for (int axis = 0; axis < 3 && !all.isEmpty(); ++axis) {
    const double spare = system_.scene.has(Role::Member) ? widest_ : widest_ / 2;
    if (cell.isPeriodic[axis] && all.sizes()[axis] > cell.size[axis] + spare) {
      throw Error(std::setprecision(4), "Particle Domain: The particles span ", all.sizes()[axis],
                  " along a periodic axis, and the cell only ", cell.size[axis],
                  ". Widen its Bounds, or clip the bodies.");
    }
  }
}

CellStrain::Survey CellStrain::survey(int threads) const {
  const Spheres& spheres = contacts_.spheres();
  const Chunks& chunks = spheres.chunks;
  std::vector<Survey> parts(chunks.count());
  parallelFor(chunks.count(), threads, [&](int chunk) {
    Survey& sum = parts[chunk];
    for (const ShownContact& contact : contacts_.contactsOf(chunk)) {
      const auto isOwn = [&](int slot) {
        return slot >= chunks.first(chunk) && slot < chunks.end(chunk);
      };
      const ContactForce& on = contact.force;
      const double lever = (isOwn(contact.first) ? contact.firstLever : 0) +
                           (isOwn(contact.second) ? contact.secondLever : 0);
      sum.stress += lever * contact.normal.cwiseProduct(on.force);
      if (const ContactSystem::Ghost* ghost = contacts_.ghostAt(contact.second)) {
        // Its other end counts the other half.
        const Vector3 velocity = contacts_.cell().velocityOf(ghost->image) / 2;
        sum.power += on.force.dot(velocity);
        sum.lossyPower += (on.force - on.spring * contact.normal).dot(velocity);
      }
    }
    for (int slot = chunks.first(chunk); slot < chunks.end(chunk); ++slot) {
      const Sphere& sphere = spheres[slot];
      const SphereLoad& load = spheres.loads[slot];
      const Vector3 arm = particles_.clumps.armTo(sphere);
      const double weight = std::pow(arm.norm() + sphere.radius, 2) / sphere.inverseMass;
      sum.stress -= arm.cwiseProduct(load.force);
      sum.modulus += weight * load.stiffness;
      sum.viscosity += 3 * weight * load.damping;
    }
  });
  Survey total;
  Eigen::Matrix<double, 5, 1> sums = Eigen::Matrix<double, 5, 1>::Zero();
  for (const Survey& part : parts) {
    sums += (Eigen::Matrix<double, 5, 1>() << part.stress, part.modulus, part.viscosity).finished();
    total.power += part.power;
    total.lossyPower += part.lossyPower;
  }
  ranks_.add(sums.data(), sums.size());
  sums /= volume();
  total.stress = sums.head<3>();
  total.modulus = sums[3] / system_.model.dimension;
  total.viscosity = sums[4] / system_.model.dimension;
  return total;
}

bool CellStrain::strainsAt(int axis, double time) const {
  return domain_.strainRate[axis] != 0 &&
         (domain_.strainStart > 0 ? time >= domain_.strainStart : domain_.targetStress[axis] == 0);
}

double CellStrain::topRateAlong(int axis, double time) const {
  if (domain_.strainRate[axis] != 0 && domain_.strainStart == 0) {
    return std::abs(domain_.strainRate[axis]);
  }
  double top = topRate_ * std::sqrt(domain_.targetStress[axis]);
  for (int other = 0; other < 3; ++other) {
    top += strainsAt(other, time) ? mostDilation * std::abs(domain_.strainRate[other]) : 0;
  }
  return top;
}

double CellStrain::growthAlong(int axis, const Survey& found, const Stride& stride) {
  const double typed = domain_.strainRate[axis];
  const double target = domain_.targetStress[axis];
  const double size = contacts_.cell().size[axis];
  const double interval = stepsToUpdate_ * stride.size;
  double& due = dueSize_[axis];
  due = stride.number > 0 && strainsAt(axis, lastUpdate_)
            ? due * std::exp(typed * (stride.start - lastUpdate_))
            : size;
  if (strainsAt(axis, stride.start)) {
    return (due * std::exp(typed * interval) - size) / interval;
  }
  if (target == 0) {
    return 0;
  }
  loops_[axis].update(target, found.stress[axis],
                      stepsOnTarget * stride.size * found.modulus + found.viscosity, target,
                      topRateAlong(axis, stride.start));
  return -size * loops_[axis].speed;
}

void CellStrain::setGrowth(const Vector3& growth) {
  const PeriodicCell& cell = contacts_.cell();
  const Vector3 change = cell.rateOf(growth - cell.growth);
  double work = 0;
  const auto speedUp = [&](double mass, const Vector3& place, Vector3& velocity) {
    const Vector3 gain = change.cwiseProduct(place - cell.centre);
    work += mass * gain.dot(velocity + gain / 2);
    velocity += gain;
  };
  particles_.clumps.forEach(
      [&](Clump& clump) { speedUp(clump.mass, clump.centre, clump.velocity); });
  contacts_.setGrowth(growth, [&](Sphere& sphere) {
    if (!sphere.follows()) {
      speedUp(1 / sphere.inverseMass, sphere.position, sphere.velocity);
    }
  });
  system_.work.external += work;
}

void CellStrain::begin(const Stride& stride) {
  const PeriodicCell& cell = contacts_.cell();
  if (!domain_.deforms() && cell.growth.isZero(0)) {
    return;
  }
  const bool startsToStrain =
      lastUpdate_ < domain_.strainStart && stride.start >= domain_.strainStart;
  if (--stepsToUpdate_ > 0 && !stride.startsFrame && !startsToStrain) {
    return;
  }
  requireRoom(stride.start);
  const Survey found = survey(stride.threads);
  const double elapsed = stride.start - lastUpdate_;
  system_.work.external += elapsed * found.power;
  system_.work.dissipated += elapsed * found.lossyPower;
  const Eigen::Array3d target = domain_.targetStress;
  stepsToUpdate_ = stepsOnTarget;
  for (int axis = 0; axis < 3; ++axis) {
    if (target[axis] > 0 && !strainsAt(axis, stride.start) &&
        std::abs(found.stress[axis] - target[axis]) > nearTarget * target[axis]) {
      stepsToUpdate_ = stepsOffTarget;
    }
  }
  Vector3 growth;
  for (int axis = 0; axis < 3; ++axis) {
    growth[axis] = growthAlong(axis, found, stride);
  }
  setGrowth(growth);
  lastUpdate_ = stride.start;
}

// Particles are brought back into the cell when their neighbours are listed, and a frame shows them
// there.
void CellStrain::insertAndRemove(const Stride& stride) {
  if (stride.endsFrame) {
    contacts_.forgetPairs();
  }
}

// A step is chosen before the cell's rate is. Among grains at rest it could be a whole frame.
void CellStrain::finish(const Stride& stride) {
  Vector3 rates = Vector3::Zero();
  for (int axis = 0; axis < 3; ++axis) {
    if (stride.size == 0 || lastUpdate_ < domain_.strainStart) {
      rates[axis] = std::abs(domain_.strainRate[axis]);
    }
    if (stride.size == 0 && domain_.targetStress[axis] > 0) {
      rates[axis] = std::max(rates[axis], topRateAlong(axis, 0));
    }
  }
  system_.comingSpeed = rates.cwiseProduct(contacts_.cell().size).norm();
}

void CellStrain::transferState(const Archive& archive) {
  archive.shared("CellLoops").fixed("", loops_);
  archive.shared("PeriodicCell")("DueSize", dueSize_);
  archive.shared("PeriodicCell")("LastUpdate", lastUpdate_);
}

void CellStrain::describe(Frame& frame) const {
  const PeriodicCell& cell = contacts_.cell();
  const Eigen::Index count = frame.positions.cols() - frame.ghostCount;
  Eigen::Matrix<double, 6, 1> virial =
      findArray(frame.particleArrays, "Stress").leftCols(count) *
      findArray(frame.particleArrays, "Volume").leftCols(count).transpose();
  // A clump also carries its members' loads to its centre.
  double solid = 0;
  const Spheres& spheres = contacts_.spheres();
  for (int slot = 0; slot < spheres.chunks.slots; ++slot) {
    const Sphere& sphere = spheres[slot];
    const Matrix3 product = particles_.clumps.armTo(sphere) * spheres.loads[slot].force.transpose();
    virial += packed((product + product.transpose()) / 2);
    solid += sphere.role == Role::Grain
                 ? ballVolume(sphere.radius, spheres.dimension) * system_.model.depth()
                 : system_.scene.network.particles.volumes[sphere.id];
  }
  ranks_.add(virial.data(), virial.size());
  solid = ranks_.sum(solid);
  const bool fillsSpace =
      std::all_of(cell.isPeriodic.begin(), cell.isPeriodic.begin() + spheres.dimension,
                  [](bool repeats) { return repeats; });
  for (Array& array : frame.history) {
    if (array.name == "PackingFraction" && fillsSpace) {
      array.values = single(solid / volume());
    }
  }
  const Vector3 stretch = (firstSize_.array() > 0).select(cell.size.cwiseQuotient(firstSize_), 1);
  frame.history.insert(frame.history.end(), {{"DomainSize", cell.size},
                                             {"DomainStrain", stretch.array().log().matrix()},
                                             {"DomainStress", virial / volume()}});
  frame.domain = {cell.bounds(), cell.rateOf(cell.growth)};
}

}  // namespace pm::dem
