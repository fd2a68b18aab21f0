#pragma once

#include "Core/Bodies/MovingWall.h"
#include "Core/MPM/Contact/WallPlacing.h"
#include "Core/MPM/Grid/Space.h"
#include "Core/Model/Model.h"

namespace pm::mpm {

inline Vector3 normalOf(const Plane& plane) {
  return Eigen::Vector3f::Map(plane.normal).cast<double>();
}

inline double heightOver(const Plane& plane, const Vector3& point) {
  return normalOf(plane).dot(point) + plane.offset;
}

bool projectsOnto(const WallFacet& facet, const Vector3& point, int dimension);
Vector3 footOn(const WallFacet& facet, const Vector3& point, int dimension);

/// For each block of the grid, the wall facets near it.
class WallBins {
 public:
  /// It refers to `walls`, and takes `facets` in place of each one's own.
  WallBins(const MovingWalls& walls, const std::vector<std::vector<Facet>>& facets,
           const Space& space);

  const WallShapes& shapes() const { return shapes_; }
  std::vector<WallPose> poses() const;
  /// It refers to `poses`.
  WallPlacing placing(const std::vector<WallPose>& poses) const;

  /// In cells for each unit of time: no point of a wall is ever faster.
  double topSpeed() const { return walls_.empty() ? 0 : walls_.front().rate() * topSpeed_; }

  /// Empties the bins, and forgets their impulses: collect those first.
  void fill(const std::vector<Site>& blocks, int threads);
  void followWalls(int threads);

  WallSpan near(int block) {
    Bin& bin = bins_[block];
    return {bin.facets.data(), static_cast<int>(bin.facets.size()),
            bin.bounds.size() > 1 ? bin.bounds.data() : nullptr};
  }

  /// Of one of those.
  int wallOf(int block, int facet) const {
    return shapes_.facets[bins_[block].numbers[facet]].wall;
  }

  /// Whether a facet lies between two places, in the block's coordinates.
  bool parts(int block, const Vector3& first, const Vector3& second) const;

  /// Moves the impulse gathered on the facets to the total of each wall.
  void collectImpulses(std::vector<Vector3>& impulses);

 private:
  struct Bin {
    Vec<double, 3> corner;
    std::vector<int> numbers;
    std::vector<WallFacet> facets;
    std::vector<FacetBounds> bounds;

    void setBounds(std::size_t index, const GivenFacet& posed);
  };

  const MovingWalls& walls_;
  Space space_;
  WallShapes shapes_;
  double topSpeed_ = 0;
  std::vector<Bin> bins_;
  std::vector<int> binned_;        ///< The facets that are in any bin, if a wall moves.
  std::vector<GivenFacet> posed_;  ///< By number. Those follow their wall between sorts.
};

}  // namespace pm::mpm
