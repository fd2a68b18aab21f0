#pragma once

#include "Core/MPM/Grid/FixedNodes.h"
#include "Core/MPM/Grid/JoinedNodes.h"
#include "Core/MPM/Grid/Tie.h"
#include "Core/MPM/Particles/ParticleStore.h"
#include "Core/MPM/PressedFaces.h"

namespace pm::mpm {

/// The model's supports and its loads on surfaces, as they act on the grid.
class Constraints {
 public:
  Constraints() = default;
  Constraints(const Model& model, const Selector& selector, const SeededPoints& seededPoints);

  /// The largest acceleration that a load gives to a particle on its own.
  double peakAcceleration() const { return peakAcceleration_; }

  const std::vector<std::vector<HeldLine>>& heldLines() const { return lines_; }
  const std::vector<std::vector<ParticleForce>>& forces() const { return forces_; }

  const PressedFaces& pressedFaces() const { return pressed_; }

  /// The ids of the particles that loads act on, and that supports follow.
  std::vector<int> watchedIds(const Model& model) const;
  std::vector<int> followedIds(const Model& model) const;

  /// The particle of each held line.
  std::vector<int> heldIds() const;
  /// Makes each line hold the parts that `partsNow` gives, for its particle and those it held
  /// first.
  void followParts(const std::function<PartSet(int, PartSet)>& partsNow);

  /// Of all supports, whether there is material or not.
  std::vector<Eigen::Vector3i> heldNodes(const Model& model, const ParticleStore& store,
                                         double time) const;

  /// The material in an inlet, which moves as it is told whatever it meets.
  struct DrivenPiece {
    int piece;
    Vector3 velocity;  ///< In cells.
  };
  /// For the steps to come.
  void drive(std::vector<DrivenPiece> pieces) { driven_ = std::move(pieces); }

  /// Adds the loads' impulse over a step to the tiles.
  void push(const Model& model, const ParticleStore& store, double time, double step,
            Grid& grid) const;

  struct Step {
    const Model& model;
    const ParticleStore& store;
    double time;
    double size;
    Grid& grid;
    const std::vector<int>& groups;                              ///< By block.
    const std::vector<std::optional<JoinedNodes>>& joinedNodes;  ///< By place.
    bool beforeContact;  ///< If so, held nodes that another piece may push are made too heavy for
                         ///< it.
  };

  /// Sets the velocity of held nodes, and adds this rank's part of each support's impulse.
  /// `ties` may be null. Returns the largest velocity component that it set.
  double hold(const Step& step, std::vector<Vector3>& impulses, std::vector<Tie>* ties) const;

 private:
  struct HeldNode;

  Eigen::Array<bool, 3, 1> fixedAxesOf(const Support& support) const;
  /// Of the particles that these items name, on whichever ranks they are.
  template <class Item>
  Points displacementsOf(const std::vector<Item>& items, const ParticleStore& store) const;
  /// The lever is in cells.
  void give(int id, const Vector3& impulse, const Vector3& lever, const ParticleStore& store,
            Grid& grid) const;
  /// Calls visit(the line's number, node, distance).
  template <class Visit>
  void forLineNodes(std::size_t support, const Model& model, const ParticleStore& store,
                    double time, const Visit& visit) const;
  std::vector<HeldNode> nodesHeldBy(std::size_t support, const Step& step) const;
  void holdDriven(const DrivenPiece& driven, const Step& step) const;
  void tie(const std::vector<HeldNode>& nodes, const Eigen::Array<bool, 3, 1>& fixed,
           Vector3& impulse, std::vector<Tie>& ties) const;

  Space space_{};
  Ranks ranks_;
  std::vector<std::vector<HeldLine>> lines_;        ///< By support.
  std::vector<std::vector<ParticleForce>> forces_;  ///< By load, at rest; levers in cells.
  std::vector<PartSet> seededParts_;                ///< Of all lines.
  PressedFaces pressed_;
  std::vector<DrivenPiece> driven_;
  double peakAcceleration_ = 0;
};

}  // namespace pm::mpm
