#pragma once

#include <vector>

#include "Core/DEM/Contact/CriticalRate.h"
#include "Core/DEM/Contact/PairTouch.h"
#include "Core/DEM/Contact/Surface.h"

// What contact between the sites of lattices sees on a device.
namespace pm::device {

/// A site as a dem::Sphere, with its dem::SphereLoad.
struct Ball {
  int id;
  int piece;
  int surface;
  float softness;
  float bondStep;
  double radius;
  double inverseMass;
  double spacing;
  Vec<double, 3> position;
  Vec<double, 3> velocity;
  Vec<double, 3> anchor;
  Vec<double, 3> offset;  ///< From its site.
  struct Load {
    Vec<double, 3> force;
    Vec<float, 3> lossy;
    float stiffness;
    float damping;
    int contacts;
  } load;
};

/// Of a set of vectors. Each number only rises.
struct Spread {
  Vec<double, 3> negatedLow = {-HUGE_VAL, -HUGE_VAL, -HUGE_VAL};
  Vec<double, 3> high = {-HUGE_VAL, -HUGE_VAL, -HUGE_VAL};
  double largestSquared = 0;
};

struct MoveTally {
  Spread shifts;
  Spread velocities;
  double lossyPower = 0;  ///< The sum of that before and that after.
};

class ContactDevice {
 public:
  virtual ~ContactDevice() = default;

  struct Contents {
    std::vector<Ball> balls;
    std::vector<dem::PairTouch> pairs;  ///< All that are listed, once each.
  };
  virtual void upload(const Contents& contents, const std::vector<dem::Surface>& surfaces,
                      const dem::ContactUnits& units, double skin) = 0;
  virtual Contents download() const = 0;

  /// Takes the balls to where their sites have gone. Each tally is of some of them.
  virtual std::vector<MoveTally> move() = 0;

  /// Returns whether there are any pairs.
  virtual bool listNeighbours() = 0;

  /// The lattices take them in their next step.
  virtual dem::CriticalRate findLoads(double step) = 0;
};

}  // namespace pm::device
