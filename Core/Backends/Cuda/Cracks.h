#pragma once

#include <algorithm>

#include "Core/Backends/Cuda/Launch.h"
#include "Core/DEM/Fracture/FractureRule.h"
#include "Core/DEM/Lattice/BondLanes.h"

// The CPU weakens the bonds of one overloaded site after another, by rising id, and each sees what
// the earlier ones did. The device reaches the same result in rounds: a site has its turn when no
// earlier one that shares a neighbour is still waiting.
namespace pm::PM_THREAD_LANES {

struct CrackTally {
  int overloaded;
  int bondsOfOverloaded;
  int done;
  int damages;
  int broken;
  double energy;
};

/// The ledger of a FractureRule.
struct CrackView {
  dem::BondProbe probe;
  dem::BondView table;
  dem::OverloadData overload;
  double dampingRatio;
  const double* masses;
  double* coefficients;
  dem::Bond* bonds;
  char* isDamaged;
  int* damageOfBond = nullptr;  ///< −1 for a whole one.
  dem::BondDamage* damages = nullptr;
  int* waiting = nullptr;  ///< Sites; −1 once they have had their turn.
  double* claims = nullptr;
  CrackTally* tally = nullptr;

  PM_PORTABLE dem::FractureRule<const CrackView> ruleFor(int site) const {
    return {probe, *this, site, {overload.limits[site], overload.softens[site] != 0}};
  }

  PM_PORTABLE dem::BondDamage damageOn(int index) const {
    return damageOfBond[index] >= 0 ? damages[damageOfBond[index]]
                                    : dem::BondDamage{index, bonds[index]};
  }

  PM_PORTABLE void record(const dem::BondDamage& damage, double energy) const {
    int& place = damageOfBond[damage.index];
    place = place >= 0 ? place : addAtomically(&tally->damages, 1);
    damages[place] = damage;
    damage.applyTo(bonds, isDamaged);
    const dem::Bond& bond = bonds[damage.index];
    updateTable(bond, bond.first, bond.second);
    updateTable(bond, bond.second, bond.first);
    addAtomically(&tally->energy, energy);
    addAtomically(&tally->broken, damage.share == 0 ? 1 : 0);
  }

  PM_PORTABLE void updateTable(const dem::Bond& bond, int from, int to) const {
    const auto set = [&](std::uint32_t pack, double value) {
      if (pack != 0) {
        coefficients[pack + from % groupSize] = value;
      }
    };
    if (const int slot = table.slotOf(from, to); slot >= 0) {
      set(table.slots[slot].stiffness, bond.stiffness);
      set(table.slots[slot].area, bond.area);
      set(table.slots[slot].dashpot, bond.dashpot(dampingRatio, masses));
    }
  }
};

template <int D, bool Nonlinear>
struct OverloadThread {
  dem::StepData data;
  CrackView view;

  PM_PORTABLE void operator()(int id) const {
    if (findExcess<D, Nonlinear>(data, view.overload, id).raw > 0 && data.inverseMass[id] > 0 &&
        view.ruleFor(id).mayAct()) {
      view.waiting[addAtomically(&view.tally->overloaded, 1)] = id;
      addAtomically(&view.tally->bondsOfOverloaded,
                    view.probe.firstIncident[id + 1] - view.probe.firstIncident[id]);
    }
  }
};

/// First each waiting site claims itself and its neighbours. Then those that hold all theirs act.
template <bool Acts>
struct TurnThread {
  CrackView view;
  double round;  ///< Grows by the number of sites, so that it outbids all earlier claims.

  PM_PORTABLE void operator()(int index) const {
    const int site = view.waiting[index];
    if (site < 0) {
      return;
    }
    bool holdsAll = true;
    const auto claim = [&](int /*bond*/, int other) {
      if (Acts) {
        holdsAll = holdsAll && view.claims[other] == round - site;
      } else {
        raiseAtomically(&view.claims[other], round - site);
      }
    };
    claim(-1, site);
    view.probe.forEachBond(site, claim);
    if (Acts && holdsAll) {
      view.ruleFor(site).apply();
      view.waiting[index] = -1;
      addAtomically(&view.tally->done, 1);
    }
  }
};

/// The damaged bonds of a lattice's bonds.
class Cracks {
 public:
  void upload(const std::vector<dem::BondDamage>& damages, std::size_t bondCount, int siteCount) {
    std::vector<int> damageOfBond(bondCount, -1);
    for (damageCount_ = 0; damageCount_ < static_cast<int>(damages.size()); ++damageCount_) {
      damageOfBond[damages[damageCount_].index] = damageCount_;
    }
    damageOfBond_.load(damageOfBond);
    damages_.load(damages);
    waiting_.resize(siteCount);
  }

  std::vector<dem::BondDamage> download() const {
    std::vector<dem::BondDamage> damages = damages_.onHost();
    damages.resize(damageCount_);
    std::sort(damages.begin(), damages.end(),
              [](const dem::BondDamage& a, const dem::BondDamage& b) { return a.index < b.index; });
    return damages;
  }

  /// It fills in the view from `woundOfBond` on.
  template <int D>
  dem::CrackTotals spread(const dem::StepData& data, CrackView view) {
    const int siteCount = static_cast<int>(waiting_.size());
    tally_.assign(1, CrackTally{0, 0, 0, damageCount_, 0, 0});
    view.damageOfBond = damageOfBond_.raw();
    view.waiting = waiting_.raw();
    view.tally = tally_.raw();
    if (data.law.kind == dem::BondCurve::Linear) {
      launchThreads(siteCount, OverloadThread<D, false>{data, view});
    } else {
      launchThreads(siteCount, OverloadThread<D, true>{data, view});
    }
    CrackTally tally = tally_.front();
    if (tally.overloaded == 0) {
      return {0, 0};
    }
    damages_.resize(
        std::min(damageOfBond_.size(), std::size_t{0} + damageCount_ + tally.bondsOfOverloaded));
    claims_.assign(siteCount, 0.0);
    view.damages = damages_.raw();
    view.claims = claims_.raw();
    for (std::int64_t round = siteCount; tally.done < tally.overloaded; round += siteCount) {
      launchThreads(tally.overloaded, TurnThread<false>{view, static_cast<double>(round)});
      launchThreads(tally.overloaded, TurnThread<true>{view, static_cast<double>(round)});
      tally = tally_.front();
    }
    damageCount_ = tally.damages;
    return {tally.energy, tally.broken};
  }

 private:
  int damageCount_ = 0;
  DeviceArray<int> damageOfBond_, waiting_;
  DeviceArray<dem::BondDamage> damages_;
  DeviceArray<double> claims_;
  DeviceArray<CrackTally> tally_;
};

}  // namespace pm::PM_THREAD_LANES
