#include "Core/Seeding/Selector.h"

#include <Eigen/Eigenvalues>
#include <algorithm>
#include <map>

#include "Core/Model/Error.h"
#include "Core/Seeding/Gaps.h"

namespace pm {
namespace {

// Finds the particles that stand for a point of a body's surface.
class SurfaceShares {
 public:
  SurfaceShares(const Seed& seed, const SeededBody& body) : seed_(seed), body_(body) {}

  // The nearest comes first. If `keepsMoment`, their weighted mean is the point itself.
  std::vector<Share> around(const Vector3& point, const Vector3& inside, bool keepsMoment) {
    if (!tree_) {
      tree_.emplace(body_.positions);
      if (seed_.rules == SeedingRules::Current) {
        gaps_.emplace(*seed_.solid, 3 * body_.spacing, seed_.subdomain.window);
      }
    }
    const int count = keepsMoment ? 12 * seed_.solid->dimension() : body_.hasSlivers ? 16 : 1;
    const std::vector<BoxTree::Neighbour> near = nearestJoined(point, inside, count);
    // The members of a clump may be few and far apart.
    const double widest =
        seed_.type().isRigid() ? 1.1 * near.back().distance : 2 * near.front().distance;
    const double range = keepsMoment ? std::max(2.2 * body_.spacing, widest)
                                     : std::max(1.5 * body_.spacing, 1.1 * near.front().distance);
    std::vector<Share> shares;
    double total = 0;
    for (const auto& [distance, particle] : near) {
      if (distance < range) {
        shares.push_back({particle, body_.volumes[particle] * (range - distance)});
        total += shares.back().weight;
      }
    }
    for (Share& share : shares) {
      share.weight /= total;
    }
    if (keepsMoment) {
      centreOn(point, shares);
    }
    return shares;
  }

 private:
  std::vector<BoxTree::Neighbour> nearestJoined(const Vector3& point, const Vector3& inside,
                                                int count) const {
    if (!gaps_ || !gaps_->areWithin(point, 3 * body_.spacing)) {
      return tree_->nearest(point, count);
    }
    std::vector<BoxTree::Neighbour> joined;
    for (const BoxTree::Neighbour& near : tree_->nearest(point, 2 * count + 8)) {
      if (static_cast<int>(joined.size()) < count &&
          !seed_.solid->separates(inside, body_.positions[near.item])) {
        joined.push_back(near);
      }
    }
    return joined.empty() ? tree_->nearest(point, 1) : joined;
  }

  // Moving least squares, in the directions that the particles span.
  void centreOn(const Vector3& point, std::vector<Share>& shares) const {
    const auto wayTo = [&](const Share& share) -> Vector3 {
      return (body_.positions[share.particle] - point) / body_.spacing;
    };
    Vector3 mean = Vector3::Zero();
    Matrix3 spread = 1e-8 * Matrix3::Identity();
    for (const Share& share : shares) {
      mean += share.weight * wayTo(share);
      spread += share.weight * wayTo(share) * wayTo(share).transpose();
    }
    Eigen::SelfAdjointEigenSolver<Matrix3> axes;
    axes.computeDirect(spread - mean * mean.transpose());
    const Vector3 along = axes.eigenvectors().transpose() * mean;
    const Vector3 slope =
        axes.eigenvectors() *
        (axes.eigenvalues().array() > 1e-5).select(along.cwiseQuotient(axes.eigenvalues()), 0);
    for (Share& share : shares) {
      share.weight *= 1 - slope.dot(wayTo(share) - mean);
    }
  }

