#include "Core/MPM/Inflow/Inlet.h"

#include "Core/Model/Error.h"
#include "Core/Seeding/RayCrossing.h"
#include "Core/Seeding/Streams.h"

namespace pm::mpm {
namespace {

void requireOpenLanes(const Model& model, const pm::Shape& shape, const std::vector<Facet>& lanes) {
  const BoxTree tree(lanes);
  for (std::size_t wall = 0; wall < model.walls.size(); ++wall) {
    for (const Facet& facet : model.walls[wall].facets) {
      for (const int lane : tree.overlapping(boundsOf(facet))) {
        const Vector3 way = lanes[lane][1] - lanes[lane][0];
        if (const auto share = passageThrough(facet, model.dimension, lanes[lane][0], way)) {
          throw Error("Wall ", wall, " is in the way of its Stream near ",
                      shape.nameOf(lanes[lane][0] + *share * way), ". Move the body clear of the ",
                      "wall, or turn InitialVelocity away from it.");
        }
      }
    }
  }
}

}  // namespace

Inlet::Inlet(const Model& model, const SeededPoints& seededPoints, int body) : body_(body) {
  const Body& given = seededPoints.seeds[body].body;
  const SeededBody& seeded = seededPoints.bodies[body];
  velocity_ = given.velocity;
  step_ = seeded.spacing * velocity_.normalized();
  layerTime_ = seeded.spacing / velocity_.norm();
  start_ = given.insertion.start;
  lastLayer_ = given.insertion.duration > 0
                   ? std::max(std::round(given.insertion.duration / layerTime_), 1.0)
                   : HUGE_VAL;
  laneStarts_ = laneStartsOf(seeded, velocity_);

  const auto placeOf = [&](int particle) -> Vector3 {
    const Points& shifts = seededPoints.shifts;
    const int index = seededPoints.globalIds.firstIndex(body) + particle;
    return seeded.positions[particle] + (shifts.empty() ? Vector3::Zero() : shifts[index]);
  };
  std::vector<Facet> lanes;
  for (int lane = 0; lane < laneCount(); ++lane) {
    entrances_.push_back(placeOf(rearOf(lane)));
    layerMass_ += seeded.masses[rearOf(lane)];
    lanes.push_back(segment(entrances_.back(), placeOf(rearOf(lane + 1) - 1) + 0.6 * step_));
  }
  about(text("Body ", body), [&] { requireOpenLanes(model, given.shape, lanes); });
}

double Inlet::progressAt(double time) const {
  return skipped_ + std::max(time - start_, 0.0) / layerTime_;
}

double Inlet::layersAt(double time) const {
  // The slack lets a layer that is due at the time of a frame be in that frame.
  return std::min(std::floor(progressAt(time) * (1 + 1e-12)), lastLayer_);
}

Vector3 Inlet::velocityOver(double start, double size) const {
  return std::clamp((start + size - start_) / size, 0.0, 1.0) * velocity_;
}

}  // namespace pm::mpm
