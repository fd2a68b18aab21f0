#include "Core/DEM/Fracture/Fracture.h"

#include <numeric>
#include <utility>

#include "Core/Platform/Threads.h"

namespace pm::dem {
namespace {

constexpr int patchesInTask = 64;

void sortUniquely(std::vector<int>& values) {
  std::sort(values.begin(), values.end());
  values.erase(std::unique(values.begin(), values.end()), values.end());
}

template <int D>
void addForces(const PatchLoad<D>& load, const PatchGraph& graph, const BondProbe& probe, int site,
               SiteForces& forces) {
  load.push(graph, probe, site, [&](int member, const Vec<double, 3>& force) {
    forces.add(member, Vector3(force.at));
  });
}

}  // namespace

Fracture::Fracture(Network& network, const BrittlePatches& patches, const GlobalIds& globalIds,
                   int dimension)
    : network_(network),
      patches_(patches),
      globalIds_(globalIds),
      dimension_(dimension),
      statuses_(patches.count()),
      stateIndices_(patches.count(), -1),
      isAtFrontier_(patches.count()),
      forces_(network.siteEnd()),
      safeTravels_(patches.count()) {
  if (patches.count() > 0) {
    network.wholeShares.assign(network.siteEnd(), 1);
    for (const Bond& bond : network.bonds) {
      wholeBonds_.push_back({bond.stiffness, bond.area});
    }
  }
}

std::vector<char> Fracture::watchPatchesAt(const std::function<bool(int)>& isFelt) {
  std::vector<char> isMember(network_.siteEnd());
  for (int site = 0; site < patches_.count(); ++site) {
    if (graph().hasMember(site, isFelt)) {
      watched_.push_back(site);
      graph().forMembers(site, [&](int member, const MemberShape&) { isMember[member] = 1; });
    } else {
      isAtFrontier_[site] = 1;  // So that it is never put there.
    }
  }
  resetFrontier();
  return isMember;
}

void Fracture::resetFrontier() {
  frontier_.clear();
  for (const int site : watched_) {
    isAtFrontier_[site] = patches_.patches[site].isAtSupport ? 1 : 0;
    safeTravels_[site] = 0;
    if (isAtFrontier_[site] != 0) {
      frontier_.push_back(site);
    }
  }
}

void Fracture::addTravel(const BondProbe& probe) {
  double squared = 0;
  for (int axis = 0; axis < dimension_; ++axis) {
    const auto now = Eigen::ArrayXd::Map(probe.position[axis], network_.siteEnd());
    if (surveyed_[axis].size() > 0) {
      surveyed_[axis] -= now;
      squared += std::pow((surveyed_[axis].maxCoeff() - surveyed_[axis].minCoeff()) / 2, 2);
    }
    surveyed_[axis] = now;
  }
  travel_ += std::sqrt(squared);
}

std::vector<int> Fracture::failingSites(const BondProbe& probe, bool surveys, int threads) {
  const std::vector<int>& sites = surveys ? watched_ : frontier_;
  std::vector<char> fails(sites.size());
  parallelForEach<patchesInTask>(static_cast<int>(sites.size()), threads, [&](int i) {
    const int site = sites[i];
    if (statuses_[site] == PatchStatus::Whole && !(surveys && travel_ < safeTravels_[site])) {
      const double safe = withPatch(probe, site, [](const auto& own) { return own.safeTravel(); });
      fails[i] = safe < 0 ? 1 : 0;
      safeTravels_[site] = surveys ? travel_ + safe : safeTravels_[site];
    }
  });
  std::vector<int> failing;
  for (auto found = std::find(fails.begin(), fails.end(), 1); found != fails.end();
       found = std::find(found + 1, fails.end(), 1)) {
    failing.push_back(sites[found - fails.begin()]);
  }
  return failing;
}

void Fracture::startSoftening(int site, const PatchState& state) {
  statuses_[site] = state.isBroken == 0 ? PatchStatus::Softening : PatchStatus::Broken;
  stateIndices_[site] = static_cast<int>(cracked_.size());
  cracked_.push_back({site, state});
  if (state.isBroken == 0) {
    softening_.insert(std::lower_bound(softening_.begin(), softening_.end(), site), site);
  }
  extendFrontierAround(site);
}

void Fracture::noteCracksIn(const Halo& margin) {
  margin.refresh([&](int site) { return static_cast<char>(isCracked(site)); },
                 [&](int site, char hasCracked) {
                   if (hasCracked != 0 && site < patches_.count() && !isCracked(site)) {
                     extendFrontierAround(site);
                   }
                 });
}

void Fracture::extendFrontierAround(int site) {
  graph().forMembers(site, [&](int member, const MemberShape& /*shape*/) {
    if (std::exchange(isAtFrontier_[member], 1) == 0) {
      frontier_.push_back(member);
    }
  });
}

template <int D>
void Fracture::advanceSoftening(const BondProbe& probe, int threads, std::vector<int>& changed) {
  const PatchGraph all = graph();
  const int count = static_cast<int>(softening_.size());
  std::vector<double> dissipated(count);
  taskForces_.resize((count + patchesInTask - 1) / patchesInTask);
  for (auto& forces : taskForces_) {
    forces.clear();
  }
  parallelForEach<patchesInTask>(count, threads, [&](int i) {
    const int site = softening_[i];
    PatchLoad<D> load;
    dissipated[i] = DeformedPatch<D>(all, probe, site).advance(stateAt(site), load);
    if (stateAt(site).isBroken == 0) {
      load.push(all, probe, site, [&](int member, const Vec<double, 3>& force) {
        taskForces_[i / patchesInTask].emplace_back(member, Vector3(force.at));
      });
    }
  });
  forces_.clear();
  for (const auto& forces : taskForces_) {
    for (const auto& [member, force] : forces) {
      forces_.add(member, force);
    }
  }
  std::size_t kept = 0;
  for (int i = 0; i < count; ++i) {
    const int site = softening_[i];
    energy_ += globalIds_.owns(site) ? dissipated[i] : 0;
    if (stateAt(site).isBroken == 0) {
      softening_[kept++] = site;
    } else {
      statuses_[site] = PatchStatus::Broken;
      changed.push_back(site);
    }
  }
  softening_.resize(kept);
}

bool Fracture::setShare(int bond, double share) {
  Bond& own = network_.bonds[bond];
  const double stiffness = share * wholeBonds_[bond].stiffness;
  if (own.stiffness == stiffness) {
    return false;
  }
  own.stiffness = stiffness;
  own.area = share * wholeBonds_[bond].area;
  listener_.ofBond(own);
  return share == 0;
}

// The energy that the lattice loses with these patches is theirs, or dissipated.
bool Fracture::weakenAround(const BondProbe& probe, const std::vector<int>& changed, int threads) {
  std::vector<int> sites;
  for (const int site : changed) {
    graph().forMembers(site, [&](int member, const MemberShape&) { sites.push_back(member); });
  }
  sortUniquely(sites);
  const int count = static_cast<int>(sites.size());
  const auto energyOfSites = [&] {
    std::vector<double> energies(count);
    parallelForEach<patchesInTask>(count, threads, [&](int i) {
      energies[i] = globalIds_.owns(sites[i]) ? probe.energyOf(sites[i]) : 0;
    });
    return std::accumulate(energies.begin(), energies.end(), 0.0);
  };
  const double before = energyOfSites();
  std::vector<std::vector<std::pair<int, double>>> shares(count);
  parallelForEach<patchesInTask>(count, threads, [&](int i) {
    const int site = sites[i];
    network_.forEachBond(site, [&](int bond, int other) {
      // A patch gave stiffness only to the bonds among its members.
      if (other < site || !std::binary_search(sites.begin() + i, sites.end(), other)) {
        return;
      }
      const double share = graph().shareOf(network_.bonds[bond]);
      if (share * wholeBonds_[bond].stiffness != network_.bonds[bond].stiffness) {
        shares[i].emplace_back(bond, share);
      }
    });
    network_.wholeShares[site] = graph().wholeShareAt(site);
    network_.isDamaged[site] = statuses_[site] == PatchStatus::Broken ? 1 : 0;
  });
  bool broke = false;
  for (int i = 0; i < count; ++i) {
    for (const auto& [bond, share] : shares[i]) {
      broke = setShare(bond, share) || broke;
    }
    listener_.ofSite(sites[i]);
  }
  energy_ += before - energyOfSites();
  frontier_.erase(std::remove_if(frontier_.begin(), frontier_.end(),
                                 [&](int site) { return statuses_[site] != PatchStatus::Whole; }),
                  frontier_.end());
  return broke;
}

void Fracture::findForces(const BondProbe& probe) {
  forces_.clear();
  for (const int site : softening_) {
    withPatch(probe, site, [&](const auto& own) {
      addForces(own.loadOf(stateAt(site)), graph(), probe, site, forces_);
    });
  }
}

bool Fracture::advance(const BondProbe& probe, std::int64_t stepNumber, int threads) {
  const bool wasStored = !storedShares_.empty();
  convertBondDamage(probe);
  const bool surveys = stepNumber % stepsBetweenSurveys == 0 && patches_.count() > 0;
  if (surveys) {
    addTravel(probe);
  }
  std::vector<int> changed = failingSites(probe, surveys, threads);
  for (const int site : changed) {
    startSoftening(site, withPatch(probe, site, [](const auto& own) { return own.start(); }));
  }
  dimension_ == 2 ? advanceSoftening<2>(probe, threads, changed)
                  : advanceSoftening<3>(probe, threads, changed);
  return (!changed.empty() && weakenAround(probe, changed, threads)) || wasStored;
}

void Fracture::describe(const BondProbe& probe, int site, ParticleState& state) const {
  if (softening_.empty()) {
    return;
  }
  const auto stressOf = [&](int centre) {
    return withPatch(probe, centre, [&](const auto& now) -> Matrix3 {
      return embed(now.kirchhoffStress(stateAt(centre)), 0);
    });
  };
  graph().forMembers(site, [&](int member, const MemberShape& shape) {
    if (statuses_[member] == PatchStatus::Softening) {
      const double share = shape.weight * patches_.patches[site].volume;
      state.elasticEnergy += share / patches_.patches[member].volume * stateAt(member).energy;
      state.stress += share / network_.particles.volumes[site] * stressOf(member);
    }
  });
  state.stress = statuses_[site] == PatchStatus::Softening ? stressOf(site) : state.stress;
}

double Fracture::damageAt(int site) const {
  if (isCracked(site)) {
    return stateAt(site).damage;
  }
  if (storedShares_.empty() || site >= network_.siteEnd()) {
    return 0;
  }
  double lost = 0;
  int count = 0;
  network_.forEachBond(site, [&](int bond, int /*other*/) {
    const auto stored = storedShares_.find(bond);
    lost += stored == storedShares_.end() ? 0 : 1 - stored->second;
    ++count;
  });
  return lost / std::max(count, 1);
}

Eigen::RowVectorXd Fracture::damageOfBonds() const {
  Eigen::RowVectorXd damage =
      Eigen::RowVectorXd::Zero(static_cast<Eigen::Index>(network_.bonds.size()));
  for (Eigen::Index index = 0; index < damage.size() && !cracked_.empty(); ++index) {
    if (const Bond& bond = network_.bonds[index]; bond.stiffness < wholeBonds_[index].stiffness) {
      double all = 0;
      graph().forPatchesOf(bond, [&](int site, double weight) {
        all += weight;
        damage[index] += weight * damageAt(site);
      });
      damage[index] /= all;
    }
  }
  for (const auto& [index, share] : storedShares_) {
    damage[index] = 1 - share;
  }
  return damage;
}

std::vector<CrackedSite> Fracture::crackedSites() const {
  std::vector<CrackedSite> sorted = cracked_;
  std::sort(sorted.begin(), sorted.end(), [](auto& a, auto& b) { return a.site < b.site; });
  return sorted;
}

void Fracture::setCrackedSites(const BondProbe& probe, const std::vector<CrackedSite>& cracked) {
  for (const auto& [bond, share] : std::exchange(storedShares_, {})) {
    setShare(bond, 1);
    network_.isDamaged[network_.bonds[bond].first] =
        network_.isDamaged[network_.bonds[bond].second] = 0;
  }
  const std::vector<PatchStatus> before = statuses_;
  for (const CrackedSite& own : std::exchange(cracked_, {})) {
    statuses_[own.site] = PatchStatus::Whole;
    stateIndices_[own.site] = -1;
  }
  softening_.clear();
  resetFrontier();
  for (const auto& [site, state] : cracked) {
    if (stateIndices_[site] < 0) {
      startSoftening(site, state);
    }
  }
  std::vector<int> changed;
  for (int site = 0; site < patches_.count(); ++site) {
    if (statuses_[site] != before[site]) {
      changed.push_back(site);
    }
  }
  const double energy = energy_;
  weakenAround(probe, changed, 1);
  energy_ = energy;
  findForces(probe);
}

}  // namespace pm::dem
