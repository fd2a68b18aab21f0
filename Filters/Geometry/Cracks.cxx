#include "Filters/Geometry/Cracks.h"

#include <vtkCellArray.h>
#include <vtkCellData.h>

#include <map>
#include <optional>
#include <set>

#include "Core/Math/BoxTree.h"
#include "Core/Math/DisjointSets.h"
#include "Filters/Geometry/Ridges.h"

namespace pm {
namespace {

// The free sides of a geometry, on merged points.
struct Sides {
  Points points;
  std::vector<FacetIds> facets;
  std::vector<vtkIdType> cells;    // That each is a side of; −1 if it is a line or face itself.
  std::map<Ridge, int> collapsed;  // How many sides have shrunk to each ridge.
};

Sides sidesInSpace(vtkPolyData* welded, const Orientation& orientation) {
  Sides sides{pointsOf(welded, orientation), facetsIn(welded->GetPolys()), {}, {}};
  vtkDataArray* labels = welded->GetCellData()->GetArray(blockArrayName);
  for (vtkIdType cell = welded->GetNumberOfVerts() + welded->GetNumberOfLines();
       cell < welded->GetNumberOfCells(); ++cell) {
    sides.cells.push_back(labels->GetComponent(cell, 0) < 0 ? cell : -1);
  }
  for (const FacetIds& line : facetsIn(welded->GetLines())) {
    ++sides.collapsed[std::minmax(line[0], line[1])];
  }
  return sides;
}

// Lines, and the edges that no other polygon has, each with its cell.
std::vector<std::pair<Ridge, vtkIdType>> freeEdgesOf(vtkPolyData* surface) {
  std::vector<std::pair<Ridge, vtkIdType>> free;
  std::vector<std::pair<Ridge, vtkIdType>> edges;
  vtkNew<vtkIdList> ids;
  for (vtkCellArray* cells : {surface->GetLines(), surface->GetPolys()}) {
    const bool areLines = cells == surface->GetLines();
    for (vtkIdType cell = 0; cell < cells->GetNumberOfCells(); ++cell) {
      cells->GetCellAtId(cell, ids);
      const vtkIdType count = ids->GetNumberOfIds();
      for (vtkIdType i = areLines ? 1 : 0; i < count; ++i) {
        (areLines ? free : edges)
            .emplace_back(std::minmax({ids->GetId((i + count - 1) % count), ids->GetId(i)}),
                          areLines ? -1 : cell);
      }
    }
  }
  std::sort(edges.begin(), edges.end());
  for (std::size_t first = 0, end = 0; first < edges.size(); first = end) {
    while (end < edges.size() && edges[end].first == edges[first].first) {
      ++end;
    }
    if (edges[first].second == edges[end - 1].second) {
      free.insert(free.end(), end - first, edges[first]);
    }
  }
  return free;
}

// Merging the points would have joined the polygons across a crack.
Sides sidesInPlane(const std::vector<vtkSmartPointer<vtkPolyData>>& surfaces, vtkPolyData* welded,
                   const Orientation& orientation) {
  Sides sides{pointsOf(welded, orientation), {}, {}, {}};
  const BoxTree tree(sides.points);
  vtkIdType firstCell = 0;
  for (vtkPolyData* surface : surfaces) {
    const auto weldedId = [&](vtkIdType id) -> vtkIdType {
      return tree.nearest(orientation.pointToModel(Vector3(surface->GetPoint(id))), 1).front().item;
    };
    for (const auto& [edge, cell] : freeEdgesOf(surface)) {
      const vtkIdType from = weldedId(edge.first);
      const vtkIdType to = weldedId(edge.second);
      if (from == to) {
        ++sides.collapsed[{from, from}];
      } else {
        sides.facets.push_back({from, to, to});
        sides.cells.push_back(cell < 0 ? cell : firstCell + cell);
      }
    }
    firstCell += surface->GetNumberOfPolys();
  }
  return sides;
}

// Follows cracks from their fronts. A crack goes on past a ridge if it has just one way to go.
class CrackTracer {
 public:
  CrackTracer(Sides sides, double tolerance)
      : sides_(std::move(sides)),
        tolerance_(tolerance),
        isCrack_(sides_.facets.size()),
        cracks_(sides_.facets.size()) {
    forEachRidge(sides_.facets, [&](const RidgeUse* uses, int count) {
      if (count == 2 && !isAxis(uses->ridge) &&
          goOneWay(uses->ridge, {uses[0].facet, uses[1].facet})) {
        fronts_[uses->ridge] = {uses[0].facet, uses[1].facet};
      }
    });
  }

