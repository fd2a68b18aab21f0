#include <cxxabi.h>

#include <chrono>
#include <iomanip>
#include <iostream>

#include "Testing/Device/Cases.h"

namespace pm::test {
namespace {

std::string plainName(const std::string& mangled) {
  const std::unique_ptr<char, void (*)(void*)> name(
      abi::__cxa_demangle(mangled.c_str(), nullptr, nullptr, nullptr), std::free);
  return name != nullptr && mangled[0] == 'N' ? name.get() : mangled;
}

// The first step also takes the particles to the device, and is left out. After the timed steps
// come as many in which each kernel is waited for.
template <class Settings>
void printSpeed(const std::string& name, const Model& model, Settings settings, int steps,
                const device::Backend& backend) {
  settings.memory = 100e9;
  const auto simulation = starterOf(model, settings)(&backend);
  const auto count = static_cast<double>(simulation->frame().positions.cols());
  device::KernelTimes kernels;
  std::vector<std::chrono::steady_clock::time_point> times;
  simulation->advanceTo((2 * steps + 10) * settings.timeStep, [&] {
    times.push_back(std::chrono::steady_clock::now());
    backend.timeKernels(static_cast<int>(times.size()) > steps ? &kernels : nullptr);
    return static_cast<int>(times.size()) <= 2 * steps;
  });
  backend.timeKernels(nullptr);
  const auto secondsFrom = [&](int first) {
    return std::chrono::duration<double>(times[first + steps] - times[first]).count();
  };
  std::cout << std::setprecision(3) << name << ", " << count
            << " particles: " << count * steps / secondsFrom(0) << " particle-steps a second\n";
  std::multimap<double, std::string, std::greater<>> shares;
  double onHost = 1;
  for (const auto& [kernel, seconds] : kernels) {
    shares.emplace(seconds / secondsFrom(steps), plainName(kernel));
    onHost -= seconds / secondsFrom(steps);
  }
  shares.emplace(onHost, "The host");
  for (const auto& [share, kernel] : shares) {
    if (share > 0.005) {
      std::cout << std::setw(7) << std::lround(100 * share) << "%  " << kernel << std::endl;
    }
  }
}

Model spinningCube(const Material& material, double spin) {
  Body cube = solidBody(boxFacets(Vector3::Zero(), Vector3::Ones()), material);
  cube.velocity.x() = 1;
  cube.angularVelocity.z() = spin;
  return modelOf(3, {cube});
}

// A face-centred packing in a box, in which each sphere all but touches 12 others. It is shaken,
// and settles.
Model bed(double count) {
  constexpr double radius = 0.005;
  const double pitch = 1.001 * std::sqrt(2) * radius;
  const auto side = static_cast<int>(std::cbrt(2 * count));
  Points centres;
  for (int i = 0; i < side * side * side; ++i) {
    if (const Eigen::Vector3i cell(i % side, i / side % side, i / side / side);
        cell.sum() % 2 == 0) {
      centres.emplace_back(pitch * cell.cast<double>());
    }
  }
  Model model = modelOf(3, {pointBody(std::move(centres), rigid(1e7, radius))});
  model.bodies[0].fields["Velocity"] = fieldOf([](const Vector3& at) {
    return Eigen::VectorXd(0.1 * (1e3 * at.dot(Vector3(1, 3, 7)) * Eigen::Array3d(1, 2, 3)).sin());
  });
  model.gravity = {0, -9.81, 0};
  Wall& box = model.walls.emplace_back();
  box.facets = boxFacets(Vector3::Constant(-1.001 * radius),
                         Vector3::Constant((side - 1) * pitch + 1.001 * radius));
  box.friction = 0.5;
  return model;
}

}  // namespace

void printSpeeds(const device::Backend& backend, double particles) {
  const int steps = particles > 1e5 ? 300 : 5;
  const double side = std::cbrt(particles);
  printSpeed("Bed", bed(particles), demSettings(0, 3e-5), steps, backend);
  for (const Material& material : {elastic(1e6, 0.2, 1000), snow()}) {
    mpm::Settings settings = onSharedGrid(2 / side);
    settings.timeStep = 0.01 / side;
    printSpeed("MPM " + material.name, spinningCube(material, 6), settings, steps, backend);
  }
  const double spacing = 1.5 / side;
  printSpeed("Lattice", spinningCube(elastic(1e6, 0.3, 1000), 0.2),
             demSettings(spacing, 0.006 * spacing), steps, backend);
}

}  // namespace pm::test
