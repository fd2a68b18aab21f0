#pragma once

#include <deque>
#include <optional>
#include <vector>

#include "Core/MPM/Contact/WallPlacing.h"
#include "Core/MPM/Grid/HeldLine.h"
#include "Core/MPM/Grid/Space.h"
#include "Core/MPM/PressedFaces.h"
#include "Core/MPM/StepRule.h"
#include "Core/Stepping/Burst.h"

// What MPM's steps on a device see: plain data, in the kernels' units.
namespace pm::device {

struct PointKind {
  int law;
  float bulkiness;
  bool takesPressure;
  bool sharesMeanStress;
  bool leansOnWalls;
  bool isRigid;
  int damageRow;  ///< −1 if it cannot break.
  int firstConstant;
  int firstLoad;
  int loadCount;
  int firstKnot;
  int knotCount;
  float flipShare;
  float fillPerMass;
};

/// A surface load's force on one particle. Particles count among PointPlan::watched.
struct PointLoad {
  static constexpr int isScaled = -1;  ///< In place of a load, if the force has its scale already.

  int particle;
  int load;
  double force[3];
  double lever[3];  ///< As in Constraints::give.
};

struct PointPlan {
  mpm::Layout layout;
  mpm::Spline spline;
  int rowCount;
  bool isAffine;
  mpm::Layers layers;  ///< Where fields meet there is Shape as well.
  std::vector<PointKind> kinds;
  std::vector<mpm::Constant> constants;
  std::vector<materials::Knot> knots;
  std::vector<int> watched;  ///< Ids, in rising order.
  std::vector<PointLoad> loads;
  mpm::PressedFaces pressed;  ///< Its particles count among `watched` too.
  /// By support. Their particles count among `watched`, and are −1 if all axes are fixed.
  std::vector<std::vector<mpm::HeldLine>> heldLines;
  mpm::WallPlacing walls;  ///< The device points it to its own arrays.
  const mpm::WallShapes* wallShapes;
};

/// A load on the mass of one kind, with its centre in the grid's own coordinates.
struct PointField {
  mpm::FieldLoad load;
  double centre[3];
};

struct PointHold {
  bool fixed[3];
  double shift[3];
  double velocity[3];
};

/// The particles of one kind in one field. A list of these is in that order.
struct FieldKind {
  int field;
  int label;
  int kind;
  int otherSide;  ///< The same on the other side of a wall.
};

/// By slot. Slots with the key `unused` are padding.
struct PointLabels {
  static constexpr mpm::BlockKey unused = INT64_MAX;
  std::vector<int> ids;
  std::vector<int> fieldKinds;
  std::vector<mpm::BlockKey> tiles;
};

/// How the device has sorted its particles.
struct PointIndex {
  std::vector<mpm::Site> blocks;
  std::vector<mpm::Run> runs;
  std::vector<int> watchedSlots;
};

/// Material points, and their grid.
class PointDevice {
 public:
  virtual ~PointDevice() = default;

  virtual void upload(const float* const* rows, const PointLabels& labels,
                      const std::vector<FieldKind>& fieldKinds) = 0;
  /// In order of tile and kind, without padding.
  virtual PointLabels download(float* const* rows) const = 0;

  virtual int countBroken() = 0;

  struct Sorting {
    bool hasTwoSides;
    bool fieldsMeet;
  };
  /// Gives each particle its tile and its side of the walls, lays out the grid, and finds the
  /// facets near each block.
  virtual Sorting sort(const std::vector<mpm::WallPose>& poses) = 0;

  virtual void moveWalls(const std::vector<mpm::WallPose>& poses) = 0;
  /// Three numbers for each wall, since the last sort.
  virtual std::vector<double> wallImpulses() = 0;

  /// As Transfers::run.
  virtual mpm::Extremes transfer(std::optional<double> gatherStep,
                                 std::optional<double> scatterStep,
                                 const std::vector<PointField>& fields) = 0;

  struct GridStep {
    float fall[3];
    float size;
    std::vector<double> loadScales;
    std::vector<PointHold> holds;

    double heldSpeed() const {
      double speed = 0;
      for (const PointHold& hold : holds) {
        speed = std::max(speed, Vector3::Map(hold.velocity).cwiseAbs().maxCoeff());
      }
      return speed;
    }
  };
  struct GridOutcome {
    double fastest;                ///< The largest velocity component before the supports act.
    std::vector<double> impulses;  ///< Three numbers for each support.
  };
  /// Blocks that it shares with the host are only added up.
  virtual GridOutcome updateGrid(const GridStep& step) = 0;

  /// The grid's update, and a gather that is fused with the next scatter.
  struct BurstStep {
    GridStep grid;
    std::vector<mpm::WallPose> poses;  ///< None if no wall moves.
    double size;
    PlannedStep next;
    std::vector<PointField> fields;
  };
  /// The totals of the passes that were made: the last update may lack its transfer.
  struct BurstTotals {
    std::deque<double> fastest;
    std::deque<mpm::Extremes> extremes;
  };
  /// No block may be shared with the host.
  virtual BurstTotals takeBurst(const std::vector<BurstStep>& steps,
                                const mpm::BurstBounds& bounds) = 0;

  // What is shared with the host stays so until the next sort.
  virtual PointIndex index() = 0;
  /// Returns their ids.
  virtual std::vector<int> shareParticles(const std::vector<int>& slots) = 0;
  /// The rows of their anchors and travels, one after another.
  virtual std::vector<float> sharedPlaces() = 0;
  virtual void shareBlocks(const std::vector<int>& numbers) = 0;
  /// By layer: the plan's, and Shape. Only the means go back.
  virtual void downloadBlocks(float* const* layers) = 0;
  virtual void uploadBlocks(const float* const* layers) = 0;
};

}  // namespace pm::device