  std::vector<Facet> trace(const std::function<bool(const Vector3&)>& isDuplicate) {
    if (fronts_.empty()) {
      return {};
    }
    placed_ = facetsAt(sides_.facets, sides_.points);
    tree_.emplace(placed_);
    spread();
    std::vector<bool> isOnFront(sides_.points.size());
    std::set<int> meant;
    for (const auto& [ridge, facets] : fronts_) {
      isOnFront[ridge.first] = isOnFront[ridge.second] = true;
      if (sides_.cells[facets[0]] == sides_.cells[facets[1]]) {
        meant.insert(cracks_.find(facets[0]));
      }
    }
    std::vector<int> found;
    for (std::vector<int>& crack : cracks_.sets()) {
      const auto hasDuplicate = [&](int facet) {
        return std::any_of(
            sides_.facets[facet].begin(), sides_.facets[facet].end(),
            [&](vtkIdType id) { return !isOnFront[id] && isDuplicate(sides_.points[id]); });
      };
      if (isCrack_[crack.front()] && (meant.count(crack.front()) != 0 ||
                                      std::any_of(crack.begin(), crack.end(), hasDuplicate))) {
        found.insert(found.end(), crack.begin(), crack.end());
      }
    }
    return oneSheetOf(std::move(found));
  }

 private:
  // The seam of a body of revolution ends at its axis, to which a whole ring of sides has shrunk.
  bool isAxis(const Ridge& ridge) const {
    const auto found = sides_.collapsed.find(ridge);
    return found != sides_.collapsed.end() && found->second > 2;
  }

  // From the ridge to the facet's far corner, at a right angle.
  Vector3 wayInto(int facet, const Ridge& ridge) const {
    const FacetIds& ids = sides_.facets[facet];
    const vtkIdType far =
        ids[0] + ids[1] - ridge.first + (isSegment(ids) ? 0 : ids[2] - ridge.second);
    const Vector3 along = (sides_.points[ridge.second] - sides_.points[ridge.first]).normalized();
    const Vector3 way = sides_.points[far] - sides_.points[ridge.first];
    return way - way.dot(along) * along;
  }

  bool goOneWay(const Ridge& ridge, const std::vector<int>& facets) const {
    const Vector3 first = wayInto(facets.front(), ridge);
    return std::all_of(facets.begin() + 1, facets.end(), [&](int facet) {
      const Vector3 way = wayInto(facet, ridge);
      const auto [shorter, longer] = std::minmax({first.norm(), way.norm()});
      return first.dot(way) > 0 && shorter > 4 * tolerance_ &&
             first.cross(way).norm() <= tolerance_ * longer;
    });
  }

  // Its centre, and a place near each corner.
  Points probesOf(int facet) const {
    const int dimension = isSegment(sides_.facets[facet]) ? 2 : 3;
    const Vector3 centre = centreOf(placed_[facet], dimension);
    Points probes = {centre};
    for (int corner = 0; corner < dimension; ++corner) {
      probes.emplace_back(centre + 0.9 * (placed_[facet][corner] - centre));
    }
    return probes;
  }

  // The other facets that lie at a place of this one.
  std::vector<int> coversOf(int facet, const Vector3& place) const {
    std::vector<int> covers;
    for (const int other : tree_->within(place, tolerance_)) {
      if (other != facet && (nearestOn(placed_[other], place) - place).norm() <= tolerance_) {
        covers.push_back(other);
      }
    }
    return covers;
  }

  std::ptrdiff_t coveredProbesOf(int facet) const {
    const Points probes = probesOf(facet);
    return std::count_if(probes.begin(), probes.end(),
                         [&](const Vector3& probe) { return !coversOf(facet, probe).empty(); });
  }

