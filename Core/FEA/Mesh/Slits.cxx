#include "Core/FEA/Mesh/Slits.h"

#include <algorithm>
#include <map>
#include <utility>

#include "Core/FEA/Mesh/Topology.h"
#include "Core/Math/DisjointSets.h"

namespace pm::fea {
namespace {

// Of a cell's corners, but for one.
Vector3 meanOfCorners(const SimplexMesh& mesh, int cell, int dimension, int leftOut = -1) {
  Vector3 sum = Vector3::Zero();
  for (int corner = 0; corner <= dimension; ++corner) {
    sum += corner == leftOut ? Vector3::Zero() : mesh.nodes[mesh.cells(corner, cell)];
  }
  return sum / (leftOut < 0 ? dimension + 1 : dimension);
}

// The straight way between two cells may pass beside their face, and so round a crack's front.
bool areApart(const Solid& solid, const Vector3& from, const Vector3& face, const Vector3& to) {
  const Vector3 via = face + 0.2 * (from - face);
  return solid.contains(via) ? solid.separates(from, via) != solid.separates(via, to)
                             : solid.separates(from, to);
}

}  // namespace

void openSlits(LabelledMesh& source, const std::vector<Facet>& slits,
               const std::vector<Seed>& seeds, int dimension) {
  if (slits.empty()) {
    return;
  }
  SimplexMesh& mesh = source.mesh;
  const BoxTree tree(slits);
  const auto isCut = [&](const Face& a, const Face& b) {
    const Vector3 from = meanOfCorners(mesh, a.cell, dimension);
    const Vector3 to = meanOfCorners(mesh, b.cell, dimension);
    const Vector3 face = meanOfCorners(mesh, a.cell, dimension, a.opposite);
    const int body = source.bodies[a.cell];
    return body == source.bodies[b.cell] &&
           isWithin(slits, tree, face, std::max((from - face).norm(), (to - face).norm())) &&
           areApart(*seeds[body].solid, from, face, to);
  };

  // The sets are of places in the list of all cells' nodes.
  const int width = static_cast<int>(mesh.cells.rows());
  DisjointSets joined(mesh.cells.size());
  std::vector<bool> isOnSlit(mesh.nodes.size());
  for (const auto& [a, b] : innerFaces(mesh.cells, dimension)) {
    const bool parts = isCut(a, b);
    for (int i = 0; i < width * width; ++i) {
      if (const int node = mesh.cells(i / width, a.cell); node == mesh.cells(i % width, b.cell)) {
        isOnSlit[node] = isOnSlit[node] || parts;
        if (!parts) {
          joined.join(a.cell * width + i / width, b.cell * width + i % width);
        }
      }
    }
  }
  for (int place = 0; place < mesh.cells.size(); ++place) {
    const int node = mesh.cells(place);
    if (isOnSlit[node] && joined.find(place) == place) {
      mesh.cells(place) = static_cast<int>(mesh.nodes.size());
      mesh.nodes.push_back(mesh.nodes[node]);
      if (!source.sizes.empty()) {
        source.sizes.push_back(source.sizes[node]);
      }
    } else if (isOnSlit[node]) {
      mesh.cells(place) = mesh.cells(joined.find(place));
    }
  }
}

}  // namespace pm::fea
