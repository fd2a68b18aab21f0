#include "Core/MPM/Statics/FiniteCells.h"

#include <utility>

#include "Core/Math/DisjointSets.h"
#include "Core/Seeding/Moduli.h"
#include "Core/Seeding/Resolution.h"

namespace pm::mpm {
namespace {

// The offsets and weights of Gauss's rule for a whole cell.
std::vector<Eigen::Vector4d> gaussRule(int order, int dimension) {
  const double far = std::sqrt(order == 2 ? 1.0 / 3 : 0.6) / 2;
  const std::vector<Eigen::Vector2d> line =
      order == 2 ? std::vector<Eigen::Vector2d>{{-far, 0.5}, {far, 0.5}}
                 : std::vector<Eigen::Vector2d>{{-far, 5.0 / 18}, {0, 8.0 / 18}, {far, 5.0 / 18}};
  std::vector<Eigen::Vector4d> rule = {Eigen::Vector4d::UnitW()};
  for (int axis = 0; axis < dimension; ++axis) {
    for (const Eigen::Vector4d& point : std::exchange(rule, {})) {
      for (const Eigen::Vector2d& along : line) {
        rule.push_back(point);
        rule.back()[axis] = 0.5 + along[0];
        rule.back().w() *= along[1];
      }
    }
  }
  return rule;
}

}  // namespace

FiniteCells::FiniteCells(const Model& model, const std::vector<Seed>& seeds,
                         const std::vector<Seam>& seams, StaticGrid& grid, int threads)
    : seeds_(seeds), grid_(grid) {
  const int bodyCount = static_cast<int>(seeds.size());
  for (int body = 0; body < bodyCount; ++body) {
    const Seed& seed = seeds[body];
    tilings_.push_back(fittedTiling(seed.latticeBounds, grid.cellSize, grid.dimension));
    grid.inverseSteps.emplace_back(tilings_.back().step.cwiseInverse().asDiagonal() *
                                   seed.axes.transpose());
    about(text("Body ", body),
          [&] { subCells_.emplace_back(model, body, seed, tilings_.back(), threads); });
    firstSubCells_.push_back(firstSubCells_.back() + subCells_.back().count());
  }
  addNodes(findCells(seams));
  for (int body = 0; body < bodyCount; ++body) {
    std::vector<int> wholeBoxes(grid.cells.size());
    for (int number = 0; number < subCells_[body].count(); ++number) {
      if (subCells_[body].freeShare(number) == 1) {
        ++wholeBoxes[cellOfSubCell_[firstSubCells_[body] + number]];
      }
    }
    about(text("Body ", body), [&] { addPortions(body, wholeBoxes); });
  }
  grid.setPoints(std::move(grid.points));
}

// Returns the pairs of cells whose material is joined.
std::vector<FiniteCells::Link> FiniteCells::findCells(const std::vector<Seam>& seams) {
  DisjointSets pieces(firstSubCells_.back());
  std::vector<Link> links;
  const auto join = [&](int body, int one, int otherBody, int other) {
    if (one >= 0 && other >= 0 && subCells_[body].freeShare(one) > 0 &&
        subCells_[otherBody].freeShare(other) > 0) {
      const Link link = {firstSubCells_[body] + one, firstSubCells_[otherBody] + other};
      if (subCells_[body].cellOf(one) == subCells_[otherBody].cellOf(other)) {
        pieces.join(link[0], link[1]);
      } else {
        links.push_back(link);
      }
    }
  };
  for (int body = 0; body < static_cast<int>(seeds_.size()); ++body) {
    subCells_[body].forEachJoin([&](int one, int other) { join(body, one, body, other); });
  }
  for (const auto& [body, other, patches] : seams) {
    for (const SurfacePatch& patch : patches) {
      const Vector3 across = widestSeam * grid_.cellSize * patch.normal;
      join(body, subCells_[body].at(patch.centre - across), other,
           subCells_[other].at(patch.centre + across));
    }
  }

  cellOfSubCell_.assign(firstSubCells_.back(), -1);
  for (int body = 0; body < static_cast<int>(seeds_.size()); ++body) {
    for (int number = 0; number < subCells_[body].count(); ++number) {
      const int own = firstSubCells_[body] + number;
      if (pieces.find(own) != own) {
        cellOfSubCell_[own] = cellOfSubCell_[pieces.find(own)];
      } else if (subCells_[body].freeShare(number) > 0) {
        cellOfSubCell_[own] = static_cast<int>(grid_.cells.size());
        grid_.cells.push_back({body, 0, 0});
        cellIndices_.push_back(subCells_[body].cellOf(number));
      }
    }
  }
  for (Link& link : links) {
    link = {cellOfSubCell_[link[0]], cellOfSubCell_[link[1]]};
  }
  return links;
}

void FiniteCells::addNodes(std::vector<Link> links) {
  std::sort(links.begin(), links.end());
  links.erase(std::unique(links.begin(), links.end()), links.end());
  const int perCell = grid_.nodesInCell();
  const int width = grid_.spline.width;
  DisjointSets same(grid_.cells.size() * perCell);
  for (const auto& [one, other] : links) {
    for (int node = 0; node < perCell; ++node) {
      const Eigen::Array3i there =
          grid_.placeOfNode(node) + cellIndices_[one] - cellIndices_[other];
      if ((there >= 0 && there < width).all()) {
        same.join(one * perCell + node,
                  other * perCell + there.x() + width * (there.y() + width * there.z()));
      }
    }
  }
  Particles& nodes = grid_.nodes;
  const auto addNode = [&](int body, const Vector3& place) {
    nodes.restPositions.push_back(place);
    nodes.bodies.push_back(body);
    nodes.masses.push_back(0);
    return nodes.count() - 1;
  };
  for (int own = 0; own < static_cast<int>(grid_.cells.size()) * perCell; ++own) {
    Vector3 offset = grid_.placeOfNode(own % perCell).cast<double>();
    offset.head(grid_.dimension).array() -= grid_.spline.lead();
    const int cell = own / perCell;
    grid_.cellNodes.push_back(same.find(own) != own
                                  ? grid_.cellNodes[same.find(own)]
                                  : addNode(grid_.cells[cell].body, placeAt(cell, offset)));
  }
  for (int body = 0; body < static_cast<int>(seeds_.size()); ++body) {
    for (const SubCells::Held& held : subCells_[body].held()) {
      if (heldNodes_.count(held.support) == 0 && !held.isOnBorder &&
          subCells_[body].holderAt(held.place) == held.support) {
        heldNodes_[held.support] = addNode(body, held.place);
      }
    }
  }
}

Vector3 FiniteCells::placeAt(int cell, const Vector3& offset) const {
  const int body = grid_.cells[cell].body;
  const Tiling& tiling = tilings_[body];
  return seeds_[body].axes * (tiling.site(cellIndices_[cell]) + offset.cwiseProduct(tiling.step));
}

// A whole cell takes Gauss's rule, and any other a point for each of its boxes.
void FiniteCells::addPortions(int body, const std::vector<int>& wholeBoxes) {
  const SubCells& boxes = subCells_[body];
  const auto boxesInCell = static_cast<int>(std::pow(boxes.alongCell(), grid_.dimension));
  const std::size_t first = portions_.size();
  const std::vector<Eigen::Vector4d> rule = gaussRule(grid_.spline.width - 1, grid_.dimension);
  for (int cell = 0; cell < static_cast<int>(wholeBoxes.size()); ++cell) {
    for (std::size_t i = 0; i < rule.size() && wholeBoxes[cell] == boxesInCell; ++i) {
      const Vector3 offset = rule[i].head<3>();
      portions_.push_back({body,
                           placeAt(cell, offset),
                           {cell, offset},
                           rule[i].w() * boxesInCell * boxes.volume(),
                           0});
    }
  }
  for (int number = 0; number < boxes.count(); ++number) {
    const int cell = cellOfSubCell_[firstSubCells_[body] + number];
    if (cell >= 0 && wholeBoxes[cell] != boxesInCell) {
      const Vector3 place = boxes.freeCentroid(number);
      portions_.push_back({body, place, *locateIn(body, number, place),
                           boxes.freeShare(number) * boxes.volume(), 0});
    }
  }
  for (const SubCells::Held& held : boxes.held()) {
    if (const auto node = heldNodes_.find(held.support);
        node != heldNodes_.end() && !held.isOnBorder) {
      portions_.push_back({body, held.place, {-1 - node->second, Vector3::Zero()}, held.size, 0});
    }
  }

  Points places;
  for (std::size_t i = first; i < portions_.size(); ++i) {
    places.push_back(portions_[i].place);
  }
  const Eigen::ArrayXd densities = parameterAt(seeds_[body].body, "Density", places);
  const std::vector<Lame> moduli = moduliAt(seeds_[body].body, places, grid_.dimension);
  for (int i = 0; i < densities.size(); ++i) {
    Portion& portion = portions_[first + i];
    const auto& [cell, offset] = portion.location;
    portion.mass = densities[i] * portion.volume;
    for (const auto& [node, weight] : grid_.sharesAt(cell, offset)) {
      grid_.nodes.masses[node] += weight * portion.mass;
    }
    if (cell >= 0) {
      grid_.points.push_back({cell, offset, portion.volume, moduli[i].mu, moduli[i].lambda});
    }
  }
}

std::optional<FiniteCells::Location> FiniteCells::locateIn(int body, int subCell,
                                                           const Vector3& point) const {
  const int cell = subCell < 0 ? -1 : cellOfSubCell_[firstSubCells_[body] + subCell];
  if (cell < 0) {
    return std::nullopt;
  }
  return Location{cell, tilings_[body].inSteps(seeds_[body].axes.transpose() * point) -
                            cellIndices_[cell].cast<double>()};
}

std::optional<FiniteCells::Location> FiniteCells::locate(int body, const Vector3& point,
                                                         const Vector3& inside) const {
  const SubCells& boxes = subCells_[body];
  const int subCell = boxes.at(inside);
  const std::optional<Location> free = locateIn(body, subCell, point);
  const int holder = boxes.holderAt(
      free || subCell < 0 ? inside : Vector3(seeds_[body].axes * boxes[subCell].centroid));
  const auto node = heldNodes_.find(holder);
  return node != heldNodes_.end() ? Location{-1 - node->second, Vector3::Zero()} : free;
}

}  // namespace pm::mpm
