#pragma once

#include "Core/DEM/Control/ServoLoop.h"
#include "Core/DEM/Subsystems.h"

namespace pm::dem {

/// Gives each servo whose top speed is 0 one at which its approach is gentle.
void chooseServoSpeeds(Model& model);

/// The highest that a servo or a periodic cell is to hold.
double imposedPressure(const Model& model);

/// Steers the walls that press with a given force, in each step.
class ServoWalls final : public ContactSubsystem {
 public:
  ServoWalls(System& system, MovingWalls& walls)
      : ContactSubsystem(system), walls_(walls), loops_(walls.size()) {}

 private:
  void begin(const Stride& stride) override;
  void transferState(const Archive& archive) override;

  MovingWalls& walls_;
  std::vector<ServoLoop> loops_;
};

}  // namespace pm::dem
