#pragma once

#include "Testing/Core/Scenes.h"

// Models that are run on the CPU and on a device.
namespace pm::test {

struct Check {
  std::string name;
  std::function<std::unique_ptr<Simulation>(const device::Backend*)> start;
  double time;
  double tolerance;
  std::vector<std::string> totals;  // Each must be at work in it.
};

template <class Settings>
auto starterOf(const Model& model, const Settings& settings) {
  return [=](const device::Backend* backend) {
    Settings own = settings;
    own.device = backend;
    return simulate(model, own);
  };
}

Body slab(int dimension, const Vector3& low, const Vector3& high, const Material& material);
mpm::Settings onSharedGrid(double cellSize);
Model thrownInBox(int dimension, const std::vector<Material>& materials);
Model splitBar(int dimension);
Model grainsInTurningBox(int dimension);

/// Of MPM and of lattices.
std::vector<Check> checksIn(int dimension);
std::vector<Check> grainChecksIn(int dimension);
/// Of MPM with several fields.
std::vector<Check> contactChecksIn(int dimension);

/// Prints the speed, and each kernel's share, in the benchmarks whose name contains `only`. Without
/// a back end they run on the CPU.
void printSpeeds(const device::Backend* backend, double particles, int steps,
                 const std::string& only);

}  // namespace pm::test
