#pragma once

#include "Core/Backends/Cuda/DeviceArray.h"
#include "Core/DEM/Lattice/BondLanes.h"
#include "Core/DEM/Lattice/LatticeDevice.h"

// What dem::Fracture does, with a thread for each patch, and for each site and bond when a patch
// has failed or broken.
namespace pm::PM_THREAD_LANES {

struct CrackTally {
  int changed;
  int broken;
  double energy;
};

/// The lattice that the patches weaken.
struct CrackView {
  dem::BondProbe probe;
  dem::BondView table;
  double dampingRatio;
  const double* masses;
  double* coefficients;
  dem::Bond* bonds;
  char* isDamaged;
  double* dilationStiffness;
};

/// It reads the statuses of the last step, and writes those of this one.
template <int D>
struct PatchThread {
  dem::PatchGraph graph;
  dem::BondProbe probe;
  bool surveys;
  dem::PatchStatus* nextStatuses;
  dem::PatchState* states;
  double* forces;
  CrackTally* tally;

  PM_PORTABLE bool isBesideCrack(int site) const {
    return graph.hasMember(
        site, [&](int member) { return graph.statuses[member] != dem::PatchStatus::Whole; });
  }

  PM_PORTABLE void operator()(int site) const {
    const dem::PatchStatus status = nextStatuses[site] = graph.statuses[site];
    const bool isWhole = status == dem::PatchStatus::Whole;
    if (status == dem::PatchStatus::Broken || graph.patches[site].memberCount == 0 ||
        (isWhole && !surveys && !graph.patches[site].isAtSupport && !isBesideCrack(site))) {
      return;
    }
    const dem::DeformedPatch<D> own(graph, probe, site);
    if (isWhole && !(own.safeTravel() < 0)) {
      return;
    }
    dem::PatchState state = isWhole ? own.start() : states[site];
    dem::PatchLoad<D> load;
    addAtomically(&tally->energy, own.advance(state, load));
    states[site] = state;
    nextStatuses[site] =
        state.isBroken == 0 ? dem::PatchStatus::Softening : dem::PatchStatus::Broken;
    if (nextStatuses[site] != status) {
      addAtomically(&tally->changed, 1);
    }
    load.push(graph, probe, site, [&](int member, const Vec<double, 3>& force) {
      for (int a = 0; a < D; ++a) {
        addAtomically(forces + 3L * member + a, force[a]);
      }
    });
  }
};

/// Before the bonds are weakened it notes each site's energy, and after them what that has lost.
template <bool IsAfter>
struct SiteEnergyThread {
  dem::PatchGraph graph;
  CrackView view;
  const double* wholeDilationStiffness;
  double* energies;
  CrackTally* tally;

  PM_PORTABLE void operator()(int site) const {
    const double share = graph.wholeShareAt(site);
    if (share == 1) {
      return;
    }
    if (!IsAfter) {
      energies[site] = view.probe.energyOf(site);
      return;
    }
    view.dilationStiffness[site] = share > 0 ? wholeDilationStiffness[site] / share : 0;
    view.isDamaged[site] = graph.statuses[site] == dem::PatchStatus::Broken ? 1 : 0;
    addAtomically(&tally->energy, energies[site] - view.probe.energyOf(site));
  }
};

struct BondShareThread {
  dem::PatchGraph graph;
  CrackView view;
  const dem::WholeBond* wholeBonds;
  CrackTally* tally;

  PM_PORTABLE void updateTable(const dem::Bond& bond, int from, int to) const {
    const auto set = [&](std::uint32_t pack, double value) {
      if (pack != 0) {
        view.coefficients[pack + from % groupSize] = value;
      }
    };
    if (const int slot = view.table.slotOf(from, to); slot >= 0) {
      set(view.table.slots[slot].stiffness, bond.stiffness);
      set(view.table.slots[slot].area, bond.area);
      set(view.table.slots[slot].dashpot, bond.dashpot(view.dampingRatio, view.masses));
    }
  }

