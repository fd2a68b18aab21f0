#pragma once

#include "Core/Stepping/Frame.h"

#include "Core/Parallel/GlobalIds.h"

namespace pm {

/// A frame of an earlier run of the same bodies, from which a new run goes on.
class Start {
 public:
  /// Throws if an array that every solver gives is missing, or is not finite.
  explicit Start(Frame frame);

  /// Throws unless the frame's particles are among these, and set out from the same places.
  /// `isPlaced` tells by body whether its places are those of the frame instead. `fitsLater`
  /// is asked about each particle with an id beyond those: its id, body and place at rest.
  void requireFit(const Particles& particles, const GlobalIds& globalIds,
                  const std::vector<bool>& isPlaced = {},
                  const std::function<bool(int, int, const Vector3&)>& fitsLater = {}) const;

  /// Throws if one of these ids is missing.
  void requireAll(int first, int end) const;

  bool has(int id) const {
    return static_cast<std::size_t>(id) < indices_.size() && indices_[id] >= 0;
  }
  bool has(const std::string& name) const;

  /// A column for each of `count` ids from `first`. Throws if there is no such array.
  Eigen::MatrixXd valuesOf(const std::string& name, int first, int count) const;
  /// The same for any ids, with zeros for those that are missing.
  Eigen::MatrixXd valuesOf(const std::string& name, const std::vector<int>& ids) const;
  Eigen::Matrix3Xd restPositions(int first, int count) const;

  /// Of a rigid body, from rest.
  Eigen::Isometry3d motionOf(int first, int count, int dimension) const;

  /// The frame's tables of that name, one for each rank that made it. Throws unless they have so
  /// many ids and values in a column.
  std::vector<const StateTable*> tablesOf(const std::string& name, int ids, int values) const;
  const Frame& frame() const { return frame_; }

 private:
  Frame frame_;
  std::vector<int> indices_;  ///< By id.
};

}  // namespace pm
