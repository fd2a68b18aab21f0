#include "Core/DEM/Contact/FacetLoads.h"

#include "Core/Platform/HugePages.h"

namespace pm::dem {

FacetLoads::FacetLoads(const std::vector<WallMesh>& walls, int dimension, double depth)
    : walls_(walls), dimension_(dimension), depth_(depth) {
  for (const WallMesh& mesh : walls) {
    firstFacets_.push_back(firstFacets_.back() + static_cast<int>(mesh.normals.size()));
  }
  rowNumbers_.assign(firstFacets_.back(), -1);
}

FacetLoads::Row& FacetLoads::rowOf(int facet) {
  if (rowNumbers_[facet] < 0) {
    rowNumbers_[facet] = static_cast<int>(rows_.size());
    rows_.push_back({facet});
  }
  return rows_[rowNumbers_[facet]];
}

int FacetLoads::wallOf(int facet) const {
  return static_cast<int>(std::upper_bound(firstFacets_.begin(), firstFacets_.end(), facet) -
                          firstFacets_.begin() - 1);
}

void FacetLoads::beginFrame() {
  for (Row& row : rows_) {
    row.load = {};
  }
}

void FacetLoads::add(const FacetShare& share) {
  const WallMesh& mesh = walls_[share.wall];
  add(firstFacets_[share.wall] + share.facet,
      FacetLoad::of(Vector3(share.impulse), share.loadedSliding, mesh.normals[share.facet],
                    mesh.motion.pose().linear()));
}

void FacetLoads::add(int facet, const FacetLoad& load) {
  if (!load.impulse.isZero(0)) {
    Row& row = rowOf(facet);
    row.load.add(load);
    row.allSliding += load.loadedSliding;
  }
}

std::vector<Array> FacetLoads::describe(double duration, const Ranks& ranks) const {
  std::vector<Row> rows = ranks.gather(rows_);
  if (!ranks.isFirst() || walls_.empty()) {
    return {};
  }
  std::stable_sort(rows.begin(), rows.end(), [](auto& a, auto& b) { return a.facet < b.facet; });
  enum { Pressure, Shear, Traction, Wear, WearRate };
  std::vector<Array> arrays;
  for (const char* name : {"Pressure", "ShearStress", "Traction", "Wear", "WearRate"}) {
    arrays.push_back({name, largeMatrix(arrays.size() == Traction ? 3 : 1, firstFacets_.back())});
    arrays.back().values.setZero();
  }
  const double perTime = duration > 0 ? 1 / duration : 0;
  for (auto next = rows.begin(); next != rows.end();) {
    Row row{next->facet};
    for (; next != rows.end() && next->facet == row.facet; ++next) {
      row.load.add(next->load);
      row.allSliding += next->allSliding;
    }
    const int index = wallOf(row.facet);
    const Wall& wall = walls_[index].wall;
    const double area =
        depth_ * areaVector(wall.facets[row.facet - firstFacets_[index]], dimension_).norm();
    const double mean = area > 0 ? perTime / area : 0;
    arrays[Pressure].values(row.facet) = mean * row.load.push;
    arrays[Shear].values(row.facet) = mean * row.load.shear.norm();
    arrays[Traction].values.col(row.facet) = mean * row.load.impulse;
    arrays[Wear].values(row.facet) = area > 0 ? wall.wearCoefficient * row.allSliding / area : 0;
    arrays[WearRate].values(row.facet) = wall.wearCoefficient * mean * row.load.loadedSliding;
  }
  return arrays;
}

std::vector<double> FacetLoads::wornVolumes(const Ranks& ranks) const {
  std::vector<double> volumes(walls_.size());
  for (const Row& row : rows_) {
    const int wall = wallOf(row.facet);
    volumes[wall] += walls_[wall].wall.wearCoefficient * row.allSliding;
  }
  ranks.add(volumes.data(), volumes.size());
  return volumes;
}

void FacetLoads::transferState(const Archive& archive) {
  std::vector<Row> stored = archive.isReading() ? std::vector<Row>() : rows_;
  if (!walls_.empty() && !archive.lacks("FacetLoads")) {
    archive.rows("FacetLoads")("", stored);
  }
  if (!archive.isReading()) {
    return;
  }
  rows_.clear();
  rowNumbers_.assign(rowNumbers_.size(), -1);
  for (const Row& part : stored) {
    requireWithin(part.facet, rowNumbers_.size());
    Row& row = rowOf(part.facet);
    row.load.add(part.load);
    row.allSliding += part.allSliding;
  }
}

}  // namespace pm::dem
