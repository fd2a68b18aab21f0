#include "Core/FEA/Singularities.h"

#include <map>

#include "Core/FEA/Constraints.h"
#include "Core/FEA/Surface.h"

namespace pm::fea {
namespace {

// Where two faces meet: at a corner in 2D, and at the middle of an edge in 3D.
struct Side {
  Vector3 normal;
  Vector3 intoFace;
  int heldAxes;  // A bit for each.
  std::vector<int> nodes;
};

// By the wedge solutions of Williams (1952).
bool isSingular(const Side& a, const Side& b, int dimension) {
  const double sharp = std::cos(29 * M_PI / 180);
  const double square = std::cos(80 * M_PI / 180);
  const double cosine = a.normal.dot(b.normal);
  const bool isConvex = a.normal.dot(b.intoFace) < -1e-3;
  const int clamped = (1 << dimension) - 1;
  if (a.heldAxes == b.heldAxes) {
    return !isConvex && cosine < sharp && a.heldAxes != clamped;
  }
  // A roller at a square corner is a plane of symmetry.
  return !isConvex || cosine > square || (a.heldAxes ^ b.heldAxes) == clamped;
}

std::vector<int> singularRidges(const Scene& scene, const NodalConstraints& constraints) {
  const int dimension = scene.model.dimension;
  const Points& places = scene.mesh.nodes;
  const std::vector<int> joints = jointsOf(scene);
  std::vector<int> heldAxes(places.size());
  for (const Hold& hold : constraints.holds) {
    heldAxes[hold.particle] |= 1 << hold.axis;
  }
  std::map<int, std::vector<Side>> ridges;
  for (const OuterFace& face : outerFacesOf(scene)) {
    int held = ~0;
    Vector3 middle = Vector3::Zero();
    for (int i = 0; i < face.nodeCount(); ++i) {
      held &= heldAxes[face.nodes[i]];
      middle += face.placeOf(i) / face.nodeCount();
    }
    for (int i = 0; i < dimension; ++i) {
      const int own = dimension == 2 ? i : 3 + i;
      const OuterFace::Point point = face.at(face.placeOf(own), places);
      const Vector3 way = point.tangents * (middle - face.placeOf(own)).tail<2>();
      ridges[joints[face.nodes[own]]].push_back(
          {point.area.normalized(),
           way.normalized(),
           held,
           {face.nodes[own], face.nodes[i], face.nodes[dimension == 2 ? i : (i + 1) % 3]}});
    }
  }
  std::vector<int> nodes;
  for (const auto& [joint, sides] : ridges) {
    if (sides.size() == 2 && isSingular(sides[0], sides[1], dimension)) {
      nodes.insert(nodes.end(), sides[0].nodes.begin(), sides[0].nodes.end());
    }
  }
  return nodes;
}

}  // namespace

Singularities::Singularities(const Scene& scene, const NodalConstraints& constraints)
    : always(scene.mesh.nodes.size()) {
  // Of a body's thickness. The stress beyond a fixed distance converges.
  constexpr double reach = 0.1;
  const SimplexMesh& mesh = scene.mesh;
  const ConcentratedNodes concentrated = concentratedNodesOf(scene, constraints);
  std::vector<int> sources = singularRidges(scene, constraints);
  sources.insert(sources.end(), concentrated.loaded.begin(), concentrated.loaded.end());
  std::map<int, std::vector<int>> zones;
  for (const int node : sources) {
    zones[node];
  }
  for (const int node : concentrated.held) {
    zones[node];
  }
  if (zones.empty()) {
    return;
  }
  for (const auto& cell : mesh.cells.colwise()) {
    for (const int node : cell) {
      if (const auto zone = zones.find(node); zone != zones.end()) {
        zone->second.insert(zone->second.end(), cell.begin(), cell.end());
      }
    }
  }
  std::vector<double> radii;
  for (const Seed& seed : scene.seeds) {
    radii.push_back(reach * 2 * seed.solid->roughVolume() / seed.solid->surfaceArea());
  }
  const BoxTree tree(mesh.nodes);
  for (auto& [node, zone] : zones) {
    const std::vector<int> near = tree.within(mesh.nodes[node], radii[scene.nodeBodies[node]]);
    zone.insert(zone.end(), near.begin(), near.end());
  }
  for (const int source : sources) {
    for (const int node : zones[source]) {
      always[node] = true;
    }
  }
  for (const int node : concentrated.held) {
    ifLoaded.emplace_back(node, zones[node]);
  }
}

}  // namespace pm::fea
