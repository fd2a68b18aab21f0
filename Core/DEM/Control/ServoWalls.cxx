#include "Core/DEM/Control/ServoWalls.h"

#include "Core/Materials/Parameter.h"

namespace pm::dem {
namespace {

// The dynamic pressure ρv² of the approach, over the pressure that is to be held.
constexpr double dynamicShare = 0.1;

// Dashpots extrapolate the speed of approach, and so answer a change of it up to twice as hard.
constexpr double dashpotLead = 2;

// That on which the wall can press.
double areaUnder(const Wall& wall, const Vector3& direction, const Model& model) {
  double area = 0;
  for (const Facet& facet : wall.facets) {
    area += std::abs(areaVector(facet, model.dimension).dot(direction));
  }
  Vector3 sizes = boundsOfBodies(model).sizes();
  sizes.z() = model.dimension == 2 ? 1 : sizes.z();
  const double shadow = direction.cwiseAbs().dot(
      Vector3(sizes[1] * sizes[2], sizes[2] * sizes[0], sizes[0] * sizes[1]));
  const bool grows = std::any_of(model.bodies.begin(), model.bodies.end(),
                                 [](const Body& body) { return body.insertion.addsMaterial(); });
  return model.depth() * (shadow > 0 && !grows ? std::min(area, shadow) : area);
}

}  // namespace

void chooseServoSpeeds(Model& model) {
  for (std::size_t i = 0; i < model.walls.size() && !model.bodies.empty(); ++i) {
    Wall& wall = model.walls[i];
    if (!wall.servo || wall.servo->topSpeed > 0) {
      continue;
    }
    double density = 0;
    for (const Body& body : model.bodies) {
      const auto typed = body.material.parameters.find(materials::density.name);
      density = std::max(density, typed != body.material.parameters.end()
                                      ? typed->second
                                      : materials::density.defaultValue);
    }
    const double area = areaUnder(wall, wall.servo->direction, model);
    const double force = wall.servo->force * wall.schedule.peak();
    if (!(area > 0 && force > 0)) {
      throw Error("Wall ", i,
                  area > 0 ? ": Schedule is 0 throughout, so the servo never presses. Raise it."
                           : ": It has no face that looks along Direction. Give the way in which "
                             "it is to press.");
    }
    wall.servo->topSpeed = std::sqrt(dynamicShare * force / (area * density));
  }
}

double imposedPressure(const Model& model) {
  double pressure = model.domain ? model.domain->targetStress.maxCoeff() : 0;
  for (const Wall& wall : model.walls) {
    if (const double area = wall.servo ? areaUnder(wall, wall.servo->direction, model) : 0;
        area > 0) {
      pressure = std::max(pressure, wall.servo->force * wall.schedule.peak() / area);
    }
  }
  return pressure;
}

void ServoWalls::begin(const Stride& stride) {
  for (std::size_t i = 0; i < walls_.size(); ++i) {
    const Wall& wall = walls_[i].given();
    if (!wall.servo) {
      continue;
    }
    const WallLoad& load = contacts_.wallLoads()[i];
    std::array met = {-load.force.dot(wall.servo->direction), dashpotLead * load.impedance};
    system_.scene.globalIds.ranks().add(met.data(), met.size());
    if (wall.existsAt(stride.start)) {
      loops_[i].update(wall.servo->force * wall.schedule.factor(stride.start), met[0], met[1],
                       wall.servo->force * wall.schedule.peak(), wall.servo->topSpeed);
    } else {
      loops_[i] = {};
    }
    walls_[i].setServoSpeed(loops_[i].speed);
  }
}

void ServoWalls::transferState(const Archive& archive) {
  std::vector<MovingWall::Stroke> strokes;
  for (const MovingWall& wall : walls_) {
    strokes.push_back(wall.stroke());
  }
  archive.shared("ServoLoops").fixed("", loops_);
  archive.shared("ServoStrokes").fixed("", strokes);
  for (std::size_t i = 0; i < walls_.size(); ++i) {
    walls_[i].setStroke(strokes[i]);
  }
}

}  // namespace pm::dem
