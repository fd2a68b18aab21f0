#include "Core/Seeding/Selector.h"

#include <algorithm>
#include <map>

#include "Core/Model/Error.h"

namespace pm {
namespace {

// The nearest comes first.
std::vector<Share> sharesAround(const Vector3& place, const SeededBody& body, const BoxTree& tree) {
  const std::vector<BoxTree::Neighbour> near = tree.nearest(place, body.hasSlivers ? 16 : 1);
  const double range = std::max(1.5 * body.spacing, 1.1 * near.front().distance);
  std::vector<Share> shares;
  double total = 0;
  for (const auto& [distance, particle] : near) {
    if (distance < range) {
      shares.push_back({particle, body.volumes[particle] * (range - distance)});
      total += shares.back().weight;
    }
  }
  for (Share& share : shares) {
    share.weight /= total;
  }
  return shares;
}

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

void Selector::addSurface(const Target& target, Selection& selection) const {
  const Seed& seed = seeds_[target.body];
  const SeededBody& body = bodies_[target.body];
  if (!seed.solid) {
    return;
  }
  std::optional<BoxTree> tree;
  std::vector<SurfaceGrip> grips;
  std::vector<double> nearness;
  std::vector<double> claims;
  for (SurfacePatch patch :
       surfaceIn(*seed.solid, target.region, seed.body.shape.rounding, body.spacing)) {
    patch.area *= seed.depth;
    std::vector<Share> shares;
    if (body.cornersAt) {
      shares = body.cornersAt(patch.centre, patch.normal);
    }
    nearness.push_back(shares.empty() ? -HUGE_VAL : 0);
    if (shares.empty() && body.count() > 0) {
      if (!tree) {
        tree.emplace(body.positions);
      }
      shares = sharesAround(patch.centre, body, *tree);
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

Selection Selector::select(const std::vector<Target>& targets) const {
  Selection selection;
  for (const Target& target : targets) {
    addInside(target, selection.inside);
    addSurface(target, selection);
  }
  if (!ownsAny(selection.inside) && selection.patches.empty()) {
    throw Error("Its Region selects nothing. Move or enlarge it until it touches the body.");
  }
  return selection;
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
  const Selection selection = select(load.targets);
  const Points onPatches = forcesOn(selection.patches, load);

  std::map<int, Vector3> forces;
  const auto add = [&](int particle, const Vector3& force) {
    forces.try_emplace(particle, Vector3::Zero()).first->second += force;
  };
  for (const SurfaceGrip& grip : selection.surface) {
    for (const Share& share : grip.shares) {
      add(share.particle, share.weight * onPatches[grip.number]);
    }
  }
  if (selection.patches.empty()) {
    // Bare points share alike; material away from the surface shares by volume.
    const auto weight = [&](int particle) {
      int body = 0;
      while (globalIds_.firstIndex(body + 1) <= particle) {
        ++body;
      }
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
  }
  return result;
}

}  // namespace pm
