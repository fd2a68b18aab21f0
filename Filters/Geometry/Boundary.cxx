#include "Filters/Geometry/Boundary.h"

#include <vtkCellData.h>

#include <algorithm>
#include <map>

#include "Core/Math/BoxTree.h"
#include "Core/Math/DisjointSets.h"
#include "Core/Model/Error.h"
#include "Core/Model/Model.h"

namespace pm {

Boundary::Boundary(vtkPolyData* surface, const Orientation& orientation,
                   const std::vector<Facet>& cracks)
    : orientation_(orientation),
      size_(surface->GetLength()),
      points_(pointsOf(surface, orientation)) {
  const bool isFlat = orientation.dimension == 2;
  vtkDataArray* labels = surface->GetCellData()->GetArray(blockArrayName);
  std::map<int, Block> given;
  vtkIdType cell = surface->GetNumberOfVerts();
  for (vtkCellArray* cells : {surface->GetLines(), surface->GetPolys()}) {
    const bool areLines = cells == surface->GetLines();
    for (const FacetIds& facet : facetsIn(cells)) {
      const auto label = static_cast<int>(labels->GetComponent(cell++, 0));
      if (isFlat || !areLines) {
        Block& block = given[std::abs(label)];
        block.isOfVolume = label < 0;
        (isFlat && !areLines ? block.fill : block.facets).push_back(facet);
      }
    }
  }
  std::vector<Block> openBlocks;
  std::set<FacetIds> repeated;
  const auto noteRepeats = [&](const Block& block) {
    for (std::size_t i = 0; i < block.repeats.size() && !cracks.empty(); ++i) {
      if (block.repeats[i] > 1) {
        repeated.insert(block.facets[i]);
      }
    }
  };
  for (auto& [label, block] : given) {
    block.repeats = block.isOfVolume ? std::vector<int>() : dropRepeats(block.facets);
    noteRepeats(block);
    open_ = openRidgesOf(block.facets);
    (open_.empty() ? blocks_ : openBlocks).push_back(std::move(block));
  }
  open_.clear();
  if (!openBlocks.empty()) {
    Block& rest = blocks_.emplace_back();
    for (const Block& block : openBlocks) {
      rest.facets.insert(rest.facets.end(), block.facets.begin(), block.facets.end());
      rest.fill.insert(rest.fill.end(), block.fill.begin(), block.fill.end());
    }
    rest.repeats = dropRepeats(rest.facets);
    noteRepeats(rest);
    open_ = openRidgesOf(rest.facets);
  }
  if (!open_.empty() && !cracks.empty()) {
    leaveOut(cracks, repeated);
  }
}

// Of such a crack's two faces dropRepeats has left one, as an open sheet.
void Boundary::leaveOut(const std::vector<Facet>& cracks, const std::set<FacetIds>& repeated) {
  const Block& given = blocks_.back();
  const BoxTree tree(cracks);
  const std::vector<Facet> placed = facetsAt(given.facets, points_);
  Block rest{{}, {}, given.fill};
  for (std::size_t i = 0; i < placed.size(); ++i) {
    const std::vector<int> near = tree.within(placed[i][0], 0);
    const auto isSame = [&](int crack) {
      return std::is_permutation(placed[i].begin(), placed[i].begin() + orientation_.dimension,
                                 cracks[crack].begin());
    };
    if (repeated.count(given.facets[i]) == 0 || std::none_of(near.begin(), near.end(), isSame)) {
      rest.facets.push_back(given.facets[i]);
      rest.repeats.push_back(given.repeats[i]);
    }
  }
  if (blocks_.size() + rest.facets.size() + rest.fill.size() > 1) {
    open_ = openRidgesOf(rest.facets);
    blocks_.back() = std::move(rest);
  }
}

std::string Boundary::placeOf(vtkIdType point) const {
  return placeName(orientation_.pointToWorld(points_[point]));
}

// Each cap is a fan from one point of its rim.
void Boundary::close(std::vector<std::string>& flaws) {
  constexpr double widestHole = 0.1;
  const std::string remedy =
      ". Close it, or make it a Particle Wall. Flat bodies must all lie in one axis-aligned plane.";
  if (blocks_.empty() && orientation_.dimension == 3) {
    throw Error("The surface is not closed: it has only lines", remedy);
  }
  if (isClosed()) {
    return;
  }
  if (orientation_.dimension == 2) {
    throw Error("The outline is not closed: it has ", open_.size(), " loose ends, one at ",
                placeOf(open_.front().first), ". Join them, or make it a Particle Wall.");
  }
  DisjointSets rims(points_.size());
  for (const auto& [from, to] : open_) {
    rims.join(static_cast<int>(from), static_cast<int>(to));
  }
  for (const auto& [from, to] : open_) {
    const vtkIdType apex = rims.find(static_cast<int>(from));
    if ((points_[to] - points_[apex]).norm() > widestHole * size_) {
      throw Error("The surface is not closed: it has ", open_.size(), " open edges, one at ",
                  placeOf(to), remedy);
    }
    if (from != apex) {
      blocks_.back().facets.push_back({apex, from, to});
    }
  }
  flaws.push_back(text("The surface has small holes, one at ", placeOf(open_[0].first),
                       ". They are taken as closed; mend them if they are more than flaws."));
  open_.clear();
}

std::vector<Facet> Boundary::facets() const {
  Block all;
  for (const Block& block : blocks_) {
    all.facets.insert(all.facets.end(), block.facets.begin(), block.facets.end());
    all.fill.insert(all.fill.end(), block.fill.begin(), block.fill.end());
  }
  return facetsAt(outlineOf(std::move(all.facets), all.fill), points_);
}

std::vector<std::vector<Shell>> Boundary::shells() const {
  std::vector<std::vector<Shell>> shells;
  for (const Block& block : blocks_) {
    std::vector<Shell>& own = shells.emplace_back(outlinesOf(block.fill, points_));
    for (Shell& shell : block.isOfVolume ? std::vector{shellOfAll(block.facets, points_)}
                                         : shellsOf(block.facets, block.repeats, points_)) {
      own.push_back(std::move(shell));
    }
  }
  return shells;
}

Points pointsOf(vtkDataSet* data, const Orientation& orientation) {
  Points points(data->GetNumberOfPoints());
  for (vtkIdType id = 0; id < data->GetNumberOfPoints(); ++id) {
    points[id] = orientation.pointToModel(Vector3(data->GetPoint(id)));
  }
  return points;
}

std::vector<FacetIds> facetsIn(vtkCellArray* cells) {
  std::vector<FacetIds> facets;
  vtkNew<vtkIdList> ids;
  for (vtkIdType cell = 0; cell < cells->GetNumberOfCells(); ++cell) {
    cells->GetCellAtId(cell, ids);
    facets.push_back({ids->GetId(0), ids->GetId(1), ids->GetId(ids->GetNumberOfIds() - 1)});
  }
  return facets;
}

std::vector<FacetIds> outlineOf(std::vector<FacetIds> segments,
                                const std::vector<FacetIds>& triangles) {
  for (const auto& [from, to] : openRidgesOf(triangles)) {
    segments.push_back({from, to, to});
  }
  return segments;
}

}  // namespace pm
