#pragma once

#include "Core/MPM/Space.h"
#include "Core/Model/Model.h"
#include "Core/Numerics/BoxTree.h"

namespace pm::mpm {

inline Vector3 normalOf(const Plane& plane) {
  return Eigen::Vector3f::Map(plane.normal).cast<double>();
}

inline double heightOver(const Plane& plane, const Vector3& point) {
  return normalOf(plane).dot(point) + plane.offset;
}

bool projectsOnto(const WallFacet& facet, const Vector3& point, int dimension);

/// For each block of the grid, the wall facets near it.
class WallBins {
 public:
  /// It refers to `walls`.
  WallBins(const std::vector<Wall>& walls, const Space& space);

  /// The bins hold while walls move by up to this many cells.
  static constexpr double mostTravel = 1;

  /// In cells for each unit of time: no point of a wall is ever faster.
  double topSpeed() const { return topSpeed_; }

  /// Empties the bins, and forgets their impulses: collect those first.
  void fill(const std::vector<Site>& blocks, double time, int threads);
  void moveTo(double time, int threads);

  WallSpan near(int block) {
    return {bins_[block].facets.data(), static_cast<int>(bins_[block].facets.size())};
  }

  int wallOf(int block, int facet) const { return bins_[block].sources[facet].wall; }

  /// Whether a facet lies between two places, in the block's coordinates.
  bool parts(int block, const Vector3& first, const Vector3& second) const;

  /// Moves the impulse gathered on the facets to the total of each wall.
  void collectImpulses(std::vector<Vector3>& impulses);

 private:
  struct Source {
    int wall;
    int facet;
  };
  struct Bin {
    Vector3 corner;
    std::vector<Source> sources;
    std::vector<WallFacet> facets;
  };

  void setPoses(double time);
  void fillBin(Bin& bin) const;
  void place(const Source& source, const Vector3& corner, WallFacet& facet) const;

  const std::vector<Wall>& walls_;
  Space space_;
  std::vector<BoxTree> trees_;
  double topSpeed_ = 0;
  double time_ = 0;
  std::vector<Eigen::Isometry3d> poses_;
  std::vector<Bin> bins_;
};

}  // namespace pm::mpm
