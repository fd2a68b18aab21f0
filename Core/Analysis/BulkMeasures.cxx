#include "Core/Analysis/BulkMeasures.h"

#include <set>

#include "Core/Analysis/MixingIndex.h"
#include "Core/Analysis/SurfaceSlope.h"
#include "Core/Model/Error.h"

namespace pm::bulk {
namespace {

// Of the grains in the region, or if it holds no centre, of all particles.
double grainRadiusOf(const Snapshot& snapshot, const std::vector<Grain>& grains) {
  std::vector<double> radii;
  radii.reserve(grains.size());
  for (const Grain& grain : grains) {
    radii.push_back(radiusOfBall(grain.solid, snapshot.dimension));
  }
  return typicalRadius(grains.empty() ? snapshot.radii : radii, snapshot.dimension);
}

}  // namespace

void Measures::add(Snapshot snapshot, int sampleSize) {
  Row row;
  row.time = snapshot.time;
  for (int i = 0; i < snapshot.count(); ++i) {
    const double mass = snapshot.isInside[i] ? snapshot.masses[i] : 0;
    row.mass += mass;
    row.particles += snapshot.isInside[i] ? 1 : 0;
    row.bodyMasses[snapshot.bodies[i]] += mass;
    row.centre += mass * snapshot.places[i];
    if (!snapshot.velocities.empty()) {
      row.velocity += mass * snapshot.velocities[i];
    }
  }
  if (row.mass > 0) {
    row.centre /= row.mass;
    row.velocity /= row.mass;
  }
  std::vector<Grain> grains = grainsInside(snapshot);
  if (const double radius = grainRadiusOf(snapshot, grains); radius > 0) {
    row.packing = packingOf(snapshot, radius);
    row.slope = surfaceSlope(snapshot, radius);
  }
  row.mixingIndex = mixingIndex(std::move(grains), sampleSize);
  if (!rows_.empty()) {
    const double interval = snapshot.time - last_.time;
    if (!(interval > 0)) {
      throw Error("The times of Input do not rise: ", snapshot.time, " follows ", last_.time,
                  ". Put its files in order.");
    }
    const Crossings crossings = crossingsBetween(last_, snapshot);
    row.flowRate = throughFlow_.next(crossings) / interval;
    row.inflowRate = crossings.in / interval;
    row.outflowRate = crossings.out / interval;
    row.massIn = rows_.back().massIn + crossings.in;
    row.massOut = rows_.back().massOut + crossings.out;
  }
  rows_.push_back(std::move(row));
  last_ = std::move(snapshot);
}

std::vector<Array> Measures::columns(int frames, int bodyCount) const {
  std::set<int> bodies;
  for (int body = 0; body < bodyCount; ++body) {
    bodies.insert(body);
  }
  for (int frame = 0; frame < frames; ++frame) {
    for (const auto& [body, mass] : rows_[frame].bodyMasses) {
      bodies.insert(body);
    }
  }
  std::vector<Array> columns;
  for (int frame = 0; frame < frames; ++frame) {
    const Row& row = rows_[frame];
    std::vector<Array> cells = {{"Time", single(row.time)},
                                {"Mass", single(row.mass)},
                                {"MassFlowRate", single(row.flowRate)},
                                {"InflowRate", single(row.inflowRate)},
                                {"OutflowRate", single(row.outflowRate)},
                                {"MassIn", single(row.massIn)},
                                {"MassOut", single(row.massOut)},
                                {"PackingFraction", single(row.packing.fraction)},
                                {"BulkDensity", single(row.packing.bulkDensity)},
                                {"SolidVolume", single(row.packing.solidVolume)},
                                {"MixingIndex", single(row.mixingIndex)},
                                {"SurfaceSlope", single(row.slope)},
                                {"Particles", single(row.particles)},
                                {"CenterOfMass", row.centre},
                                {"Velocity", row.velocity}};
    for (const int body : bodies) {
      const auto found = row.bodyMasses.find(body);
      cells.push_back(
          {text("Body", body, "Mass"), single(found != row.bodyMasses.end() ? found->second : 0)});
    }
    for (std::size_t i = 0; i < cells.size(); ++i) {
      if (frame == 0) {
        columns.push_back({cells[i].name, Eigen::MatrixXd(cells[i].values.rows(), frames)});
      }
      columns[i].values.col(frame) = cells[i].values;
    }
  }
  return columns;
}

}  // namespace pm::bulk
