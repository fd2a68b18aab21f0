#pragma once

#include "Core/Bodies/WallMesh.h"
#include "Core/DEM/Contact/WallContact.h"
#include "Core/State/Archive.h"
#include "Core/Stepping/Frame.h"

namespace pm::dem {

/// The load on each facet of the walls since the frame before, and its wear since the start. Facets
/// are numbered through all walls. A contact counts wholly for the facet that it is on.
class FacetLoads {
 public:
  /// It refers to the walls.
  FacetLoads(const std::vector<WallMesh>& walls, int dimension, double depth);

  void beginFrame();
  void add(const FacetShare& share);
  void add(int facet, const FacetLoad& load);

  /// As Frame::facetArrays. `duration` is that of the last frame.
  std::vector<Array> describe(double duration, const Ranks& ranks) const;
  /// By wall, on all ranks.
  std::vector<double> wornVolumes(const Ranks& ranks) const;

  void transferState(const Archive& archive);

 private:
  struct Row {
    int facet;
    FacetLoad load = {};    ///< Of the frame.
    double allSliding = 0;  ///< As loadedSliding, since the start.

    template <class Visit>
    void forColumns(Visit& visit) {
      visit("Facet", facet);
      visit("", load);
      visit("AllLoadedSliding", allSliding);
    }
  };

  Row& rowOf(int facet);
  int wallOf(int facet) const;

  const std::vector<WallMesh>& walls_;
  int dimension_;
  double depth_;
  std::vector<int> firstFacets_ = {0};
  std::vector<int> rowNumbers_;  ///< By facet; −1 for one that nothing has touched.
  std::vector<Row> rows_;
};

}  // namespace pm::dem
