#pragma once

#include "Core/DEM/Grains/Clumps.h"

namespace pm::dem {

/// Grains, drops and clumps go to the rank in whose box they are. One that is away from home is a
/// migrant, with ids after the seeded ones, and brings along what never changes about it.
class Migration {
 public:
  /// It refers to its arguments.
  Migration(Scene& scene, ContactSystem& contactSystem, Clumps& clumps, std::vector<char>& presence)
      : scene_(scene),
        contacts_(contactSystem),
        clumps_(clumps),
        presence_(presence),
        vacant_(scene.parts.size()) {}

  /// Comes before each listing of neighbours. It moves the boxes if the work has grown uneven, and
  /// brings those back that have left a periodic cell. Returns the kinetic energy that this adds.
  double migrate(int threads);

  /// The loads on the migrants' mass.
  const std::vector<Push>& pushes() const { return pushes_; }

  /// Frees the ids of a grain, drop or clump that has gone.
  void vacate(int firstId);

  void clear();
  void transferLayout(const Archive& archive);
  /// By global id, of those that are here now.
  std::unordered_map<int, int> indicesOfMigrants() const;

 private:
  int sizeOf(int body) const {
    return scene_.parts[body].role == Role::Member ? scene_.parts[body].size : 1;
  }
  void rebalance();
  double wrap(std::vector<bool>& isMoved);
  void pack(int firstId, Buffer& buffer) const;
  void unpack(Buffer& buffer, std::unordered_map<int, int>& ids);
  int roomFor(int globalId, int body);

  Scene& scene_;
  ContactSystem& contacts_;
  Clumps& clumps_;
  std::vector<char>& presence_;
  Partition partition_;
  std::vector<Push> pushes_;
  std::vector<std::vector<int>> vacant_;  ///< First ids, by body.
};

}  // namespace pm::dem
