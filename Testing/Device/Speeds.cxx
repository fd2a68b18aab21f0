#include <cxxabi.h>

#include <chrono>
#include <future>
#include <iomanip>
#include <iostream>

#include "Testing/Device/Cases.h"
#include "Testing/Device/HostBackend.h"

namespace pm::test {
namespace {

std::string plainName(const std::string& mangled) {
  const std::unique_ptr<char, void (*)(void*)> name(
      abi::__cxa_demangle(mangled.c_str(), nullptr, nullptr, nullptr), std::free);
  return name != nullptr && mangled[0] == 'N' ? name.get() : mangled;
}

struct Benchmark {
  std::string name;
  double step;
  std::function<std::unique_ptr<Simulation>(const device::Backend*)> start;
};

template <class Settings, class MakeModel>
Benchmark benchmarkOf(const std::string& name, Settings settings, const MakeModel& makeModel) {
  settings.memory = 100e9;
  return {name, settings.timeStep, [=](const device::Backend* backend) {
            return starterOf(makeModel(), settings)(backend);
          }};
}

void printShares(const device::KernelTimes& kernels, double seconds, int steps) {
  std::multimap<double, std::string, std::greater<>> parts;
  double onHost = seconds;
  for (const auto& [kernel, own] : kernels) {
    parts.emplace(own, plainName(kernel));
    onHost -= own;
  }
  parts.emplace(onHost, "The host");
  for (const auto& [own, kernel] : parts) {
    if (own > 0.005 * seconds) {
      std::cout << std::setw(7) << std::lround(100 * own / seconds) << "%" << std::setw(9)
                << 1e6 * own / steps << " µs  " << kernel << std::endl;
    }
  }
}

struct FrameSeconds {
  double first;    ///< This step takes the particles to the device,
  double between;  ///< no burst reaches beyond these,
  double last;     ///< and this one brings them back and makes the output.
};

FrameSeconds timeFrame(Simulation& simulation, double end, int steps,
                       const std::function<void(bool)>& onBetween) {
  std::vector times = {std::chrono::steady_clock::now()};
  simulation.advanceTo(end, [&] {
    times.push_back(std::chrono::steady_clock::now());
    onBetween(static_cast<int>(times.size()) < steps + 2);
    return true;
  });
  simulation.frame();
  times.push_back(std::chrono::steady_clock::now());
  const auto seconds = [&](int first, std::size_t last) {
    return std::chrono::duration<double>(times.at(last) - times.at(first)).count();
  };
  return {seconds(0, 1), seconds(1, steps + 1), seconds(steps + 1, times.size() - 1)};
}

void printSpeed(const Benchmark& benchmark, Simulation& simulation, int steps,
                const device::Backend* backend) {
  // The first frame also pays for the memory that later ones use again.
  const auto count = static_cast<double>(frameAt(simulation, 2 * benchmark.step).positions.cols());
  const auto endOf = [&](int frame) { return (2 + frame * (steps + 2)) * benchmark.step; };
  const FrameSeconds seconds = timeFrame(simulation, endOf(1), steps, [](bool /*isBetween*/) {});
  std::cout << std::setprecision(3) << benchmark.name << " on the "
            << (backend != nullptr ? "device, " : "CPU, ") << count
            << " particles: " << count * steps / seconds.between << " particle-steps a second; "
            << seconds.first << " s to begin a frame, and " << seconds.last << " s to end it"
            << std::endl;
  if (backend != nullptr) {
    // In another frame, since each kernel is then waited for.
    device::KernelTimes kernels;
    const FrameSeconds waited = timeFrame(simulation, endOf(2), steps, [&](bool isBetween) {
      backend->timeKernels(isBetween ? &kernels : nullptr);
    });
    printShares(kernels, waited.between, steps);
  }
}

Model spinningCube(const Material& material, double spin) {
  Body cube = solidBody(boxFacets(Vector3::Zero(), Vector3::Ones()), material);
  cube.velocity.x() = 1;
  cube.angularVelocity.z() = spin;
  return modelOf(3, {cube});
}

Model slidingHalves() {
  Model model = modelOf(3, {});
  for (const double bottom : {0.0, 0.5}) {
    model.bodies.push_back(
        solidBody(boxFacets({0, bottom, 0}, {1, bottom + 0.5, 1}), elastic(1e6, 0.2, 1000)));
  }
  model.bodies[1].velocity = {2, -0.5, 0};
  return model;
}

Model columnInBox(const Material& material) {
  Model model = modelOf(3, {solidBody(boxFacets(Vector3::Zero(), Vector3::Ones()), material)});
  model.gravity = {0, -9.81, 0};
  Wall& box = model.walls.emplace_back();
  box.facets = boxFacets(Vector3::Zero(), Vector3(3, 2, 1));
  box.friction = 0.5;
  return model;
}

// A face-centred packing in a box, whose spheres are `gap` diameters from 12 others, and move at
// about `speed` in all directions.
Model bed(double count, double gap, double speed) {
  constexpr double radius = 0.005;
  const double pitch = (1 + gap) * std::sqrt(2) * radius;
  const auto side = static_cast<int>(std::cbrt(2 * count));
  Points centres;
  for (int i = 0; i < side * side * side; ++i) {
    if (const Eigen::Vector3i cell(i % side, i / side % side, i / side / side);
        cell.sum() % 2 == 0) {
      centres.emplace_back(pitch * cell.cast<double>());
    }
  }
  Model model = modelOf(3, {pointBody(std::move(centres), rigid(1e7, radius))});
  model.bodies[0].fields["Velocity"] = fieldOf([=](const Vector3& at) {
    return Eigen::VectorXd(speed *
                           (1e3 * at.dot(Vector3(1, 3, 7)) * Eigen::Array3d(1, 2, 3)).sin());
  });
  model.gravity = {0, -9.81, 0};
  Wall& box = model.walls.emplace_back();
  box.facets = boxFacets(Vector3::Constant(-1.001 * radius),
                         Vector3::Constant((side - 1) * pitch + 1.001 * radius));
  box.friction = 0.5;
  return model;
}

// An outlet sweeps through the bed, and other grains are poured in above.
Model silo(double count) {
  Model model = bed(count, 0.001, 0.1);
  Box inside;
  for (const Facet& facet : model.walls[0].facets) {
    inside.extend(boundsOf(facet));
  }
  const Vector3 size = inside.sizes();
  model.walls[0].facets = boxFacets(inside.min(), inside.max() + Vector3(0, 0.2, 0));
  Wall& outlet = model.walls.emplace_back();
  outlet.facets = boxFacets(inside.min() - Vector3(0, 1, 0),
                            inside.min() + Vector3(size.x() / 4, 0, size.z() / 4));
  outlet.outlet = true;
  outlet.velocity = {1, 0.5, 0};
  Body& poured = model.bodies.emplace_back(pointBody({Vector3::Zero()}, rigid(1e7, 0.005)));
  poured.insertion.copies = 10000;
  poured.insertion.rate = 1e5;
  poured.insertion.placement = Eigen::Translation3d(size.x() / 2, size.y() + 0.1, size.z() / 2) *
                               Eigen::Scaling(Vector3(size.x() / 3, 0.05, size.z() / 3));
  return model;
}

std::vector<Benchmark> benchmarksOf(double particles) {
  const double side = std::cbrt(particles);
  std::vector all = {
      benchmarkOf("Bed", demSettings(0, 3e-5), [=] { return bed(particles, 0.001, 0.1); }),
      benchmarkOf("Shaken grains", demSettings(0, 3e-5), [=] { return bed(particles, 0.05, 2); }),
      benchmarkOf("Silo", demSettings(0, 3e-5), [=] { return silo(particles); })};
  for (const Material& material : {elastic(1e6, 0.2, 1000), snow()}) {
    mpm::Settings settings = onSharedGrid(2 / side);
    settings.timeStep = 0.01 / side;
    all.push_back(
        benchmarkOf("MPM " + material.name, settings, [=] { return spinningCube(material, 6); }));
  }
  for (const Material& material : {sand(), liquid(2e5, 5, 1000)}) {
    mpm::Settings settings = onSharedGrid(2 / side);
    settings.timeStep = 0.01 / side;
    all.push_back(benchmarkOf("MPM " + material.name + " in a box", settings,
                              [=] { return columnInBox(material); }));
  }
  mpm::Settings withContact = mpmSettings(2 / side);
  withContact.timeStep = 0.01 / side;
  all.push_back(benchmarkOf("MPM contact", withContact, slidingHalves));
  const double spacing = 1.5 / side;
  all.push_back(benchmarkOf("Lattice", demSettings(spacing, 0.006 * spacing),
                            [] { return spinningCube(elastic(1e6, 0.3, 1000), 0.2); }));
  return all;
}

}  // namespace

void printSpeeds(const device::Backend* backend, double particles, int steps,
                 const std::string& only) {
  // Seeding is mostly serial, and takes longer than the steps.
  std::vector<std::pair<Benchmark, std::future<std::unique_ptr<Simulation>>>> runs;
  for (const Benchmark& benchmark : benchmarksOf(particles)) {
    if (benchmark.name.find(only) != std::string::npos) {
      runs.emplace_back(benchmark, std::async(backend == &hostBackend() ? std::launch::deferred
                                                                        : std::launch::async,
                                              benchmark.start, backend));
    }
  }
  for (const auto& run : runs) {
    run.second.wait();
  }
  for (auto& [benchmark, simulation] : runs) {
    printSpeed(benchmark, *simulation.get(), steps, backend);
  }
}

}  // namespace pm::test
