#pragma once

#include "Core/Backends/Cuda/SiteThreads.h"
#include "Core/DEM/Lattice/BondProbe.h"
#include "Core/Math/AreaGain.h"

// The forces that several sites share, as in SharedForces.cxx. Each has three numbers for a site.
namespace pm::PM_THREAD_LANES {

PM_PORTABLE inline void addForce(double* forces, int site, double weight, const double* force) {
  for (int a = 0; a < 3; ++a) {
    addAtomically(&forces[3L * site + a], weight * force[a]);
  }
}

struct CarrierThread {
  dem::BondProbe probe;
  const double* contactForces;
  double* forces;

  PM_PORTABLE void operator()(int index) const {
    const dem::Carrier& carrier = probe.carriers[index];
    if (probe.isDamaged[carrier.site] == 0) {
      addForce(forces, carrier.other, carrier.weight, contactForces + 3L * carrier.site);
      addForce(forces, carrier.site, -carrier.weight, contactForces + 3L * carrier.site);
    }
  }
};

struct BarrierThread {
  dem::BondProbe probe;
  const dem::LatticeCell* cells;
  double* forces;

  PM_PORTABLE void operator()(int cell, SiteTally& tally) const {
    for (int number = 0; number < dem::simplicesInCell(probe.dimension); ++number) {
      const dem::Simplex simplex(
          cells[cell], number, probe.dimension,
          [&](int from, int to) { return probe.restWay(from, to); },
          [&](int from, int to) { return probe.way(from, to); });
      if (simplex.shortfall() > 0) {
        raiseTo(tally.barrierStiffening,
                simplex.push(probe.dimension, [&](int site, const Vec<double, 3>& force) {
                  addForce(forces, site, 1, force.at);
                }));
      }
    }
  }
};

struct PressedFaceThread {
  dem::BondProbe probe;
  const device::PressedFace* faces;
  const dem::SiteShare* shares;
  const device::LoadNow* loads;
  double* forces;

  PM_PORTABLE void operator()(int index) const {
    const device::PressedFace& face = faces[index];
    const int any = shares[face.firstShares[0]].site;
    Vec<double, 3> moved[3] = {};
    for (int corner = 0; corner < probe.dimension; ++corner) {
      for (int i = face.firstShares[corner]; i < face.endShares[corner]; ++i) {
        const Vec<double, 3> change =
            minus(probe.way(any, shares[i].site), probe.restWay(any, shares[i].site));
        for (int a = 0; a < 3; ++a) {
          moved[corner][a] += shares[i].weight * change[a];
        }
      }
    }
    const Vec<double, 3> gain = areaGained(face.edges[0], face.edges[1], minus(moved[1], moved[0]),
                                           minus(moved[2], moved[0]), probe.dimension);
    const double push = -loads[face.load].factor * face.pressure / probe.dimension;
    for (int corner = 0; corner < probe.dimension; ++corner) {
      for (int i = face.firstShares[corner]; i < face.endShares[corner]; ++i) {
        addForce(forces, shares[i].site, push * shares[i].weight, gain.at);
      }
    }
  }
};

}  // namespace pm::PM_THREAD_LANES
