#pragma once

#include "Core/DEM/Fracture/BrittlePatches.h"
#include "Core/DEM/Fracture/PatchLaw.h"
#include "Core/DEM/Lattice/SiteForces.h"
#include "Core/Stepping/Start.h"

namespace pm::dem {

/// Fails the brittle patches of a network, and weakens its bonds with them. A rank computes all
/// patches that its own sites feel, so ranks exchange nothing but the sites' places.
class Fracture {
 public:
  /// It refers to its arguments.
  Fracture(Network& network, const BrittlePatches& patches, const GlobalIds& globalIds,
           int dimension);

  /// Chooses the patches that have a member of which `isFelt` holds, and returns by site whether it
  /// is a member of one.
  std::vector<char> watchPatchesAt(const std::function<bool(int)>& isFelt);

  /// Is told of each bond and site that has changed.
  struct Listener {
    std::function<void(const Bond&)> ofBond;
    std::function<void(int)> ofSite;
  };
  void setListener(Listener listener) { listener_ = std::move(listener); }

  /// All ranks, before advance(). A crack that only another computes is beside patches here too.
  void noteCracksIn(const Halo& margin);
  /// After the sites have moved. Returns whether a bond broke.
  bool advance(const BondProbe& probe, std::int64_t stepNumber, int threads);

  /// Of the softening patches, with the sites where they were last.
  const SiteForces& forces() const { return forces_; }
  /// Adds a site's part of their energy and stress.
  void describe(const BondProbe& probe, int site, ParticleState& state) const;
  /// From 0 to 1.
  double damageAt(int site) const;
  double crushingAt(int site) const { return isCracked(site) ? stateAt(site).crushing : 0; }
  Eigen::RowVectorXd damageOfBonds() const;
  /// That which this rank's patches have dissipated.
  double energy() const { return energy_; }

  /// For a device, which takes over the steps between frames. Sites are in rising order.
  std::vector<CrackedSite> crackedSites() const;
  void setCrackedSites(const BondProbe& probe, const std::vector<CrackedSite>& cracked);
  void addEnergy(double energy) { energy_ += energy; }
  const std::vector<WholeBond>& wholeBonds() const { return wholeBonds_; }
  /// Runs that were stored by earlier releases weakened bonds, and not patches. They show as they
  /// were until this, or the first advance(), hands their damage to the patches.
  void convertBondDamage(const BondProbe& probe);

  /// All ranks make each of these calls, with the sites in place.
  void save(const Archive& archive) const;
  void restore(const Archive& archive, const BondProbe& probe);
  void addStateTable(std::vector<StateTable>& tables) const;
  void resume(const Start& earlier, const BondProbe& probe);

 private:
  PatchGraph graph() const { return patches_.graph(statuses_.data()); }
  /// −1 unless this rank computes its patch.
  int watchedSite(int globalId) const;
  template <class Visit>
  auto withPatch(const BondProbe& probe, int site, const Visit& visit) const {
    const PatchGraph all = graph();
    return dimension_ == 2 ? visit(DeformedPatch<2>(all, probe, site))
                           : visit(DeformedPatch<3>(all, probe, site));
  }
  bool isCracked(int site) const { return site < patches_.count() && stateIndices_[site] >= 0; }
  PatchState& stateAt(int site) { return cracked_[stateIndices_[site]].state; }
  const PatchState& stateAt(int site) const { return cracked_[stateIndices_[site]].state; }

  void resetFrontier();
  void extendFrontierAround(int site);
  void addTravel(const BondProbe& probe);
  std::vector<int> failingSites(const BondProbe& probe, bool surveys, int threads);
  void startSoftening(int site, const PatchState& state);
  template <int D>
  void advanceSoftening(const BondProbe& probe, int threads, std::vector<int>& changed);
  bool weakenAround(const BondProbe& probe, const std::vector<int>& changed, int threads);
  bool setShare(int bond, double share);
  void findForces(const BondProbe& probe);
  void keepBondDamage(std::map<int, double> shares);

  Network& network_;
  const BrittlePatches& patches_;
  const GlobalIds& globalIds_;
  int dimension_;
  Listener listener_;
  std::vector<WholeBond> wholeBonds_;
  std::vector<int> watched_;

  std::vector<PatchStatus> statuses_;
  std::vector<int> stateIndices_;  ///< By site; −1 for a whole one.
  std::vector<CrackedSite> cracked_;
  std::vector<int> softening_;  ///< Sites, in rising order.
  std::vector<int> frontier_;   ///< The whole sites in the patch of a cracked one, or at a support.
  std::vector<char> isAtFrontier_;
  std::map<int, double> storedShares_;  ///< By bond; see convertBondDamage.
  SiteForces forces_;
  std::vector<std::vector<std::pair<int, Vector3>>> taskForces_;  ///< Their parts, to be added up.
  double energy_ = 0;

  /// No site has moved further than `travel_`, less what all have moved. A whole patch cannot fail
  /// before that has reached its own `safeTravels_`.
  double travel_ = 0;
  std::vector<double> safeTravels_;
  std::array<Eigen::ArrayXd, 3> surveyed_;
};

}  // namespace pm::dem
