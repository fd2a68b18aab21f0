#pragma once

#include <map>

#include "Core/MPM/Grid/Spline.h"
#include "Core/MPM/Solver.h"
#include "Core/Seeding/Particles.h"
#include "Core/Stepping/NodalConstraints.h"
#include "Core/Stepping/SurfaceSample.h"

namespace pm::mpm {

/// A model on a grid of B-splines that is attached to the undeformed bodies.
struct StaticGrid {
  /// A place in a cell, from 0 to 1 along the grid's axes, with the material there.
  struct Point {
    int cell;
    Vector3 offset;
    double volume;
    double mu;
    double lambda;

    template <class Visit>
    void forColumns(Visit& visit) {
      visit("Cell", cell);
      visit("Offset", offset);
      visit("Volume", volume);
      visit("Mu", mu);
      visit("Lambda", lambda);
    }
  };

  /// The material of one grid cell that is joined within it.
  struct Cell {
    int body;  ///< Any of those on its grid.
    int firstPoint;
    int endPoint;

    template <class Visit>
    void forColumns(Visit& visit) {
      visit("Body", body);
      visit("FirstPoint", firstPoint);
      visit("EndPoint", endPoint);
    }
  };

  /// A stiff spring from a place in a cell to a support. No node need lie where a support holds.
  struct Spring {
    Vector3 offset;
    Vector3 stiffness;

    template <class Visit>
    void forColumns(Visit& visit) {
      visit("Offset", offset);
      visit("Stiffness", stiffness);
    }
  };

  /// A node that a support holds, and its springs to one cell.
  struct Anchor {
    int node;
    int cell;
    int firstSpring;
    int endSpring;

    template <class Visit>
    void forColumns(Visit& visit) {
      visit("Node", node);
      visit("Cell", cell);
      visit("FirstSpring", firstSpring);
      visit("EndSpring", endSpring);
    }
  };

  StaticGrid(int dimensionOfModel, const Settings& settings)
      : dimension(dimensionOfModel), spline(settings.cubic ? cubic : quadratic) {}

  int dimension;
  Spline spline;
  double cellSize = 0;
  /// Nodes that little material reaches could move freely against each other. So a cell resists all
  /// motion that is not affine with this share of its shear stiffness.
  double stabiliser = 0;
  std::vector<Matrix3> inverseSteps;  ///< By body: from a way in the model to one in cells.

  std::vector<Cell> cells;
  std::vector<int> cellNodes;  ///< nodesInCell() for each, with x varying fastest.
  std::vector<Point> points;   ///< Where the energy is integrated, in order of cell.
  std::vector<Anchor> anchors;
  std::vector<Spring> springs;
  Particles nodes;
  NodalConstraints constraints;

  /// Those that are put out. One that a support holds on all axes has −1 − its node for a cell.
  Particles particles;
  std::vector<Point> particlePoints;
  std::vector<SurfaceSample> surfaceSamples;  ///< In order of particle.
  std::vector<std::string> warnings;

  int nodesInCell() const {
    return spline.width * spline.width * (dimension == 2 ? 1 : spline.width);
  }
  const int* nodesOf(int cell) const { return &cellNodes[1L * cell * nodesInCell()]; }
  Eigen::Vector3i placeOfNode(int number) const {
    return {number % spline.width, number / spline.width % spline.width,
            number / (spline.width * spline.width)};
  }

  /// For each node of a cell a column: the gradient of its weight by the offset, then the weight.
  using Shapes = Eigen::Matrix<double, 4, Eigen::Dynamic, 0, 4, 64>;
  Shapes shapesAt(const Vector3& offset) const;
  std::vector<Share> sharesAt(int cell, const Vector3& offset) const;

  /// Given in any order.
  void setPoints(std::vector<Point> all);
  void transferSeeding(const Archive& archive, const Model& model);
};

/// Integrates over the true shapes, and holds and loads them on their true surfaces: the finite
/// cell method (Parvizian, Düster and Rank 2007).
StaticGrid gridOfSolids(const Model& model, const Settings& settings, double bytesPerParticle,
                        int threads);

/// Integrates over the material points of a dynamic run, and holds nodes. It suits bare points.
StaticGrid gridOfPoints(const Model& model, const Settings& settings, double bytesPerParticle,
                        int threads);

/// Spreads a load over nodes.
class PushSums {
 public:
  void add(const std::vector<Share>& shares, const Vector3& force, double mass);
  std::vector<Push> list() const;

 private:
  std::map<int, Push> sums_;
};

}  // namespace pm::mpm