  void spread() {
    std::vector<std::pair<Ridge, int>> uses;
    forEachRidge(sides_.facets, [&](const RidgeUse* first, int count) {
      std::for_each(first, first + count,
                    [&](auto& use) { uses.emplace_back(use.ridge, use.facet); });
    });
    std::vector<Ridge> open;
    const auto add = [&](int facet, int crack) {
      isCrack_[facet] = true;
      cracks_.join(facet, crack);
      forEachUse(sides_.facets[facet], facet,
                 [&](const RidgeUse& use) { open.push_back(use.ridge); });
    };
    for (const auto& [ridge, facets] : fronts_) {
      add(facets[0], facets[1]);
      add(facets[1], facets[0]);
    }
    while (!open.empty()) {
      const Ridge ridge = open.back();
      open.pop_back();
      std::vector<int> ahead;
      std::vector<int> behind;
      for (auto use = std::partition_point(uses.begin(), uses.end(),
                                           [&](auto& one) { return one.first < ridge; });
           use != uses.end() && use->first == ridge; ++use) {
        (isCrack_[use->second] ? behind : ahead).push_back(use->second);
      }
      if (!ahead.empty() && !goOneWay(ridge, ahead)) {
        continue;
      }
      for (const int facet : behind) {
        cracks_.join(facet, behind.front());
      }
      for (const int facet : ahead) {
        if (coveredProbesOf(facet) > 0) {
          add(facet, behind.front());
        }
      }
    }
  }

  // Faces may be divided otherwise, and one may go on past the other as part of the outside. So
  // those that are most covered come first, and one that adds nothing to them is left out.
  std::vector<Facet> oneSheetOf(std::vector<int> facets) const {
    std::map<int, std::ptrdiff_t> covered;
    for (const int facet : facets) {
      covered[facet] = coveredProbesOf(facet);
    }
    std::stable_sort(facets.begin(), facets.end(),
                     [&](int a, int b) { return covered[a] > covered[b]; });
    std::vector<bool> isKept(placed_.size());
    std::vector<Facet> sheet;
    for (const int facet : facets) {
      const Points probes = probesOf(facet);
      std::set<int> keptCovers;  // −1 for a place that has none yet.
      for (const Vector3& probe : probes) {
        const std::vector<int> covers = coversOf(facet, probe);
        const auto kept =
            std::find_if(covers.begin(), covers.end(), [&](int other) { return isKept[other]; });
        if (!covers.empty()) {
          keptCovers.insert(kept == covers.end() ? -1 : *kept);
        }
      }
      const bool isWhole = covered[facet] == static_cast<std::ptrdiff_t>(probes.size());
      isKept[facet] = keptCovers.count(-1) != 0 || (isWhole && keptCovers.size() > 1);
      if (isKept[facet]) {
        sheet.push_back(placed_[facet]);
      }
    }
    return sheet;
  }

  Sides sides_;
  double tolerance_;
  std::map<Ridge, std::array<int, 2>> fronts_;
  std::vector<bool> isCrack_;
  DisjointSets cracks_;
  std::vector<Facet> placed_;
  std::optional<BoxTree> tree_;
};

}  // namespace

std::vector<Facet> cracksIn(const std::vector<vtkDataSet*>& pieces,
                            const std::vector<vtkSmartPointer<vtkPolyData>>& surfaces,
                            vtkPolyData* welded, const Orientation& orientation, double tolerance) {
  std::vector<BoxTree> trees;
  const auto isDuplicate = [&](const Vector3& place) {
    while (trees.size() < pieces.size()) {
      trees.emplace_back(pointsOf(pieces[trees.size()], orientation));
    }
    return std::any_of(trees.begin(), trees.end(), [&](const BoxTree& tree) {
      return tree.within(place, tolerance).size() > 1;
    });
  };
  return CrackTracer(orientation.dimension == 2 ? sidesInPlane(surfaces, welded, orientation)
                                                : sidesInSpace(welded, orientation),
                     tolerance)
      .trace(isDuplicate);
}

}  // namespace pm
