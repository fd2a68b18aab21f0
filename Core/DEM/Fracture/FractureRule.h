#pragma once

#include "Core/DEM/Lattice/BondProbe.h"

namespace pm::dem {

/// When a site's bonds begin to fail.
struct Strength {
  double strain = 1e30;

  /// Whether a bond gives way gradually, until it has taken its share of a fracture energy. Its
  /// whole force then counts, the part from pressure too. Otherwise it snaps at that strain.
  bool softens = false;

  template <class Visit>
  void forColumns(Visit& visit) {
    visit("Strain", strain);
    visit("Softens", softens);
  }
};

/// The extension at which a softening bond parts, over that at its peak force. Bonds that snap trap
/// a crack between the sites, so that it takes about three times their energy to move it.
/// Softening spreads the tip over a few spacings.
constexpr double softeningRange = 6;

struct BondDamage {
  int index;
  Bond whole;
  double share = 1;  ///< Of its stiffness and area that is left.
  double spent = 0;  ///< The energy that it has taken.

  PM_PORTABLE void applyTo(Bond* bonds, char* isDamaged) const {
    bonds[index].stiffness = share * whole.stiffness;
    bonds[index].area = share * whole.area;
    isDamaged[whole.first] = isDamaged[whole.second] = share < 1 ? 1 : 0;
  }
};

struct CrackTotals {
  double energy = 0;
  int broken = 0;
};

/// Weakens those bonds of a site that are past their limit. It changes only the site's own bonds,
/// and reads those of its neighbours too. The ledger has `BondDamage damageOn(int bond)`, and
/// `record(damage, energy)`, which applies it to the bonds that the probe sees.
template <class Ledger>
struct FractureRule {
  const BondProbe& probe;
  Ledger& ledger;
  int site;
  Strength strength;

  /// A whole site that does not soften goes by its largest principal strain, and snaps its longest
  /// bond.
  PM_PORTABLE void apply() const {
    if (strength.softens) {
      probe.forEachBond(site, [&](int index, int /*other*/) { soften(index); });
      return;
    }
    const double principal = fittedStrain();
    double longest = 0;
    int longestBond = -1;
    probe.forEachBond(site, [&](int index, int /*other*/) {
      const double strain = strainOf(index);
      if (strain >= longest) {
        longest = strain;
        longestBond = index;
      }
      if (principal == BondProbe::noFit && strain >= strength.strain) {
        snap(index);
      }
    });
    if (principal >= strength.strain && longest > 0) {
      snap(longestBond);
    }
  }

  /// If not, apply() does nothing, whatever other sites do first.
  PM_PORTABLE bool mayAct() const {
    bool acts = strength.softens;
    probe.forEachBond(
        site, [&](int index, int /*other*/) { acts = acts || strainOf(index) >= strength.strain; });
    return acts || fittedStrain() >= strength.strain;
  }

 private:
  // One bond at a ragged surface tells less of the stress than a fit to them all.
  PM_PORTABLE double fittedStrain() const {
    return probe.isDamaged[site] != 0 || probe.law.kind != BondCurve::Linear
               ? BondProbe::noFit
               : probe.largestPrincipalStrain(site);
  }

  PM_PORTABLE double strainOf(int index) const {
    const LawValue<double> value = probe.valueOf(probe.bonds[index]);
    return value.slope * value.strain;
  }

  PM_PORTABLE bool weaken(int index, double kept) const {
    const Bond& bond = probe.bonds[index];
    const double extension = bond.restLength * probe.valueOf(bond).strain;
    const double swelling = (1 - kept) * bond.area * extension;
    const auto releasedAt = [&](int end) {
      return swelling * (probe.pressureOf(end) - probe.dilationStiffness[end] * swelling / 2);
    };
    const double released = (1 - kept) * bond.stiffness * extension * extension / 2 +
                            releasedAt(bond.first) + releasedAt(bond.second);
    // Under pressure a stretched bond may still be pushing; losing it would add energy.
    if (!(released > 0 && extension > 0)) {
      return false;
    }
    BondDamage damage = ledger.damageOn(index);
    damage.share *= kept;
    damage.spent += released;
    // To the integrator the force fell away during the last step, and not at its end.
    ledger.record(damage, released * (1 - probe.growthOf(bond) / extension));
    return true;
  }

  // The force that a bond can carry falls in proportion to the energy that it has taken.
  PM_PORTABLE void soften(int index) const {
    const Bond& bond = probe.bonds[index];
    const LawValue<double> value = probe.valueOf(bond);
    const double extension = bond.restLength * value.strain;
    if (!(extension > 0)) {
      return;
    }
    const BondDamage damage = ledger.damageOn(index);
    const double peak = damage.whole.stiffness * bond.restLength * strength.strain;
    const double budget = softeningRange * peak * bond.restLength * strength.strain / 2;
    const double fromPressure =
        bond.area * (probe.pressureOf(bond.first) + probe.pressureOf(bond.second));
    // Over the peak and the budget: its force, the energy that it holds, and what it may yet take.
    const double force = value.slope * (bond.stiffness * extension + fromPressure) / peak;
    const double held = extension * (bond.stiffness * extension / 2 + fromPressure) / budget;
    const double left = 1 - damage.spent / budget;
    if (force > left) {
      weaken(index, held < left ? (left - held) / (force - held) : 0);
    }
  }

  // In a cubic lattice the diagonals would carry on the load of a bond that snapped alone, so the
  // site's stretched bonds within 50° go with it.
  PM_PORTABLE void snap(int index) const {
    constexpr double leastCosine = 0.64;
    if (!weaken(index, 0)) {
      return;
    }
    const Bond& bond = probe.bonds[index];
    const Vec<double, 3> across = probe.restWay(site, bond.first + bond.second - site);
    probe.forEachBond(site, [&](int beside, int other) {
      const Vec<double, 3> way = probe.restWay(site, other);
      if (dot(way, across) > leastCosine * norm(way) * norm(across)) {
        weaken(beside, 0);
      }
    });
  }
};

}  // namespace pm::dem
