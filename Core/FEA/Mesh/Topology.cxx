#include "Core/FEA/Mesh/Topology.h"

#include <algorithm>
#include <map>
#include <numeric>

#include "Core/FEA/Elements/Element.h"
#include "Core/Math/BoxTree.h"

namespace pm::fea {
namespace {

template <int D>
double evenness(const Element<D>& element) {
  double least = element.at(Element<D>::placeOf(0)).volume;
  for (int node = 1; node < Element<D>::nodeCount; ++node) {
    least = std::min(least, element.at(Element<D>::placeOf(node)).volume);
  }
  return least / std::abs(element.at(Element<D>::Place::Constant(1.0 / (D + 1))).volume);
}

// Each after a key, which is the same for those that cells of one label share.
auto sortedFaces(const Eigen::MatrixXi& cells, const std::vector<int>& labels, int dimension) {
  const auto forEachFace = [&](const auto& visit) {
    for (int cell = 0; cell < cells.cols(); ++cell) {
      for (int opposite = 0; opposite <= dimension; ++opposite) {
        std::array<int, 4> key = {-1, -1, -1, -1};
        for (int corner = 0; corner <= dimension; ++corner) {
          key[corner] = corner == opposite ? -2 - labels[cell] : cells(corner, cell);
        }
        std::sort(key.begin(), key.end());
        visit(key, key[4 - dimension], Face{cell, opposite});
      }
    }
  };
  // By their lowest corner first, which leaves only a few to compare.
  std::vector<int> ends(cells.size() > 0 ? cells.maxCoeff() + 1 : 0);
  forEachFace([&](const auto& /*key*/, int lowest, Face /*face*/) { ++ends[lowest]; });
  std::exclusive_scan(ends.begin(), ends.end(), ends.begin(), 0);
  std::vector<std::pair<std::array<int, 4>, Face>> all((dimension + 1) * cells.cols());
  forEachFace([&](const auto& key, int lowest, Face face) { all[ends[lowest]++] = {key, face}; });
  int first = 0;
  for (const int end : ends) {
    std::sort(all.begin() + first, all.begin() + end,
              [](const auto& a, const auto& b) { return a.first < b.first; });
    first = end;
  }
  return all;
}

}  // namespace

std::vector<Face> boundaryFaces(const Eigen::MatrixXi& cells, const std::vector<int>& labels,
                                int dimension) {
  const auto all = sortedFaces(cells, labels, dimension);
  std::vector<Face> faces;
  for (std::size_t i = 0; i < all.size(); ++i) {
    if ((i == 0 || all[i - 1].first != all[i].first) &&
        (i + 1 == all.size() || all[i + 1].first != all[i].first)) {
      faces.push_back(all[i].second);
    }
  }
  return faces;
}

std::vector<std::array<Face, 2>> innerFaces(const Eigen::MatrixXi& cells, int dimension) {
  const auto all = sortedFaces(cells, std::vector<int>(cells.cols()), dimension);
  std::vector<std::array<Face, 2>> pairs;
  for (std::size_t i = 1; i < all.size(); ++i) {
    if (all[i - 1].first == all[i].first) {
      pairs.push_back({all[i - 1].second, all[i].second});
    }
  }
  return pairs;
}

bool isWithin(const std::vector<Facet>& facets, const BoxTree& tree, const Vector3& place,
              double distance) {
  const std::vector<int> near = tree.within(place, distance);
  return std::any_of(near.begin(), near.end(), [&](int facet) {
    return (nearestOn(facets[facet], place) - place).norm() <= distance;
  });
}

bool hasCracks(const SimplexMesh& mesh, int dimension) {
  std::vector<Facet> free;
  for (const Face& face :
       boundaryFaces(mesh.cells, std::vector<int>(mesh.cells.cols()), dimension)) {
    Facet& corners = free.emplace_back();
    for (int i = 0; i < 3; ++i) {
      const int corner = (face.opposite + 1 + std::min(i, dimension - 1)) % (dimension + 1);
      corners[i] = mesh.nodes[mesh.cells(corner, face.cell)];
    }
  }
  const BoxTree tree(free);
  for (int face = 0; face < static_cast<int>(free.size()); ++face) {
    const Vector3 centre = centreOf(free[face], dimension);
    const double gap = 1e-4 * areaVector(free[face], dimension).norm() /
                       std::pow(boundsOf(free[face]).diagonal().norm(), dimension - 2);
    for (const int other : tree.within(centre, gap)) {
      if (other != face && (nearestOn(free[other], centre) - centre).norm() < gap) {
        return true;
      }
    }
  }
  return false;
}

double qualityOf(const SimplexMesh& mesh, Eigen::Index cell, int dimension) {
  const auto edge = [&](int from, int to) -> Vector3 {
    return mesh.nodes[mesh.cells(to, cell)] - mesh.nodes[mesh.cells(from, cell)];
  };
  double squared = 0;
  for (int i = 0; i < edgeCount(dimension); ++i) {
    squared += edge(edgeCorners[i][0], edgeCorners[i][1]).squaredNorm() / edgeCount(dimension);
  }
  const Vector3 base = edge(0, 1).cross(edge(0, 2));
  return dimension == 2 ? base.z() / (std::sqrt(0.75) * squared)
                        : base.dot(edge(0, 3)) / (std::sqrt(0.5 * squared) * squared);
}

void addMiddleNodes(SimplexMesh& mesh, const std::function<Vector3(int, int)>& middleOf,
                    int dimension) {
  std::map<std::pair<int, int>, int> middles;
  mesh.cells.conservativeResize(dimension + 1 + edgeCount(dimension), Eigen::NoChange);
  for (auto cell : mesh.cells.colwise()) {
    for (int edge = 0; edge < edgeCount(dimension); ++edge) {
      const std::pair<int, int> ends =
          std::minmax(cell[edgeCorners[edge][0]], cell[edgeCorners[edge][1]]);
      const auto [entry, isNew] = middles.try_emplace(ends, mesh.nodes.size());
      if (isNew) {
        mesh.nodes.push_back(middleOf(ends.first, ends.second));
      }
      cell[dimension + 1 + edge] = entry->second;
    }
  }
}

double evennessOf(const SimplexMesh& mesh, Eigen::Index cell, int dimension) {
  return dimension == 2 ? evenness(Element<2>(mesh, cell)) : evenness(Element<3>(mesh, cell));
}

}  // namespace pm::fea
