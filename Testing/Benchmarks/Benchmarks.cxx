#include <benchmark/benchmark.h>

#include <fstream>

#include "Core/Platform/Platform.h"
#include "Testing/Core/Scenes.h"

// Time for each particle-step in Core, on moving material, for each kernel set and thread count.
namespace pm::test {
namespace {

struct Case {
  std::string name;
  std::function<std::unique_ptr<Simulation>(const RunSettings&)> start;
  double timeStep;
  int stepsInFrame;
};

Model spinning(const Vector3& size, const Material& material, double rate) {
  Body body = solidBody(boxFacets(Vector3::Zero(), size), material);
  body.angularVelocity.z() = rate;
  return modelOf(size.z() == 0 ? 2 : 3, {body});
}

Case lattice(const std::string& name, const Model& model, double spacing, double timeStep,
             int steps) {
  return {name,
          [=](const RunSettings& run) {
            return dem::simulate(model, {run, spacing});
          },
          timeStep, steps};
}

Case points(const std::string& name, const Model& model, double cellSize, double timeStep,
            int steps) {
  return {name,
          [=](const RunSettings& run) {
            return mpm::simulate(model, {run, cellSize});
          },
          timeStep, steps};
}

// Ten layers of closely packed spheres, stirred, in a box whose 12 triangles are cut up.
Model bedOf(int side, int cuts) {
  constexpr double radius = 0.005;
  const double step = std::sqrt(2.0) * radius;
  const Eigen::Array3i counts(side, 10, side);
  Points centres;
  for (int i = 0; i < counts.prod(); ++i) {
    const Eigen::Array3i site(i % side, i / side % counts.y(), i / side / counts.y());
    if (site.sum() % 2 == 0) {
      centres.emplace_back(step * site.cast<double>() + radius);
    }
  }
  Model model = modelOf(3, {pointBody(std::move(centres), rigid(1e7, radius))});
  model.bodies[0].material.parameters["SizeRatio"] = 1.01;
  model.bodies[0].fields["Velocity"] =
      fieldOf([](const Vector3& place) { return Vector3(0.1 * (1e4 * place).array().sin()); });
  model.gravity = {0, -9.81, 0};
  Wall& wall = model.walls.emplace_back();
  wall.facets =
      subdivided(boxFacets({0, 0, 0}, step * (counts - 1).cast<double>() + 2 * radius), cuts);
  wall.friction = 0.3;
  return model;
}

Case bed(const std::string& name, int side, int cuts = 1, int steps = 1000) {
  return {name, [=](const RunSettings& run) { return dem::simulate(bedOf(side, cuts), {run}); },
          2e-5, steps};
}

// 0 on a system without /proc.
double bytesInUse() {
  releaseFreedMemory();
  std::ifstream status("/proc/self/status");
  for (std::string word; status >> word && word != "VmRSS:";) {
  }
  double kibibytes = 0;
  status >> kibibytes;
  return 1024 * kibibytes;
}

std::vector<Case> cases() {
  const Vector3 cube = Vector3::Ones();
  const Vector3 sheet(1, std::sqrt(3.0) / 2, 0);
  const Material rubber = elastic(1e6, 0.3, 1000);
  // The small ones are for instructions.py.
  return {lattice("Springs2D/Small", spinning(sheet, springs(1000, 0.01), 0.01), 1e-2, 1e-3, 100),
          lattice("ElasticLattice3D/Small", spinning(cube, rubber, 2), 0.05, 2e-4, 20),
          bed("Bed/Small", 14, 1, 400),
          points("ThreeBlocks/Small", threeBlocks(), 1.0 / 128, 1e-4, 20),
          points("Elastic3D/Small", spinning(cube, rubber, 2), 1.0 / 12, 5e-4, 20),
          points("Snow3D/Small", spinning(cube, snow(), 2), 1.0 / 12, 5e-4, 20),
          lattice("ClassroomBeam", classroomBeam(), 0, 0.002, 1000),
          lattice("Springs2D/1e4", spinning(sheet, springs(1000, 0.01), 0.01), 1e-2, 1e-3, 1000),
          lattice("Springs2D/1e6", spinning(sheet, springs(1000, 0.01), 0.01), 1e-3, 1e-3, 100),
          lattice("ElasticLattice3D/1e5", spinning(cube, rubber, 2), 1.0 / 45, 2e-4, 100),
          bed("Bed/1e4", 45),
          bed("Bed/1e4/FineWall", 45, 92),
          bed("Bed/1e5", 142),
          bed("Bed/1e6", 448),
          points("ThreeBlocks", threeBlocks(), 1.0 / 128, 1e-4, 20),
          points("Elastic3D/1e6", spinning(cube, rubber, 2), 0.02, 2e-4, 50),
          points("Snow3D/1e6", spinning(cube, snow(), 2), 0.02, 2e-4, 50),
          points("Sand3D/1e6", spinning(cube, sand(), 2), 0.02, 2e-4, 50),
          points("Metal3D/1e6", spinning(cube, metal(), 2), 0.02, 2e-4, 50),
          points("Brittle3D/1e6", spinning(cube, brittle(1e6, 1e4), 2), 0.02, 2e-4, 50),
          points("Liquid3D/1e6", spinning(cube, liquid(1e6, 1, 1000), 2), 0.02, 2e-4, 50)};
}

// Out of line, so that callgrind can count this alone.
[[gnu::noinline]] void timedFrame(Simulation& simulation, const Case& timed) {
  simulation.advanceTo(simulation.time() + timed.stepsInFrame * timed.timeStep);
}

void measure(benchmark::State& state, const Case& timed, const KernelSet* kernels) {
  RunSettings run{timed.timeStep, static_cast<int>(state.range(0))};
  run.kernels = kernels;
  const double bytesBefore = bytesInUse();
  const auto simulation = timed.start(run);
  const auto count = static_cast<double>(simulation->frame().positions.cols());
  // A bed settles into its contacts meanwhile.
  simulation->advanceTo(timed.stepsInFrame * timed.timeStep);
  for ([[maybe_unused]] const auto iteration : state) {
    timedFrame(*simulation, timed);
  }
  state.counters["particles"] = count;
  state.counters["steps_in_frame"] = timed.stepsInFrame;
  state.counters["particle_bytes"] = (bytesInUse() - bytesBefore) / count;
  state.counters["contacts"] = static_cast<double>(simulation->frame().contacts.size()) / count;
  state.counters["particle_step"] = {
      count * timed.stepsInFrame,
      benchmark::Counter::kIsIterationInvariantRate | benchmark::Counter::kInvert};
}

}  // namespace
}  // namespace pm::test

int main(int argc, char** argv) {
  for (const auto& timed : pm::test::cases()) {
    for (const pm::KernelSet& kernels : pm::supportedKernelSets()) {
      benchmark::RegisterBenchmark((timed.name + "/" + kernels.name).c_str(), pm::test::measure,
                                   timed, &kernels)
          ->ArgName("threads")
          ->Arg(1)
          ->Arg(2)
          ->UseRealTime()
          ->Unit(benchmark::kMillisecond);
    }
  }
  benchmark::Initialize(&argc, argv);
  benchmark::RunSpecifiedBenchmarks();
}
