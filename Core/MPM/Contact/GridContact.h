#pragma once

#include "Core/MPM/Contact/GridRigidBody.h"
#include "Core/MPM/Grid/Grid.h"
#include "Core/MPM/Grid/Tie.h"

namespace pm::mpm {

/// What a block's field is like to touch.
struct Surface {
  double friction;             ///< Huge for material that flows, which yields by itself.
  int rigidBody;               ///< −1 if it is not one.
  const GridRigidBody* shape;  ///< Null unless it is one, with a true surface.
  bool flows;
};

/// A node at which two pieces touch.
struct NodeContact {
  std::array<int, 2> blocks;
  int node;
  Vector3 normal;  ///< From the first to the second.
  Vector3 offset;  ///< From the node to where their surfaces meet.
  double friction;
  double drag;  ///< The share of their sliding that viscosity takes in this step.
};

/// Contact between the fields in one place of the grid, once its layers are added up (Bardenhagen
/// et al. 2000).
class GridContact {
 public:
  /// The fields of each piece must have been joined.
  GridContact(Grid& grid, Grid::Place place, const Space& space, const WallBins& walls,
              const std::vector<Surface>& surfaces);

  using Everywhere = std::vector<std::optional<GridContact>>;  ///< By place.

  /// Gives Coulomb contact to the nodes of pieces that deform, and hands on the contacts with a
  /// rigid body. `ties` may be null.
  void resolve(const Everywhere& all, double step, std::vector<NodeContact>& withRigid,
               std::vector<Tie>* ties) const;

 private:
  using Quad = Eigen::Map<Eigen::Vector4f>;

  /// The normal, from the first field to the second, is guided by the surface of either, or by the
  /// way between their centres.
  static constexpr int between = 2;
  /// For each guide, the sum of its directions, and under it that of their lengths.
  using Slopes = Eigen::Matrix<double, 4, 3>;
  struct Interface {
    std::array<int, 2> blocks;
    std::bitset<Layout{3}.blockNodes()> nodes{};
    Slopes slopes = Slopes::Zero();
  };

  Quad at(int block, Layer layer, int node) const {
    return Quad(grid_.block(block, layer) + 4L * node);
  }
  Vector3 directionBy(int guide, const Interface& interface, int node) const;

  void survey(int first, int second);
  /// Those of the same two fields in 3 × 3 × 3 places, or null.
  using Around = std::array<const Interface*, 27>;
  Around interfacesAround(const Interface& own, const Everywhere& all) const;
  bool touchesAt(const Around& around, int node, const Vector3& normal) const;
  std::vector<NodeContact> contactsAt(const Interface& interface, const Around& around,
                                      double step) const;
  std::optional<Vector3> trueNormal(int rigid, int other, int node) const;
  void addViscosity(NodeContact& nodeContact, double step) const;
  void collide(const NodeContact& nodeContact, std::vector<Tie>* ties) const;

  Grid& grid_;
  const Space& space_;
  const WallBins& walls_;
  const std::vector<Surface>& surfaces_;

  std::vector<Interface> interfaces_;
};

}  // namespace pm::mpm