  const Seed& seed_;
  const SeededBody& body_;
  std::optional<BoxTree> tree_;
  std::optional<Gaps> gaps_;
};

}  // namespace

Selector::Selector(const std::vector<Seed>& seeds, const std::vector<SeededBody>& bodies,
                   const GlobalIds& globalIds)
    : seeds_(seeds), bodies_(bodies), globalIds_(globalIds) {}

bool Selector::ownsAny(const std::vector<int>& particles) const {
  return globalIds_.ranks().any(std::any_of(particles.begin(), particles.end(),
                                            [&](int index) { return globalIds_.owns(index); }));
}

void Selector::addInside(const Target& target, std::vector<int>& inside) const {
  const SeededBody& body = bodies_[target.body];
  for (int i = 0; i < body.count(); ++i) {
    if (target.region(body.places()[i]) <= seeds_[target.body].body.shape.rounding) {
      inside.push_back(globalIds_.firstIndex(target.body) + i);
    }
  }
}

void Selector::addSurface(const Target& target, const Load& load, Selection& selection) const {
  const Seed& seed = seeds_[target.body];
  const SeededBody& body = bodies_[target.body];
  if (!seed.solid) {
    return;
  }
  SurfaceShares nearby(seed, body);
  // An even pressure must have no torque.
  const bool keepsMoment = load.type == LoadType::Pressure && !seed.type().flows() &&
                           seed.rules == SeedingRules::Current;
  std::vector<SurfacePatch> patches =
      surfaceIn(*seed.solid, target.region, seed.body.shape.rounding, body.spacing);
  gradePressure(seed.body, load, patches);
  std::vector<SurfaceGrip> grips;
  std::vector<double> nearness;
  std::vector<double> claims;
  for (SurfacePatch& patch : patches) {
    // Looking from just inside passes over cells that the surface only grazes.
    const Vector3 inside = patch.centre - 0.01 * body.spacing * patch.normal;
    patch.area *= seed.depthAt(patch.centre);
    std::vector<Share> shares;
    if (body.cornersAt) {
      shares = body.cornersAt(patch.centre, inside);
    }
    nearness.push_back(shares.empty() ? -HUGE_VAL : 0);
    if (shares.empty() && body.count() > 0) {
      shares = nearby.around(patch.centre, inside, keepsMoment);
      nearness.back() = -(body.positions[shares.front().particle] - patch.centre).norm();
    }
    claims.push_back(!shares.empty() && body.ownership.owns(shares.front().particle)
                         ? nearness.back()
                         : -HUGE_VAL);
    for (Share& share : shares) {
      share.particle += globalIds_.firstIndex(target.body);
    }
    grips.push_back({patch, std::move(shares), static_cast<int>(selection.patches.size())});
    selection.patches.push_back(patch);
  }
  // The nearest particle here may be far from a patch that lies in another rank's subdomain.
  globalIds_.ranks().maximise(claims.data(), claims.size());
  for (std::size_t i = 0; i < grips.size(); ++i) {
    if (!grips[i].shares.empty() && nearness[i] >= claims[i]) {
      selection.surface.push_back(std::move(grips[i]));
    }
  }
}

Selection Selector::select(const std::vector<Target>& targets, const Load& load) const {
  Selection selection;
  for (const Target& target : targets) {
    addInside(target, selection.inside);
    addSurface(target, load, selection);
  }
  if (!ownsAny(selection.inside) && selection.patches.empty()) {
    throw Error("Its Region selects nothing. Move or enlarge it until it touches the body.");
  }
  return selection;
}

PressedSurface Selector::pressedSurface(const Model& model,
                                        const std::function<bool(int)>& follows) const {
  PressedSurface surface;
  for (int index = 0; index < static_cast<int>(model.loads.size()); ++index) {
    const Load& load = model.loads[index];
    for (const Target& target : load.targets) {
      const Seed& seed = seeds_[target.body];
      const SeededBody& body = bodies_[target.body];
      if (load.type != LoadType::Pressure || !seed.solid || seed.rules != SeedingRules::Current ||
          body.count() == 0 || !follows(target.body)) {
        continue;
      }
      SurfaceShares nearby(seed, body);
      const auto sharesAt = [&](const Vector3& point, const Vector3& inside) {
        std::vector<Share> shares;
        if (seed.subdomain.window.contains(point)) {
          shares =
              body.cornersAt ? body.cornersAt(point, inside) : nearby.around(point, inside, true);
        }
        for (Share& share : shares) {
          share.particle += globalIds_.firstIndex(target.body);
        }
        return shares;
      };
      surface.add(seed, target.region, load, index, body.spacing, sharesAt);
    }
  }
  return surface;
}

std::vector<int> Selector::particlesOf(const Load& load) const {
  std::vector<int> inside;
  for (const Target& target : load.targets) {
    addInside(target, inside);
  }
  if (!ownsAny(inside)) {
    throw Error("Its Region selects nothing. Move or enlarge it until it holds part of the body.");
  }
  return inside;
}

std::vector<ParticleForce> Selector::forcesOf(const Load& load) const {
  const Selection selection = select(load.targets, load);
  const Points onPatches = forcesOn(selection.patches, load);

  std::map<int, Vector3> forces;
  const auto add = [&](int particle, const Vector3& force) {
    forces.try_emplace(particle, Vector3::Zero()).first->second += force;
  };
  const auto bodyOf = [&](int particle) {
    int body = 0;
    while (globalIds_.firstIndex(body + 1) <= particle) {
      ++body;
    }
    return body;
  };
  std::map<int, double> virials;
  for (const SurfaceGrip& grip : selection.surface) {
    for (const Share& share : grip.shares) {
      const Vector3 force = share.weight * onPatches[grip.number];
      add(share.particle, force);
      const int body = bodyOf(share.particle);
      const int own = share.particle - globalIds_.firstIndex(body);
      virials[share.particle] += force.dot(grip.patch.centre - bodies_[body].positions[own]);
    }
  }
  if (selection.patches.empty()) {
    // Bare points share alike; material away from the surface shares by volume.
    const auto weight = [&](int particle) {
      const int body = bodyOf(particle);
      return seeds_[body].solid ? bodies_[body].volumes[particle - globalIds_.firstIndex(body)] : 1;
    };
    double total = 0;
    for (const int particle : selection.inside) {
      total += globalIds_.owns(particle) ? weight(particle) : 0;
    }
    total = globalIds_.ranks().sum(total);
    for (const int particle : selection.inside) {
      add(particle, load.force * (weight(particle) / total));
    }
  }

  std::vector<ParticleForce> result;
  result.reserve(forces.size());
  for (const auto& [particle, force] : forces) {
    result.push_back({particle, force});
    // A solid's shares already put it at the surface.
    if (load.type == LoadType::Pressure && seeds_[bodyOf(particle)].type().flows() &&
        !force.isZero(0)) {
      const double most = bodies_[bodyOf(particle)].spacing;
      result.back().lever =
          std::clamp(virials[particle] / force.norm(), -most, most) * force.normalized();
    }
  }
  return result;
}

}  // namespace pm
