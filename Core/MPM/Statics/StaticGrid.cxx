#include "Core/MPM/Statics/StaticGrid.h"

namespace pm::mpm {

StaticGrid::Shapes StaticGrid::shapesAt(const Vector3& offset) const {
  Eigen::Matrix<double, 4, 3> weights = Eigen::Matrix<double, 4, 3>::Ones();
  Eigen::Matrix<double, 4, 3> slopes = Eigen::Matrix<double, 4, 3>::Zero();
  for (int axis = 0; axis < dimension; ++axis) {
    for (int node = 0; node < spline.width; ++node) {
      weights(node, axis) = spline.weight(offset[axis] + spline.lead(), node);
      slopes(node, axis) = spline.derivative(offset[axis] + spline.lead(), node);
    }
  }
  Shapes shapes(4, nodesInCell());
  int node = 0;
  for (int z = 0; z < (dimension == 2 ? 1 : spline.width); ++z) {
    for (int y = 0; y < spline.width; ++y) {
      for (int x = 0; x < spline.width; ++x) {
        shapes.col(node++) = Eigen::Vector4d(slopes(x, 0) * weights(y, 1) * weights(z, 2),
                                             weights(x, 0) * slopes(y, 1) * weights(z, 2),
                                             weights(x, 0) * weights(y, 1) * slopes(z, 2),
                                             weights(x, 0) * weights(y, 1) * weights(z, 2));
      }
    }
  }
  return shapes;
}

std::vector<Share> StaticGrid::sharesAt(int cell, const Vector3& offset) const {
  if (cell < 0) {
    return {{-1 - cell, 1}};
  }
  const Shapes shapes = shapesAt(offset);
  std::vector<Share> shares(nodesInCell());
  for (int node = 0; node < nodesInCell(); ++node) {
    shares[node] = {nodesOf(cell)[node], shapes(3, node)};
  }
  return shares;
}

void StaticGrid::setPoints(std::vector<Point> all) {
  std::stable_sort(all.begin(), all.end(), [](auto& a, auto& b) { return a.cell < b.cell; });
  points = std::move(all);
  for (int i = 0; i < static_cast<int>(points.size()); ++i) {
    Cell& cell = cells[points[i].cell];
    cell.firstPoint = cell.endPoint == 0 ? i : cell.firstPoint;
    cell.endPoint = i + 1;
  }
}

void StaticGrid::transferSeeding(const Archive& archive, const Model& model) {
  archive.shared("StaticGrid")("CellSize", cellSize);
  archive.shared("StaticGrid")("Stabiliser", stabiliser);
  inverseSteps.resize(model.bodies.size());
  archive.shared("BodyGrids").fixed("InverseSteps", inverseSteps);
  archive.rows("Cells")("", cells);
  archive.rows("CellNodes")("Node", cellNodes);
  archive.rows("IntegrationPoints")("", points);
  archive.rows("Anchors")("", anchors);
  archive.rows("AnchorSprings")("", springs);
  archive.rows("Nodes")("RestPosition", nodes.restPositions);
  nodes.masses.resize(nodes.count());
  nodes.bodies.resize(nodes.count());
  archive.rows("Nodes").fixed("Mass", nodes.masses);
  archive.rows("Nodes").fixed("Body", nodes.bodies);
  constraints.transferSeeding(archive, model, nodes.count());
  particles.forLists(archive.rows("Particles"));
  archive.rows("ParticlePoints")("", particlePoints);
  archive.rows("SurfaceSamples")("", surfaceSamples);
  archive.shared("Warnings")("Text", warnings);

  requireFit(cellSize > 0 && cellNodes.size() == cells.size() * nodesInCell());
  for (const SurfaceSample& sample : surfaceSamples) {
    requireWithin(sample.load, model.loads.size(), -1);
  }
  requireAllWithin(cellNodes, nodes.count());
  requireAllWithin(nodes.bodies, model.bodies.size());
  requireAllWithin(particles.bodies, model.bodies.size());
  particles.forLists([&](const char* /*name*/, const auto& list) {
    requireFit(list.size() == particlePoints.size());
  });
  for (const Cell& cell : cells) {
    requireWithin(cell.body, model.bodies.size());
    requireWithin(cell.endPoint, points.size() + 1);
    requireWithin(cell.firstPoint, cell.endPoint);
  }
  for (const Anchor& anchor : anchors) {
    requireWithin(anchor.node, nodes.count());
    requireWithin(anchor.cell, cells.size());
    requireWithin(anchor.endSpring, springs.size() + 1);
    requireWithin(anchor.firstSpring, anchor.endSpring);
  }
  for (const Point& point : particlePoints) {
    requireWithin(point.cell, cells.size(), -nodes.count());
  }
}

void PushSums::add(const std::vector<Share>& shares, const Vector3& force, double mass) {
  for (const auto& [node, weight] : shares) {
    Push& sum = sums_.try_emplace(node, Push{node, Vector3::Zero(), 0}).first->second;
    sum.force += weight * force;
    sum.mass += weight * mass;
  }
}

std::vector<Push> PushSums::list() const {
  std::vector<Push> pushes;
  pushes.reserve(sums_.size());
  for (const auto& entry : sums_) {
    pushes.push_back(entry.second);
  }
  return pushes;
}

}  // namespace pm::mpm
