#pragma once

#include "Core/Bodies/WallMesh.h"
#include "Core/DEM/Contact/PeriodicCell.h"
#include "Core/DEM/Contact/Spheres.h"
#include "Core/DEM/Contact/TouchFinder.h"
#include "Core/State/Archive.h"

namespace pm::dem {

/// Finds where spheres touch walls. A surface gives one touch however it is cut into facets, and
/// a touch keeps its memory as it slides from one to the next.
class WallTouches {
 public:
  WallTouches(const MovingWalls& walls, std::vector<WallHold> holds, int dimension);

  const std::vector<WallMesh>& meshes() const { return meshes_; }

  void followWalls();
  /// Whether a wall has come or gone since the last call.
  bool noteWallsThatExist();
  /// How a wall has moved since that was called.
  Eigen::Isometry3d travelOf(int wall) const {
    return meshes_[wall].wall.moves() ? meshes_[wall].motion.pose() * inversePoses_[wall]
                                      : Eigen::Isometry3d::Identity();
  }

  /// Carries the touches over to new slots; `newSlots` is negative for a sphere that has left.
  void relabel(const std::vector<int>& newSlots, const Chunks& chunks);

  /// Lists the facets that a chunk's spheres can reach by moving `skin`. In a periodic cell, so
  /// can their images.
  void listFacets(int chunk, const Spheres& spheres, double skin, const PeriodicCell& cell);

  /// Brings a chunk's touches up to date, and lists the spheres that touch an outlet.
  void locate(int chunk, const Spheres& spheres, std::vector<int>& leaving);

  /// In order of sphere.
  std::vector<WallTouch>& of(int chunk) { return touches_[chunk]; }
  const std::vector<WallTouch>& of(int chunk) const { return touches_[chunk]; }

  void clear() { touches_.clear(); }
  /// The facets that are near each sphere.
  void transferLists(const Archive& archive, const Chunks& chunks);

  /// By id, for the start: the way from a site on or beyond its body's surface into the material.
  /// It tells on which side of a wall the site belongs.
  Points inward;

 private:
  // A facet need not be looked at until its sphere has travelled this far along the wall's frame.
  struct Candidate {
    int facet;
    float due;

    template <class Visit>
    void forColumns(Visit& visit) {
      visit("Facet", facet);
      visit("Due", due);
    }
  };

  struct NearWall {
    int sphere;
    int wall;
    int firstCandidate;
    int endCandidate;
    Vector3 lastPlace;
    double travel;
    double due;

    // While the sphere is within the clearance of its last place, it can touch only the faces of
    // these facets.
    double clearance = 0;
    int faceCount = 0;
    std::array<int, 3> faces = {};

    // The candidates are all facets within this range of this place.
    Vector3 listedPlace;
    double range = 0;

    Vector3 shift = Vector3::Zero();  // To the image of the sphere that meets the wall.

    template <class Visit>
    void forColumns(Visit& visit) {
      visit("Slot", sphere);
      visit("Wall", wall);
      visit("FirstCandidate", firstCandidate);
      visit("EndCandidate", endCandidate);
      visit("LastPlace", lastPlace);
      visit("Travel", travel);
      visit("Due", due);
      visit("Clearance", clearance, 0);
      visit("FaceCount", faceCount, 0);
      visit("Faces", faces, 0);
      visit("ListedPlace", listedPlace, 0);
      visit("Range", range, 0);
      visit("Shift", shift, 0);
    }
  };

  // Moves `range` on to the touches of `slot`.
  static void advance(Touches& range, const WallTouch* end, int slot);
  TouchFinder finderFor(int slot, const Sphere& sphere, Touches earlier) const {
    const bool isKnown = sphere.id < static_cast<int>(inward.size());
    return {sphere, slot, isKnown ? inward[sphere.id] : Vector3::Zero(), earlier, holds_.data()};
  }
  void listFacetsNear(int chunk, int slot, const Sphere& sphere, int wall, double radius,
                      double spare, const Vector3& shift = Vector3::Zero());
  void listFacetsInCell(int chunk, const Spheres& spheres, double skin, const PeriodicCell& cell);
  bool slidesOnFace(const NearWall& nearWall, const Spheres& spheres, Touches earlier,
                    std::vector<WallTouch>& current) const;
  void findFeet(NearWall& nearWall, Candidate* candidates, const Sphere& sphere, double radius,
                std::vector<Foot>& feet) const;
  void findFaces(NearWall& nearWall, Candidate* candidates, const Sphere& sphere) const;

  int dimension_;
  std::vector<WallMesh> meshes_;
  std::vector<WallHold> holds_;
  std::vector<bool> exist_;
  std::vector<Eigen::Isometry3d> inversePoses_;
  std::vector<std::vector<NearWall>> nearWalls_;
  std::vector<std::vector<Candidate>> candidates_;
  std::vector<std::vector<WallTouch>> touches_;
};

}  // namespace pm::dem
