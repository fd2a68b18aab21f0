#include "Core/DEM/Grains/Clumps.h"

#include <Eigen/Eigenvalues>

namespace pm::dem {
namespace {

constexpr double coplanarInRadii = 0.1;
// Dashpots that are sized for this share of the contacts that they meet are still stable.
constexpr int flatMembersForContact = 8;

}  // namespace

int membersOnFlatSide(const Scene& scene, const Part& part) {
  const Particles& particles = scene.network.particles;
  Eigen::Index most = 0;
  if (part.role == Role::Member && part.copies > 0) {
    const auto places =
        Eigen::Matrix3Xd::Map(particles.restPositions[part.firstId].data(), 3, part.size);
    const auto radii = Eigen::ArrayXd::Map(&particles.radii[part.firstId], part.size);
    const Eigen::Matrix3Xd arms = places.colwise() - places.rowwise().mean();
    Eigen::SelfAdjointEigenSolver<Matrix3> principal;
    principal.computeDirect(arms * arms.transpose());
    Eigen::Matrix<double, 3, 12> ways;
    ways << principal.eigenvectors(), -principal.eigenvectors(), Matrix3::Identity(),
        -Matrix3::Identity();
    const bool isFlat = places.row(2).isZero(0);
    for (const auto& way : ways.colwise()) {
      if (!isFlat || std::abs(way.z()) < 0.5) {
        const Eigen::ArrayXd reaches = (arms.transpose() * way).array() + radii;
        most = std::max(most, (reaches + coplanarInRadii * radii > reaches.maxCoeff()).count());
      }
    }
  }
  return static_cast<int>(scene.globalIds.ranks().largest(static_cast<double>(most)));
}

Clumps::Clumps(const Scene& scene, const Vector3& gravity) : scene_(scene), gravity_(gravity) {
  for (const Part& part : scene.parts) {
    landingContacts_.push_back(membersOnFlatSide(scene, part) / flatMembersForContact);
    firstIndices_.push_back(static_cast<int>(clumps_.size()));
    clumps_.resize(clumps_.size() + (part.role == Role::Member ? part.copies : 0));
  }
  firstIndices_.push_back(static_cast<int>(clumps_.size()));
}

void Clumps::put(int firstId, const Clump& clump) {
  if (const int migrant = firstId - scene_.globalIds.count(); migrant >= 0) {
    growTightly(migrantIndices_, migrant + clump.size, -1);
    if (migrantIndices_[migrant] < 0) {
      std::fill_n(&migrantIndices_[migrant], clump.size, static_cast<int>(clumps_.size()));
      clumps_.emplace_back();
    }
  }
  (clumps_[indexOf(firstId)] = clump).firstId = firstId;
}

void Clumps::clear() {
  clumps_.assign(firstIndices_.back(), {});
  migrantIndices_.clear();
}

int Clumps::indexOf(int id) const {
  if (id >= scene_.globalIds.count()) {
    return migrantIndices_[id - scene_.globalIds.count()];
  }
  const int body = scene_.network.particles.bodies[id];
  return firstIndices_[body] + (id - scene_.parts[body].firstId) / scene_.parts[body].size;
}

void Clumps::start(int firstId, const Vector3& centre, const Matrix3& turn, const Vector3& velocity,
                   const Vector3& spin) {
  const Part& part = scene_.partOf(firstId);
  const auto massFrom = [&](int first) {
    return Eigen::VectorXd::Map(&scene_.network.particles.masses[first], part.size).sum();
  };
  const double scale = part.scaleOf(scene_.copyOf(firstId));
  const double mass = massFrom(firstId);
  const Matrix3 inertia = mass * scale * scale * turn * part.inertia * turn.transpose();
  const double size = inertia.trace();
  clumps_[indexOf(firstId)] = {{mass, centre, (inertia / size).inverse() / size, centre,
                                Eigen::Quaterniond::Identity(), velocity, inertia * spin, spin},
                               firstId,
                               part.size,
                               Vector3::Zero(),
                               Vector3::Zero(),
                               landingContacts_[scene_.network.particles.bodies[firstId]],
                               {}};
}

void Clumps::displace(int id, const Eigen::Isometry3d& motion) {
  Clump& clump = clumps_[indexOf(id)];
  clump.centre = motion * clump.centre;
  clump.turn = motion.linear() * clump.turn;
  clump.angularMomentum = motion.linear() * clump.angularMomentum;
  clump.spin = motion.linear() * clump.spin;
}

template <class Visit>
void Clumps::forEachClump(int threads, const Visit& visit) {
  constexpr int clumpsInTask = 32;
  parallelForEach<clumpsInTask>(static_cast<int>(clumps_.size()), threads, [&](int i) {
    if (clumps_[i].size > 0) {
      visit(clumps_[i]);
    }
  });
}

void Clumps::gatherLoads(const ContactSystem& contactSystem, int threads) {
  forEachClump(threads, [&](Clump& clump) {
    clump.gatherLoads(
        contactSystem.spheres().all.data(), contactSystem.spheres().loads.data(),
        [&](int id) { return contactSystem.slotOf(id); }, landingContactsOf(clump));
  });
}

CriticalRate Clumps::criticalRate() const {
  CriticalRate most;
  for (const Clump& clump : clumps_) {
    most.include(clump.size > 0 ? clump.criticalRate : CriticalRate());
  }
  return most;
}

void Clumps::advance(const Stride& stride) {
  forEachClump(stride.threads,
               [&](Clump& clump) { clump.advance(gravity_, stride.kick(), stride.size); });
}

void Clumps::carry(Sphere& member) const {
  of(member.id).carry(member, scene_.network.particles.restPositions[member.id]);
}

ParticleState Clumps::stateOf(int id, double lastStep, Vector3& spin) const {
  const Particles& particles = scene_.network.particles;
  const Clump& clump = of(id);
  const Vector3 momentum = clump.angularMomentum + lastStep / 2 * clump.torque;
  spin = clump.spinAt(clump.turn, momentum);
  ParticleState state;
  state.displacement = clump.centre + armOf(id, clump) - particles.restPositions[id];
  state.velocity = clump.velocity + lastStep / 2 * (clump.force / clump.mass + gravity_) +
                   spin.cross(armOf(id, clump));
  if (id == clump.firstId) {
    state.spin = momentum;
    for (int member = id; member < id + clump.size; ++member) {
      const Vector3 arm = armOf(member, clump);
      state.spin -= particles.masses[member] * arm.cross(spin.cross(arm));
    }
    state.spinEnergy = spin.dot(state.spin) / 2;
  }
  return state;
}

}  // namespace pm::dem
