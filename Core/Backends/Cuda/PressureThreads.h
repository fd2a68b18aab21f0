#pragma once

#include "Core/Backends/Cuda/DeviceArray.h"
#include "Core/Backends/Cuda/PointView.h"

// What pressures gain as their faces turn and stretch. The threads stand in the order in which they
// run.
namespace pm::PM_THREAD_LANES {

struct MoveCornersThread {
  PointView view;
  const mpm::CornerShare* shares;
  const mpm::PressedParticle* particles;
  Vec<double, 3>* moved;

  PM_PORTABLE void operator()(int index) const {
    const mpm::CornerShare& share = shares[index];
    const mpm::PressedParticle& pressed = particles[share.particle];
    for (int a = 0; a < view.layout.dimension; ++a) {
      addAtomically(
          &moved[share.corner][a],
          share.weight * (view.placeOfWatched(pressed.particle, a) - pressed.particleStart[a]));
    }
  }
};

struct PressFacesThread {
  int dimension;
  const mpm::PressedFace* faces;
  const Vec<double, 3>* moved;
  const double* scales;
  Vec<double, 3>* forces;

  PM_PORTABLE void operator()(int index) const {
    const mpm::PressedFace& face = faces[index];
    const Vec<double, 3> gain = face.gain(moved, dimension);
    for (int i = 0; i < dimension; ++i) {
      for (int a = 0; a < dimension; ++a) {
        addAtomically(&forces[face.corners[i]][a], scales[face.load] * gain[a]);
      }
    }
  }
};

struct SpreadCornersThread {
  const mpm::CornerShare* shares;
  const Vec<double, 3>* forces;
  device::PointLoad* gains;

  PM_PORTABLE void operator()(int index) const {
    const mpm::CornerShare& share = shares[index];
    for (int a = 0; a < 3; ++a) {
      addAtomically(gains[share.particle].force + a, share.weight * forces[share.corner][a]);
    }
  }
};

class PressureGains {
 public:
  explicit PressureGains(const mpm::PressedFaces& all) : cornerCount_(all.cornerCount) {
    faces_.load(all.faces);
    shares_.load(all.shares);
    particles_.load(all.particles);
    std::vector<device::PointLoad> none;
    none.reserve(all.particles.size());
    for (const mpm::PressedParticle& pressed : all.particles) {
      none.push_back({pressed.particle, device::PointLoad::isScaled, {}, {}});
    }
    none_.load(none);
  }

  /// One for each particle, given the loads' scales on the device.
  DeviceArray<device::PointLoad>& find(const PointView& view, const double* scales) {
    if (cornerCount_ == 0) {
      return gains_;
    }
    const auto shareCount = static_cast<int>(shares_.size());
    moved_.assign(cornerCount_, Vec<double, 3>{});
    forces_.assign(cornerCount_, Vec<double, 3>{});
    gains_.load(none_);
    launchThreads(shareCount,
                  MoveCornersThread{view, shares_.raw(), particles_.raw(), moved_.raw()});
    launchThreads(
        static_cast<int>(faces_.size()),
        PressFacesThread{view.layout.dimension, faces_.raw(), moved_.raw(), scales, forces_.raw()});
    launchThreads(shareCount, SpreadCornersThread{shares_.raw(), forces_.raw(), gains_.raw()});
    return gains_;
  }

 private:
  int cornerCount_;
  DeviceArray<mpm::PressedFace> faces_;
  DeviceArray<mpm::CornerShare> shares_;
  DeviceArray<mpm::PressedParticle> particles_;
  DeviceArray<Vec<double, 3>> moved_;
  DeviceArray<Vec<double, 3>> forces_;
  DeviceArray<device::PointLoad> none_;
  DeviceArray<device::PointLoad> gains_;
};

}  // namespace pm::PM_THREAD_LANES
