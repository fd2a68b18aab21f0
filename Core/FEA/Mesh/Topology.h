#pragma once

#include "Core/Math/BoxTree.h"
#include "Core/Model/Model.h"

namespace pm::fea {

/// The face of a cell that lies opposite one of its corners.
struct Face {
  int cell;
  int opposite;
};

/// The faces with no cell behind them, or one of another label.
std::vector<Face> boundaryFaces(const Eigen::MatrixXi& cells, const std::vector<int>& labels,
                                int dimension);

/// The faces that two cells share, as each of them has it.
std::vector<std::array<Face, 2>> innerFaces(const Eigen::MatrixXi& cells, int dimension);

/// Whether a place is within `distance` of one of the facets, whose tree is given.
bool isWithin(const std::vector<Facet>& facets, const BoxTree& tree, const Vector3& place,
              double distance);

/// Whether two free faces lie on each other, as where meshes meet whose nodes do not match.
bool hasCracks(const SimplexMesh& mesh, int dimension);

/// The straight cell's volume over that of a regular one with edges like its own. It is negative if
/// the corners are in negative order.
double qualityOf(const SimplexMesh& mesh, Eigen::Index cell, int dimension);

/// Gives linear cells a node on each edge, at `middleOf` its two ends.
void addMiddleNodes(SimplexMesh& mesh, const std::function<Vector3(int, int)>& middleOf,
                    int dimension);

/// The least volume that a quadratic cell has locally, over its mean: 1 if it is straight, and
/// negative if it folds over.
double evennessOf(const SimplexMesh& mesh, Eigen::Index cell, int dimension);

}  // namespace pm::fea
