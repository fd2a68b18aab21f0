// How a ContactSystem of sites runs on a device. Only its State is kept up to date here between
// frames.
#include "Core/DEM/Contact/ContactSystem.h"

namespace pm::dem {

void ContactSystem::sendToDevice(const std::vector<float>& siteSteps,
                                 const std::function<double(int)>& spacingOf) {
  device::ContactDevice::Contents contents{{}, pairs_.all()};
  for (int slot = 0; slot < spheres_.count(); ++slot) {
    const Sphere& sphere = spheres_[slot];
    device::Ball& ball = contents.balls.emplace_back();
    ball.id = sphere.id;
    ball.piece = sphere.piece;
    ball.surface = sphere.surface;
    ball.softness = sphere.softness;
    ball.bondStep = siteSteps[sphere.id];
    ball.radius = sphere.radius;
    ball.inverseMass = sphere.inverseMass;
    ball.spacing = spacingOf(sphere.id);
    Vector3::Map(ball.position.at) = sphere.position;
    Vector3::Map(ball.velocity.at) = sphere.velocity;
    Vector3::Map(ball.anchor.at) = anchors_[slot];
    const SphereLoad& load = spheres_.loads[slot];
    Vector3::Map(ball.load.force.at) = load.force;
    Eigen::Vector3f::Map(ball.load.lossy.at) = load.lossy;
    ball.load.stiffness = load.stiffness;
    ball.load.damping = load.damping;
    ball.load.contacts = load.contacts;
  }
  device_->upload(contents, spheres_.surfaces, pairs_.units, state_.skin);
}

void ContactSystem::fetchFromDevice() {
  const device::ContactDevice::Contents contents = device_->download();
  for (int slot = 0; slot < spheres_.count(); ++slot) {
    const device::Ball& ball = contents.balls[slot];
    spheres_.all[slot].position = Vector3::Map(ball.position.at);
    spheres_.all[slot].velocity = Vector3::Map(ball.velocity.at);
    anchors_[slot] = Vector3::Map(ball.anchor.at);
    const auto& [force, lossy, stiffness, damping, contacts] = ball.load;
    spheres_.loads[slot] = {Vector3::Map(force.at),
                            Vector3::Zero(),
                            Eigen::Vector3f::Map(lossy.at),
                            stiffness,
                            damping,
                            contacts};
  }
  pairs_.assign(contents.pairs, spheres_, state_.skin);
}

double ContactSystem::moveOnDevice(double kick) {
  const auto spreadOf = [](const device::Spread& plain) {
    return Spread{-Vector3::Map(plain.negatedLow.at), Vector3::Map(plain.high.at),
                  plain.largestSquared};
  };
  state_.shifts = state_.velocities = {};
  double power = 0;
  for (const device::MoveTally& tally : device_->move()) {
    state_.shifts.include(spreadOf(tally.shifts));
    state_.velocities.include(spreadOf(tally.velocities));
    power += tally.lossyPower;
  }
  return power * kick / 2;
}

void ContactSystem::interactOnDevice(double time, double step) {
  if (needsLists(time)) {
    state_.hasPairs = device_->listNeighbours();
    state_.shifts = {};
    state_.listTime = time;
    state_.isStale = false;
  }
  state_.criticalRate = device_->findLoads(step);
}

}  // namespace pm::dem
