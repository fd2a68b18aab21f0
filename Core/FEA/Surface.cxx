#include "Core/FEA/Surface.h"

#include <map>
#include <numeric>

#include "Core/FEA/Elements/Element.h"

namespace pm::fea {
namespace {

int middleBetween(const SimplexMesh& mesh, int cell, int a, int b, int dimension) {
  int edge = 0;
  while (std::minmax(edgeCorners[edge][0], edgeCorners[edge][1]) != std::minmax(a, b)) {
    ++edge;
  }
  return mesh.cells(dimension + 1 + edge, cell);
}

OuterFace outerFaceOf(const Scene& scene, const Face& face) {
  const SimplexMesh& mesh = scene.mesh;
  const int dimension = scene.model.dimension;
  const auto placeOf = [&](int corner) { return mesh.nodes[mesh.cells(corner, face.cell)]; };
  std::array<int, 3> corners{};
  for (int i = 0; i < 3; ++i) {
    corners[i] = (face.opposite + 1 + std::min(i, dimension - 1)) % (dimension + 1);
  }
  const Vector3 area =
      areaVector({placeOf(corners[0]), placeOf(corners[1]), placeOf(corners[2])}, dimension);
  if (area.dot(placeOf(face.opposite) - placeOf(corners[0])) > 0) {
    std::swap(corners[0], corners[1]);
  }
  OuterFace outer{face,
                  scene.bodies[face.cell],
                  dimension,
                  {},
                  dimension == 2 ? area.norm() : std::sqrt(2.3 * area.norm())};
  for (int i = 0; i < outer.nodeCount(); ++i) {
    outer.nodes[i] = i < dimension ? mesh.cells(corners[i], face.cell)
                                   : middleBetween(mesh, face.cell, corners[i - dimension],
                                                   corners[(i + 1) % dimension], dimension);
  }
  return outer;
}

}  // namespace

Vector3 OuterFace::placeOf(int node) const {
  return (Vector3::Unit(node % dimension) +
          Vector3::Unit(node < dimension ? node : (node + 1) % dimension)) /
         2;
}

OuterFace::Point OuterFace::at(const Vector3& place, const Points& positions) const {
  Point point{};
  point.shape.setZero();
  Matrix3 slopes = Matrix3::Zero();
  Vector3 way = Vector3::Zero();
  for (int i = 0; i < nodeCount(); ++i) {
    const Vector3 own = positions[nodes[i]] - positions[nodes[0]];
    const int a = i % dimension;
    const int b = (i + 1) % dimension;
    if (i < dimension) {
      point.shape[i] = place[a] * (2 * place[a] - 1);
      slopes.col(a) += (4 * place[a] - 1) * own;
    } else {
      point.shape[i] = 4 * place[a] * place[b];
      slopes.col(a) += 4 * place[b] * own;
      slopes.col(b) += 4 * place[a] * own;
    }
    way += point.shape[i] * own;
  }
  point.position = positions[nodes[0]] + way;
  point.tangents.col(0) = slopes.col(1) - slopes.col(0);
  point.tangents.col(1) =
      dimension == 2 ? Vector3::UnitZ() : Vector3(slopes.col(2) - slopes.col(0));
  point.area = point.tangents.col(0).cross(point.tangents.col(1)) / (dimension - 1);
  return point;
}

std::vector<int> jointsOf(const Scene& scene) {
  std::vector<int> joints(scene.mesh.nodes.size());
  std::iota(joints.begin(), joints.end(), 0);
  for (const std::vector<int>& tie : scene.ties) {
    for (const int node : tie) {
      joints[node] = tie.front();
    }
  }
  return joints;
}

std::vector<int> nodesOnAxisOf(const Scene& scene) {
  std::vector<int> nodes;
  if (scene.model.isAxisymmetric()) {
    const double rounding = 1e-6 * boundsOf(scene.mesh.nodes).max().x();
    for (int node = 0; node < static_cast<int>(scene.mesh.nodes.size()); ++node) {
      if (scene.mesh.nodes[node].x() <= rounding) {
        nodes.push_back(node);
      }
    }
  }
  return nodes;
}

std::vector<OuterFace> outerFacesOf(const Scene& scene) {
  const int dimension = scene.model.dimension;
  const std::vector<int> joints = jointsOf(scene);
  const std::vector<int> onAxis = nodesOnAxisOf(scene);
  const auto keyOf = [&](const OuterFace& face) {
    std::array<int, 3> key{};
    for (int i = 0; i < 3; ++i) {
      key[i] = joints[face.nodes[face.nodeCount() - 1 - i]];
    }
    std::sort(key.begin(), key.end());
    return key;
  };
  std::vector<OuterFace> faces;
  std::map<std::array<int, 3>, int> counts;
  for (const Face& face : boundaryFaces(scene.mesh.cells, scene.bodies, dimension)) {
    ++counts[keyOf(faces.emplace_back(outerFaceOf(scene, face)))];
  }
  const auto isHidden = [&](const OuterFace& face) {
    return counts[keyOf(face)] > 1 ||
           std::binary_search(onAxis.begin(), onAxis.end(), face.nodes[2]);
  };
  faces.erase(std::remove_if(faces.begin(), faces.end(), isHidden), faces.end());
  return faces;
}

}  // namespace pm::fea
