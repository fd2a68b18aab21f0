#include "Core/DEM/Lattice/WallConstraints.h"

#include <deque>
#include <utility>

#include "Core/DEM/Lattice/Lattices.h"

namespace pm::dem {

std::vector<StoppingWall> stoppingWalls(const ContactSystem& contacts, double step) {
  std::vector<StoppingWall> walls;
  for (const WallMesh& mesh : contacts.walls()) {
    const int wall = static_cast<int>(walls.size());
    const Eigen::Isometry3d travel = contacts.travelOfWall(wall);
    walls.push_back({travel.linear(), travel.translation(), step * mesh.motion.beltVelocity(),
                     contacts.surfaceOfWall(wall)});
  }
  return walls;
}

WallConstraints::WallConstraints(Lattices& lattices, const Scene& scene)
    : lattices_(lattices), scene_(scene), crowding_(scene.network.siteEnd()) {}

void WallConstraints::prepare(ContactSystem& contacts, const Stride& stride, double kick) {
  constexpr int touchesInTask = 32;
  std::vector<WallTouch*> touches;
  contacts.forEachStoppedTouch(
      [&](WallTouch& touch, const Sphere& /*sphere*/) { touches.push_back(&touch); });
  const std::vector<StoppingWall> walls = stoppingWalls(contacts, stride.size);
  const MovingSites sites = lattices_.movingSites();
  step_ = constraintStepOf(stride, kick);
  constraints_.resize(touches.size());
  parallelForEach<touchesInTask>(static_cast<int>(touches.size()), stride.threads, [&](int i) {
    const Sphere& sphere = contacts.spheres()[touches[i]->sphere];
    constraints_[i] =
        WallConstraint(*touches[i], sphere, contacts.spheres().surfaces.data(),
                       scene_.partOf(sphere.id).spacing, walls[touches[i]->wall], sites, step_);
  });
}

template <class Apply>
void WallConstraints::spread(const std::vector<std::pair<const ContactPoint*, Vector3>>& values,
                             bool bySize, const Apply& apply) const {
  struct Record {
    int globalId;
    Vector3 value;
  };
  const GlobalIds& globalIds = scene_.globalIds;
  const auto forShares = [&](const auto& isWanted, const auto& use) {
    for (const auto& [point, value] : values) {
      for (const SiteShare& share : *point) {
        if (isWanted(point->site)) {
          use(share.site, Vector3((bySize ? std::abs(share.weight) : share.weight) * value));
        }
      }
    }
  };
  forShares([](int /*site*/) { return true; }, apply);
  lattices_.margin_.swap(
      [&](const Halo::Border& border, Buffer& buffer) {
        forShares(
            [&](int site) {
              return std::binary_search(border.sent.begin(), border.sent.end(), site);
            },
            [&](int site, const Vector3& value) {
              buffer.put(Record{globalIds.idOf(site), value});
            });
      },
      [&](const Halo::Border& /*border*/, Buffer& buffer, int /*rank*/) {
        while (buffer.hasMore()) {
          const auto record = buffer.take<Record>();
          if (const int site = globalIds.indexOf(record.globalId); site >= 0) {
            apply(site, record.value);
          }
        }
      });
}

void WallConstraints::enforce(const Stride& stride, Work& work) {
  if (!scene_.globalIds.ranks().any(!constraints_.empty())) {
    return;
  }
  lattices_.refresh(lattices_.nearMargin_, true);
  const MovingSites sites = lattices_.movingSites();
  const std::vector<double>& masses = scene_.network.particles.masses;
  constraints_.erase(std::remove_if(constraints_.begin(), constraints_.end(),
                                    [&](const WallConstraint& constraint) {
                                      return constraint.comesApart(sites, stride.size);
                                    }),
                     constraints_.end());

  std::vector<std::pair<const ContactPoint*, Vector3>> values;
  for (const WallConstraint& constraint : constraints_) {
    values.emplace_back(&constraint.point(), Vector3::UnitX());
  }
  crowding_.clear();
  spread(values, true, [&](int site, const Vector3& value) { crowding_.add(site, value); });
  for (WallConstraint& constraint : constraints_) {
    constraint.shareMasses(masses.data(), [&](int site) { return crowding_.on(site).x(); });
  }

  for (int sweep = 0; sweep < constraintSweeps; ++sweep) {
    for (std::size_t i = 0; i < constraints_.size(); ++i) {
      values[i].second = constraints_[i].relax(sites, stride.size);
    }
    spread(values, false, [&](int site, const Vector3& impulse) {
      lattices_.deflect(site, impulse / (stride.size * masses[site]), stride, work);
    });
  }
  for (const WallConstraint& constraint : constraints_) {
    constraint.finish(sites, step_, work.external, work.dissipated);
  }
}

void WallConstraints::addForces(const ContactSystem& contacts, SiteForces& forces) const {
  const BondProbe probe = lattices_.probe();
  std::deque<ContactPoint> points;
  std::vector<std::pair<const ContactPoint*, Vector3>> values;
  contacts.forEachStoppedTouch([&](const WallTouch& touch, const Sphere& sphere) {
    values.emplace_back(&points.emplace_back(contactPointOf(
                            probe, sphere, scene_.partOf(sphere.id).spacing, touch.normal)),
                        Vector3(touch.memory.shear.at));
  });
  spread(values, false, [&](int site, const Vector3& force) { forces.add(site, force); });
}

}  // namespace pm::dem
