#include "Core/Seeding/Streams.h"

#include "Core/Model/Error.h"
#include "Core/Seeding/Interior.h"

namespace pm {
namespace {

// The first runs along the velocity, and the last as nearly as it can along an axis of the model.
Matrix3 axesAlong(const Vector3& velocity) {
  const Vector3 along = velocity.normalized();
  int least = 0;
  along.reverse().cwiseAbs().minCoeff(&least);
  const Vector3 side = Vector3::Unit(2 - least).cross(along).normalized();
  return (Matrix3() << along, side, along.cross(side)).finished();
}

Solid seenAlong(const Matrix3& axes, const Seed& seed) {
  const Shape& shape = seed.body.shape;
  Shape turned{turnedBy(axes.transpose(), shape.boundary), {}, shape.rounding};
  turned.interior = shape.interior ? shape.interior->turned(axes.transpose()) : nullptr;
  return {turned, seed.solid->dimension()};
}

// The part of a row of tiles that lies in a solid's shadow along x.
struct Lane {
  double share = 0;
  Vector3 rear = Vector3::Zero();  // The mean of where its rays first enter the solid.
  double front = 0;
};

Lane laneThrough(const Solid& solid, const Box& row) {
  constexpr int rays = 89;
  const std::vector<int> facets = solid.facetsAlong(row);
  std::vector<double> crossings;
  Lane lane;
  int hits = 0;
  for (int ray = 0; ray < rays; ++ray) {
    Vector3 start = row.min();
    start.tail<2>() += spreadPoint(ray, rays).cwiseProduct(row.sizes().tail<2>());
    solid.findCrossings(start.y(), start.z(), facets, crossings);
    if (crossings.size() >= 2) {
      start.x() = crossings.front();
      lane.rear += (start - lane.rear) / ++hits;
      lane.front += (crossings.back() - lane.front) / hits;
    }
  }
  lane.share = static_cast<double>(hits) / rays;
  return lane;
}

}  // namespace

void checkStream(const Seed& seed) {
  const Body& body = seed.body;
  if (!seed.type().flows()) {
    throw Error("A Stream is of material that flows. Choose ",
                materialsThat([](const MaterialType& type) { return type.flows(); }),
                ", or turn Stream off and set Copies.");
  }
  if (!seed.solid) {
    throw Error("A Stream needs a cross-section, and bare points have none. Use a closed outline ",
                "or surface, or turn Stream off.");
  }
  if (body.fields.count("Velocity") != 0 || !body.angularVelocity.isZero(0)) {
    throw Error("A Stream has one velocity. Set InitialAngularVelocity to 0, and drop any array ",
                "of velocities with Pass Arrays.");
  }
  if (!(body.velocity.norm() > 0)) {
    throw Error(
        "A Stream flows at its InitialVelocity, which is 0. Set it, or turn Stream off.",
        seed.solid->dimension() == 2 ? " For a flow out of its plane, give the body a depth." : "");
  }
  if (seed.isRing && body.velocity.x() != 0) {
    throw Error("An Axisymmetric Stream flows along the axis. Set the x of InitialVelocity to 0.");
  }
}

void allowForStreams(const Model& model, const std::vector<Seed>& seeds, ResolutionRule& rule) {
  if (std::none_of(seeds.begin(), seeds.end(),
                   [](const Seed& seed) { return seed.body.insertion.streams; })) {
    return;
  }
  const int dimension = model.dimension;
  const Box scene = boundsOfWalls(model).extend(boundsOfBodies(model));
  const bool drains = std::any_of(model.walls.begin(), model.walls.end(),
                                  [](const Wall& wall) { return wall.outlet; });
  double brought = 0;
  double inJets = 0;
  for (const Seed& seed : seeds) {
    const Body& body = seed.body;
    if (!body.insertion.streams) {
      continue;
    }
    const Solid solid = seenAlong(axesAlong(body.velocity), seed);
    const Vector3 sizes = solid.bounds().sizes();
    const double section = solid.roughVolume() / sizes.x();
    const double width = dimension == 2 ? sizes.y() : std::min(sizes.y(), sizes.z());
    rule.widestSpacing = std::min(rule.widestSpacing, width / (dimension == 2 ? 6 : 4));
    brought += body.insertion.duration > 0
                   ? section * body.velocity.norm() * body.insertion.duration
                   : HUGE_VAL;
    inJets += section * std::max(scene.diagonal().norm(), 10 * width);
  }
  const Vector3 sides = scene.sizes();
  const double room = sides.x() * sides.y() * (dimension == 2 ? 1 : sides.z());
  // The run's length must not count. So a scene is taken to fill by half, unless it drains.
  const double kept = std::max(inJets, drains ? 0 : room / 2);
  rule.addedVolume = std::min(brought, kept);
}

double particlesToCome(const Model& model, const std::vector<Seed>& seeds, double spacing) {
  ResolutionRule rule{};
  allowForStreams(model, seeds, rule);
  const double each = std::pow(spacing, model.dimension);
  double count = rule.addedVolume / each;
  for (const Seed& seed : seeds) {
    count += seed.body.insertion.copies *
             (seed.solid ? seed.solid->roughVolume() / each
                         : static_cast<double>(seed.body.shape.points.size()));
  }
  return count;
}

SeededBody inLanes(const Seed& seed, double spacing) {
  const int dimension = seed.solid->dimension();
  const Matrix3 axes = axesAlong(seed.body.velocity);
  const Solid solid = seenAlong(axes, seed);
  const Box& bounds = solid.bounds();
  Tiling tiling = fittedTiling(bounds, spacing, dimension);
  const Eigen::Array3i counts =
      bounds.sizes().cwiseQuotient(tiling.step).array().round().max(1).cast<int>();
  // Thin layers would only be more particles.
  tiling.step.x() = std::max(tiling.step.x(), 0.75 * spacing);
  tiling.origin.x() = bounds.center().x() - counts.x() * tiling.step.x() / 2;
  const auto layerAt = [&](double x) {
    return static_cast<int>(std::lround((x - tiling.origin.x()) / tiling.step.x()));
  };

  SeededBody body;
  std::vector<double> measures;
  std::vector<RowKey> keys;
  for (int row = 0; row < counts.y() * counts.z(); ++row) {
    const Eigen::Vector3i index(0, row % counts.y(), row / counts.y());
    const Lane lane = laneThrough(
        solid, {tiling.site(index), tiling.site(index + Eigen::Vector3i(1, 1, dimension - 2))});
    const int first = std::clamp(layerAt(lane.rear.x()), 0, counts.x() - 1);
    const int end = lane.share > 0 ? std::max(layerAt(lane.front), first + 1) : 0;
    for (int layer = first; layer < end; ++layer) {
      const double along = tiling.origin.x() + (layer + 0.5) * tiling.step.x();
      body.positions.emplace_back(axes * Vector3(along, lane.rear.y(), lane.rear.z()));
      measures.push_back(lane.share * tiling.step.prod());
      keys.emplace_back(layer, index.y(), index.z());
    }
  }
  if (body.count() == 0) {
    throw Error("Its cross-section is too thin for this resolution. Lower CellSize.");
  }
  body.spacing = tiling.step.x();
  body.hasSlivers = true;
  body.ownership = seed.subdomain.assignOwners(body.positions, [&](int i) { return keys[i]; });
  body.volumes = Eigen::ArrayXd::Map(measures.data(), body.count());
  body.radii = body.volumes.pow(1.0 / dimension) / 2;
  for (int i = 0; i < body.count(); ++i) {
    body.volumes[i] *= seed.depthAt(body.positions[i]);
  }
  return body;
}

std::vector<int> laneStartsOf(const SeededBody& lanes, const Vector3& velocity) {
  const Vector3 step = lanes.spacing * velocity.normalized();
  std::vector<int> starts = {0};
  for (int i = 1; i < lanes.count(); ++i) {
    if ((lanes.positions[i] - lanes.positions[i - 1] - step).norm() > 1e-3 * lanes.spacing) {
      starts.push_back(i);
    }
  }
  starts.push_back(lanes.count());
  return starts;
}

}  // namespace pm