  PM_PORTABLE void operator()(int index) const {
    dem::Bond& bond = view.bonds[index];
    const double share = graph.shareOf(bond);
    if (share * wholeBonds[index].stiffness == bond.stiffness) {
      return;
    }
    bond.stiffness = share * wholeBonds[index].stiffness;
    bond.area = share * wholeBonds[index].area;
    updateTable(bond, bond.first, bond.second);
    updateTable(bond, bond.second, bond.first);
    addAtomically(&tally->broken, share == 0 ? 1 : 0);
  }
};

/// The brittle patches of a lattice.
class CrackedSites {
 public:
  explicit CrackedSites(const device::BrittlePlan& plan) {
    cells_.load(plan.cells);
    corners_.load(plan.corners);
    patches_.load(plan.patches);
    members_.load(plan.members);
    shapes_.load(plan.shapes);
    memberShapes_.load(plan.memberShapes);
    firstCellsOfSites_.load(plan.firstCellsOfSites);
    cellsOfSites_.load(plan.cellsOfSites);
    wholeBonds_.load(plan.wholeBonds);
    wholeDilationStiffness_.load(plan.wholeDilationStiffness);
    energies_.resize(wholeDilationStiffness_.size());
    nextStatuses_.resize(patches_.size());
  }

  bool isEmpty() const { return patches_.empty(); }
  /// Three for each site.
  const DeviceArray<double>& forces() const { return forces_; }

  void upload(const device::LatticeDevice::Cracks& cracks) {
    std::vector<dem::PatchStatus> statuses(patches_.size());
    std::vector<dem::PatchState> states(patches_.size());
    for (const auto& [site, state] : cracks.sites) {
      statuses[site] = state.isBroken == 0 ? dem::PatchStatus::Softening : dem::PatchStatus::Broken;
      states[site] = state;
    }
    statuses_.load(statuses);
    states_.load(states);
    forces_.load(cracks.forces);
  }

  std::vector<dem::CrackedSite> download() const {
    const std::vector<dem::PatchStatus> statuses = statuses_.onHost();
    const std::vector<dem::PatchState> states = states_.onHost();
    std::vector<dem::CrackedSite> cracked;
    for (int site = 0; site < static_cast<int>(statuses.size()); ++site) {
      if (statuses[site] != dem::PatchStatus::Whole) {
        cracked.push_back({site, states[site]});
      }
    }
    return cracked;
  }

  template <int D>
  device::LatticeDevice::CrackTotals spread(const CrackView& view, bool surveys) {
    const auto siteCount = static_cast<int>(energies_.size());
    tally_.assign(1, CrackTally{});
    forces_.assign(3L * siteCount, 0.0);
    launchThreads(static_cast<int>(patches_.size()),
                  PatchThread<D>{graph(), view.probe, surveys, nextStatuses_.raw(), states_.raw(),
                                 forces_.raw(), tally_.raw()});
    statuses_.swap(nextStatuses_);
    CrackTally tally = tally_.at(0);
    if (tally.changed > 0) {
      const double* whole = wholeDilationStiffness_.raw();
      launchThreads(siteCount,
                    SiteEnergyThread<false>{graph(), view, whole, energies_.raw(), tally_.raw()});
      launchThreads(static_cast<int>(wholeBonds_.size()),
                    BondShareThread{graph(), view, wholeBonds_.raw(), tally_.raw()});
      launchThreads(siteCount,
                    SiteEnergyThread<true>{graph(), view, whole, energies_.raw(), tally_.raw()});
      tally = tally_.at(0);
    }
    return {tally.energy, tally.broken};
  }

 private:
  dem::PatchGraph graph() {
    return {cells_.raw(),        corners_.raw(),      firstCellsOfSites_.raw(),
            cellsOfSites_.raw(), patches_.raw(),      members_.raw(),
            shapes_.raw(),       memberShapes_.raw(), statuses_.raw()};
  }

  DeviceArray<dem::BrittleCell> cells_;
  DeviceArray<int> corners_, firstCellsOfSites_, cellsOfSites_, members_;
  DeviceArray<dem::Patch> patches_;
  DeviceArray<dem::PatchShape> shapes_;
  DeviceArray<dem::MemberShape> memberShapes_;
  DeviceArray<dem::WholeBond> wholeBonds_;
  DeviceArray<double> wholeDilationStiffness_, energies_, forces_;
  DeviceArray<dem::PatchStatus> statuses_, nextStatuses_;
  DeviceArray<dem::PatchState> states_;
  DeviceArray<CrackTally> tally_;
};

}  // namespace pm::PM_THREAD_LANES
