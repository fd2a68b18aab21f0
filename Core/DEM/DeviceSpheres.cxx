#include "Core/DEM/DeviceSpheres.h"

#include <set>
#include <utility>

#include "Core/DEM/DeviceLoads.h"
#include "Core/Stepping/Burst.h"

namespace pm::dem {

DeviceSpheres::DeviceSpheres(const Model& model, const Scene& scene, ParticleSet& particles,
                             device::SphereDevice& device)
    : model_(model),
      scene_(scene),
      particles_(particles),
      contacts_(particles.contactSystem),
      device_(device) {}

device::SpherePlan DeviceSpheres::planFor(const Model& model, const Scene& scene,
                                          const ContactSystem& contacts) {
  device::SpherePlan plan{model.dimension,
                          scene.network.siteEnd(),
                          model.gravity,
                          contacts.spheres().surfaces,
                          {},
                          {},
                          {}};
  const std::vector<Push>& pushes = scene.constraints.pushes;
  if (std::any_of(pushes.begin(), pushes.end(), [&](const Push& push) {
        return scene.partOf(push.particle).role != Role::Site;
      })) {
    plan.firstPushes = firstsByParticle(pushes, scene.network.particles.count());
    plan.pushes = plainPushes(pushes);
  }
  device::SphereWalls& walls = plan.walls;
  walls.holds = contacts.wallForces_.holds();
  for (const WallMesh& mesh : contacts.walls()) {
    mesh.tree.appendTo(walls.nodes, static_cast<int>(walls.facets.size()));
    for (std::size_t i = 0; i < mesh.normals.size(); ++i) {
      walls.facets.push_back(
          {mesh.wall.facets[i], mesh.normals[i], static_cast<int>(walls.areOutlets.size())});
    }
    walls.firstNodes.push_back(static_cast<int>(walls.nodes.size()));
    walls.firstFacets.push_back(static_cast<int>(walls.facets.size()));
    walls.areOutlets.push_back(static_cast<char>(mesh.wall.outlet));
  }
  return plan;
}

double DeviceSpheres::bytesNeeded(const Scene& scene) {
  // In a bed most of it is two lists of about a dozen partners. Sites have few.
  constexpr double bytesForLoose = 1600;
  constexpr double bytesForSite = 600;
  double bytes = 0;
  for (const Part& part : scene.parts) {
    const auto colliding = std::count_if(part.surfaces.begin(), part.surfaces.end(),
                                         [](int surface) { return surface >= 0; });
    bytes += (part.role == Role::Site ? bytesForSite : bytesForLoose) * part.copies *
             static_cast<double>(colliding);
  }
  return bytes;
}

device::Follower DeviceSpheres::followerOf(const Sphere& sphere) const {
  device::Follower follower{Vector3::Zero(), -1, 0, 0, 0};
  if (sphere.id >= 0 && sphere.role == Role::Member) {
    const Clumps& clumps = particles_.clumps;
    follower.place = scene_.network.particles.restPositions[sphere.id];
    follower.clump = clumps.indexOf(sphere.id);
    follower.landingContacts = clumps.landingContactsOf(clumps.of(sphere.id));
  } else if (sphere.id >= 0 && sphere.role == Role::Site) {
    const Lattices& lattices = *particles_.lattices;
    follower.place = hasCarriers() ? lattices.sphereOffsets_[sphere.id] : Vector3::Zero();
    follower.bondStep = lattices.stableStep().ofSites[sphere.id];
    follower.spacing = scene_.partOf(sphere.id).spacing;
  }
  return follower;
}

void DeviceSpheres::uploadMotion() {
  const std::vector<Sphere>& spheres = contacts_.spheres().all;
  followers_.resize(contacts_.state_.hasFollowers ? spheres.size() : 0);
  for (std::size_t slot = 0; slot < followers_.size(); ++slot) {
    followers_[slot] = followerOf(spheres[slot]);
  }
  device_.uploadMotion(hostMotion(), contacts_.slots_, contacts_.spheres().units);
  countOnDevice_ = contacts_.spheres().count();
  fetched_.reset();
}

device::SphereDevice::Excerpt DeviceSpheres::excerptOf(std::vector<int> slots) const {
  device::SphereDevice::Excerpt excerpt{std::move(slots), {}, {}};
  std::set<int> clumps;
  for (const int slot : excerpt.slots) {
    if (const Sphere& sphere = contacts_.spheres()[slot]; sphere.role == Role::Member) {
      excerpt.members.push_back(sphere.id);
      clumps.insert(particles_.clumps.indexOf(sphere.id));
    }
  }
  excerpt.clumps.assign(clumps.begin(), clumps.end());
  return excerpt;
}

void DeviceSpheres::fetch(const std::vector<int>& slots) {
  fetched_ = excerptOf(slots);
  device_.downloadSome(hostMotion(), *fetched_);
}

std::optional<std::vector<int>> DeviceSpheres::fetchWithin(const SphereRegion& region) {
  if (hostHasMotion_) {
    return std::nullopt;
  }
  uploadChanges();
  fetch(device_.slotsWithin(region));
  return fetched_->slots;
}

void DeviceSpheres::fetchLeaving() {
  if (hostHasMotion_) {
    return;
  }
  uploadChanges();
  std::set<int> slots;
  for (const int id : contacts_.leaving()) {
    const bool isMember = contacts_.slotOf(id) >= 0 && scene_.partOf(id).role == Role::Member;
    const int first = isMember ? particles_.clumps.of(id).firstId : id;
    for (int own = first; own < first + (isMember ? particles_.clumps.of(id).size : 1); ++own) {
      slots.insert(contacts_.slotOf(own));
    }
  }
  slots.erase(-1);
  fetch({slots.begin(), slots.end()});
}

// Those that were fetched may have left, and new ones stand at the end.
void DeviceSpheres::uploadChanges() {
  if (!contacts_.state_.isStale || !(fetched_ || hostHasMotion_)) {
    fetched_.reset();
    return;
  }
  Spheres& spheres = contacts_.spheres_;
  contacts_.chooseSkin();
  contacts_.hasSpheres_ = spheres.count() > 0;
  if (spheres.units.length == 0) {
    spheres.units = unitsFor(spheres, {});
  }
  if (hostHasMotion_) {
    uploadMotion();
    return;
  }
  std::vector<int> added(spheres.count() - countOnDevice_);
  std::iota(added.begin(), added.end(), std::exchange(countOnDevice_, spheres.count()));
  followers_.resize(contacts_.state_.hasFollowers ? spheres.count() : 0);
  for (std::size_t i = 0; i < added.size() && !followers_.empty(); ++i) {
    followers_[added[i]] = followerOf(spheres[added[i]]);
  }
  // In one call, since each packs all spheres anew.
  using Excerpt = device::SphereDevice::Excerpt;
  Excerpt all = excerptOf(std::move(added));
  const Excerpt fetched = std::exchange(fetched_, {}).value_or(Excerpt());
  for (const auto list : {&Excerpt::slots, &Excerpt::members, &Excerpt::clumps}) {
    (all.*list).insert((all.*list).end(), (fetched.*list).begin(), (fetched.*list).end());
  }
  device_.uploadSome(hostMotion(), all, contacts_.slots_, spheres.units);
}

void DeviceSpheres::downloadMotion() {
  if (hostHasMotion_) {
    return;
  }
  uploadChanges();
  hostHasMotion_ = true;
  device_.downloadMotion(hostMotion());
  for (std::size_t slot = 0; slot < followers_.size() && hasCarriers(); ++slot) {
    if (const Sphere& sphere = contacts_.spheres().all[slot];
        sphere.id >= 0 && sphere.role == Role::Site) {
      particles_.lattices->sphereOffsets_[sphere.id] = followers_[slot].place;
    }
  }
}

bool DeviceSpheres::keepsLists() const {
  const std::vector<Sphere>& spheres = contacts_.spheres().all;
  return scene_.canBreak && !scene_.hasCopies() &&
         std::all_of(spheres.begin(), spheres.end(), [](auto& sphere) { return sphere.id >= 0; });
}

void DeviceSpheres::upload(int threads) {
  Spheres& spheres = contacts_.spheres_;
  const bool keeps = keepsLists();
  uploadMotion();
  device::SphereDevice::Contacts contacts{spheres.loads, contacts_.anchors_, {}, {}};
  contacts.pairs.resize(spheres.chunks.count());
  parallelFor(spheres.chunks.count(), threads, [&](int chunk) {
    std::vector<PairTouch>& pairs = contacts.pairs[chunk] =
        contacts_.pairs_.touchesOf(chunk, keeps);
    const auto isEarlier = [&](auto& touch) { return touch.first < spheres.chunks.first(chunk); };
    pairs.erase(std::remove_if(pairs.begin(), pairs.end(), isEarlier), pairs.end());
  });
  for (int chunk = 0; chunk < spheres.chunks.count(); ++chunk) {
    const std::vector<WallTouch>& touches = contacts_.touches_.of(chunk);
    contacts.walls.insert(contacts.walls.end(), touches.begin(), touches.end());
  }
  device_.uploadContacts(contacts);
  hostHasMotion_ = true;
  device_.placeWalls(placedWalls());
  if (keeps) {
    // A sphere may be a skin from its anchor, and go as far to the other side.
    device_.listFacets(2 * contacts_.state_.skin);
  } else {
    listNeighbours();
  }
}

void DeviceSpheres::download(int threads) {
  downloadMotion();
  Spheres& spheres = contacts_.spheres_;
  const bool keeps = keepsLists();
  spheres.chunks = Chunks(spheres.count());
  contacts_.tallies_.resize(spheres.chunks.count());
  device::SphereDevice::Contacts contacts{spheres.loads, contacts_.anchors_, {}, {}};
  device_.downloadContacts(contacts, keeps, spheres.chunks.size, threads);
  contacts_.packAll(threads);
  contacts_.pairs_.assign(std::move(contacts.pairs), spheres, contacts_.state_.skin, threads);
  contacts_.touches_.clear();
  contacts_.touches_.relabel({}, spheres.chunks);
  for (const WallTouch& touch : contacts.walls) {
    contacts_.touches_.of(spheres.chunks.of(touch.sphere)).push_back(touch);
  }
  if (!keeps) {
    contacts_.forgetPairs();
    contacts_.listNeighbours(true, threads);
  }
}

double DeviceSpheres::move(const Stride& stride) {
  const auto spreadOf = [](const device::Spread& plain) {
    return ContactSystem::Spread{-vectorOf(plain.negatedLow), vectorOf(plain.high),
                                 plain.largestSquared};
  };
  const device::MoveTally tally =
      nextOr(ahead_.moves, [&] { return device_.move(stride.kick(), stride.size); });
  contacts_.state_.shifts = spreadOf(tally.shifts);
  contacts_.state_.velocities = spreadOf(tally.velocities);
  deepest_ = tally.deepest;
  hostHasMotion_ = false;
  return tally.lossyPower * stride.kick() / 2;
}

bool DeviceSpheres::mayHaveFallen() const {
  bool isLowest = !contacts_.walls().empty();
  for (const WallMesh& mesh : contacts_.walls()) {
    for (const Vector3& corner : mesh.corners()) {
      isLowest = isLowest && deepest_ > particles_.gravity().dot(corner);
    }
  }
  return isLowest;
}

std::vector<device::PlacedWall> DeviceSpheres::placedWalls() {
  contacts_.wallForces_.followWalls();
  std::vector<device::PlacedWall> walls;
  for (const WallMesh& mesh : contacts_.walls()) {
    const Eigen::Isometry3d& pose = mesh.motion.pose();
    walls.push_back({pose.linear(), pose.translation(), contacts_.wallForces_.sides()[walls.size()],
                     mesh.motion.exists()});
  }
  return walls;
}

void DeviceSpheres::listNeighbours() {
  device_.listFacets(contacts_.state_.skin);
  contacts_.noteLists(device_.listPairs(contacts_.state_.skin));
  ++contacts_.state_.listsSinceSorting;
}

void DeviceSpheres::findContacts() {
  if (isAhead()) {
    return;
  }
  contacts_.touches_.followWalls();
  device_.placeWalls(placedWalls());
  uploadChanges();
  if (contacts_.needsLists()) {
    listNeighbours();
  }
}

std::vector<device::LoadNow> DeviceSpheres::loadsAfter(const Stride& stride) const {
  return loadsAt(model_, stride.arrival, stride.arrival - stride.size / 2, Vector3::Zero());
}

double DeviceSpheres::addForces(const Stride& stride) {
  device::SphereDevice::Outcome outcome =
      nextOr(ahead_.outcomes, [&] { return device_.findLoads(stride.size, loadsAfter(stride)); });
  hostHasMotion_ = false;
  contacts_.state_.criticalRate = outcome.criticalRate;
  contacts_.wallLoads_ = std::move(outcome.wallLoads);
  contacts_.leaving_ = std::move(outcome.leaving);
  return outcome.work;
}

void DeviceSpheres::collectFacetLoads() {
  const std::vector<FacetLoad> loads = device_.takeFacetLoads();
  for (std::size_t facet = 0; facet < loads.size(); ++facet) {
    contacts_.facetLoads().add(static_cast<int>(facet), loads[facet]);
  }
}

void DeviceSpheres::addToBurst(const Stride& stride, const PlannedStep& next) {
  const auto plain = [](const ContactSystem::Spread& spread) {
    return device::Spread{vecOf(-spread.low), vecOf(spread.high), spread.largestSquared};
  };
  burst_.push_back({stride.kick(), stride.size, next, placedWalls(), loadsAfter(stride),
                    plain(contacts_.wallShifts()), plain(contacts_.wallVelocities())});
}

int DeviceSpheres::takeBurst(BurstBounds bounds) {
  bounds.speedOnPaths = contacts_.speedOnPaths();
  ahead_ = device_.takeBurst(std::exchange(burst_, {}),
                             contacts_.hasSpheres_ ? contacts_.state_.skin : HUGE_VAL, bounds);
  return static_cast<int>(ahead_.moves.size());
}

}  // namespace pm::dem
