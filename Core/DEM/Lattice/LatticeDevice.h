#pragma once

#include <vector>

#include "Core/DEM/Fracture/PatchLaw.h"
#include "Core/DEM/Lattice/CellBarrier.h"
#include "Core/DEM/Lattice/Kernels.h"
#include "Core/DEM/Lattice/WallConstraint.h"
#include "Core/DEM/SphereDevice.h"

// What a lattice's steps on a device see. Arrays by site have a spare group at each end, as the
// CPU's do, and places count from the lattice's origin.
namespace pm::device {

/// As in PressedSurface.
struct PressedFace {
  Vec<double, 3> edges[2];  ///< At rest.
  int firstShares[3];       ///< For each corner.
  int endShares[3];
  double pressure;
  int load;
};

struct SiteHold {
  int axis;
  int support;
  double place;
};

/// As in dem::BrittlePatches; empty if nothing can break.
struct BrittlePlan {
  std::vector<dem::BrittleCell> cells;
  std::vector<int> corners;
  std::vector<int> firstCellsOfSites;
  std::vector<int> cellsOfSites;
  std::vector<dem::Patch> patches;
  std::vector<int> members;
  std::vector<dem::PatchShape> shapes;
  std::vector<dem::MemberShape> memberShapes;
  std::vector<dem::WholeBond> wholeBonds;
  std::vector<double> wholeDilationStiffness;  ///< Without the spare groups.
};

/// The arrays are the caller's, and are copied at once.
struct LatticePlan {
  int dimension;
  int siteCount;
  std::size_t paddedCount;
  dem::BondCurve law;
  bool withPressure;
  bool isDamped;
  double drag;
  double dampingRatio;
  Vec<double, 3> origin;
  const double* masses;  ///< Without the spare groups.

  std::vector<int> firstPushes;  ///< These two by site, and one past the last.
  std::vector<int> firstHolds;
  std::vector<Push> pushes;
  std::vector<SiteHold> holds;
  std::vector<int> firstTied;  ///< By tie, and one past the last.
  std::vector<int> tied;
  const dem::LatticeCell* cells = nullptr;
  std::size_t cellCount = 0;
  std::vector<PressedFace> pressedFaces = {};
  std::vector<dem::SiteShare> pressedShares = {};
  BrittlePlan brittle = {};
};

class LatticeDevice {
 public:
  virtual ~LatticeDevice() = default;

  virtual SphereDevice& spheres() = 0;

  /// Three components each, on the host.
  struct Motion {
    double* position[3];
    double* velocity[3];
    double* heldVelocities;
    const double* inverseMass;  ///< These two change as sites come and go.
    const double* restPositions;
  };
  /// On the host. If bonds can break, the table is unshared.
  struct Bonds {
    dem::BondGraph graph;
    std::size_t count;
    const char* isDamaged;
    const double* dilationStiffness;
    dem::BondView table;
    std::size_t groupCount;
    std::size_t slotCount;
    std::size_t coefficientCount;
    std::size_t listedCount;
  };
  struct Cracks {
    std::vector<dem::CrackedSite> sites;
    std::vector<double> forces;  ///< Three for each site.
  };
  virtual void uploadBonds(const Bonds& bonds, const Cracks& cracks) = 0;
  virtual void uploadMotion(const Motion& motion) = 0;
  /// Returns all cracked sites, in rising order.
  virtual std::vector<dem::CrackedSite> download(const Motion& motion) const = 0;

  struct Step {
    dem::StepData scalars;  ///< Only gravity, retained, kick and drift are read.
    std::vector<LoadNow> loads;
    std::vector<double> displacements;  ///< Three for each support.
    bool hasContacts;
    double lastSize;
    std::vector<dem::StoppingWall> walls;  ///< None unless they stop a lattice.
    dem::ConstraintStep constraints;
    PlannedStep next = {};  ///< In a burst.
  };
  struct Outcome {
    dem::Extremes extremes;
    double external;
    double dissipated;
  };
  virtual Outcome advance(const Step& step) = 0;
  /// For lattices that neither crack nor touch. Returns the outcomes of the steps that were taken.
  virtual std::deque<Outcome> takeBurst(const std::vector<Step>& steps,
                                        const dem::BurstBounds& bounds) = 0;

  struct CrackTotals {
    double energy = 0;
    int broken = 0;
  };
  /// Unless it `surveys` all patches, it looks only at those beside a crack.
  virtual CrackTotals breakBonds(bool surveys) = 0;
};

}  // namespace pm::device
