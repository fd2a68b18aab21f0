// Checks the CUDA back end against the CPU's solvers, or times it:
//   DeviceCheck [--on-host] [--briefly] [--only=NAME] [--parts=COUNT --part=NUMBER]
//   DeviceCheck --speeds [--on-host | --on-cpu] [--particles=COUNT] [--steps=COUNT] [--only=NAME]
// Without a device it exits with 77, for "skipped".
#include <iostream>
#include <map>
#include <set>

#include "Core/Model/Error.h"
#include "Testing/Device/Cases.h"
#include "Testing/Device/HostBackend.h"

namespace pm::test {
namespace {

bool report(bool holds, const std::string& what) {
  std::cout << (holds ? "passed  " : "FAILED  ") << what << std::endl;
  return holds;
}

bool names(const std::string& message, const char* cause) {
  return message.find(cause) != std::string::npos && message.find("Device") != std::string::npos;
}

// The second frame starts from a checkpoint, in a simulation that has gone past it.
Frame lastFrameOf(const Check& check, const device::Backend* backend) {
  const auto simulation = check.start(backend);
  simulation->advanceTo(check.time / 2);
  const Checkpoint halfway = simulation->save();
  simulation->advanceTo(0.55 * check.time);
  simulation->restore(halfway);
  return frameAt(*simulation, check.time);
}

bool passes(const Check& check, device::Backend backend) {
  backend.stepSlack = 0;  // So that both take the same steps.
  const Frame expected = lastFrameOf(check, nullptr);
  const Frame found = lastFrameOf(check, &backend);
  if (found.ids != expected.ids || found.bodies != expected.bodies) {
    return report(false, check.name + ": other particles");
  }
  double worst = 0;
  std::string where;
  const auto compare = [&](const std::vector<Array> Frame::*arrays, const std::string& name) {
    const Eigen::MatrixXd& wanted = findArray(expected.*arrays, name);
    const double misfit = (findArray(found.*arrays, name) - wanted).norm() / wanted.norm();
    if (!(misfit <= worst) && !std::isnan(worst)) {
      worst = misfit;
      where = name;
    }
  };
  const std::set<std::string> compared = {"Displacement", "Velocity", "Stress", "FragmentId"};
  for (const Array& array : expected.particleArrays) {
    const std::string& name = array.name;
    // Grains that are all in flight have no stress.
    if (compared.count(name) != 0 && findArray(found.particleArrays, name) != array.values) {
      compare(&Frame::particleArrays, name);
    }
  }
  for (const std::string& name : check.totals) {
    compare(&Frame::history, name);
  }
  return report(worst <= check.tolerance, text(check.name, ": within ", worst, " ", where));
}

bool refusesWhatItLacks(const device::Backend& backend) {
  device::Backend tiny = backend;
  tiny.freeBytes = [] { return 1e3; };
  mpm::Settings implicit = onSharedGrid(0.02);
  implicit.semiImplicit = true;
  const Material rubber = elastic(1e6, 0.3, 1000);
  const Model free = modelOf(2, {slab(2, {0, 0, 0}, {1, 1, 0}, rubber)});
  bool refuses = true;
  const auto expect = [&](const char* cause, const auto& start, const device::Backend& on) {
    const std::string message = errorOf([&] { start(&on)->advanceTo(1e-4); });
    refuses = report(names(message, cause), "Refusal: " + message) && refuses;
  };
  expect("Semi-implicit", starterOf(free, implicit), backend);
  expect("Liquid", starterOf(thrownInBox(2, {liquid(2e5, 5, 1000)}), demSettings(0.02)), backend);
  expect("Equilibrium", starterOf(free, equilibriumSettings(0.1)), backend);
  expect("Raise CellSize", starterOf(free, mpmSettings(0.1)), tiny);
  expect("Raise Spacing", starterOf(free, demSettings(0.1)), tiny);
  expect("fewer points", starterOf(grainsInTurningBox(2), demSettings(0)), tiny);
  return refuses;
}

bool repeatsItself(const device::Backend& backend) {
  const Model flowing = thrownInBox(3, {sand(), liquid(2e5, 5, 1000)});
  bool holds = true;
  for (const Check& check :
       {Check{"grains", starterOf(grainsInTurningBox(3), demSettings(0)), 0.05, 0, {}},
        Check{"MPM", starterOf(flowing, onSharedGrid(0.025)), 0.04, 0, {}}}) {
    const auto straight = check.start(&backend);
    frameAt(*straight, check.time / 2);
    holds =
        report(frameAt(*straight, check.time).positions == lastFrameOf(check, &backend).positions,
               "A run of " + check.name + " and one from its checkpoint agree in every bit") &&
        holds;
  }
  return holds;
}

bool keepsStepsOnDevice() {
  const Material rubber = elastic(1e8, 0.3, 1000);
  Model spinning = modelOf(2, {slab(2, {0, 0, 0}, {0.2, 0.2, 0}, rubber)});
  spinning.bodies[0].angularVelocity.z() = 5;
  bool holds = true;
  for (const Check& check :
       {Check{"grains", starterOf(grainsInTurningBox(2), demSettings(0)), 0.1, 0, {}},
        Check{"a lattice", starterOf(spinning, demSettings(0.02)), 0.05, 0, {}},
        Check{"MPM", starterOf(spinning, mpmSettings(0.04)), 0.05, 0, {}}}) {
    const auto simulation = check.start(&hostBackend());
    hostWaits() = 0;
    const double steps = findArray(frameAt(*simulation, check.time).history, "Steps")(0);
    const double onCpu = findArray(frameAt(*check.start(nullptr), check.time).history, "Steps")(0);
    holds = report(static_cast<double>(hostWaits()) < steps && std::abs(steps / onCpu - 1) < 0.02,
                   text("In ", steps, " automatic steps of ", check.name, " (on the CPU ", onCpu,
                        ") the host waits ", hostWaits(), " times")) &&
            holds;
  }
  return holds;
}

// Wherever in a run it comes.
bool turnsFaultsIntoErrors() {
  const Material rubber = elastic(1e6, 0.3, 1000);
  const std::vector<decltype(Check::start)> starts = {
      starterOf(grainsInTurningBox(2), demSettings(0)),
      starterOf(thrownInBox(2, {rubber, rigid(1e6, 0)}), mpmSettings(0.05)),
      starterOf(modelOf(2, {slab(2, {0, 0, 0}, {0.1, 0.1, 0}, rubber)}), demSettings(0.02))};
  bool holds = true;
  for (const auto& start : starts) {
    for (long count = 0; count < 15; ++count) {
      const auto messageWith = [&](const HostFaults& faults) {
        hostFaults() = faults;
        const std::string message = errorOf([&] { frameAt(*start(&hostBackend()), 0.02); });
        return hostFaults().heldAllocations == 0 ? message : "a leak";
      };
      holds = holds && names(messageWith({count * count, -1}), "has failed") &&
              names(messageWith({-1, count}), "memory");
    }
  }
  hostFaults() = {};
  return report(holds, "A fault, or a lack of memory, is an error and frees all");
}

int checkDevice(const std::vector<std::string>& arguments) {
  std::map<std::string, std::string> options = {
      {"--particles", "1e7"}, {"--steps", "300"}, {"--parts", "1"}, {"--part", "0"}};
  for (const std::string& argument : arguments) {
    const std::size_t sign = argument.find('=');
    options[argument.substr(0, sign)] = argument.substr(sign + 1);
  }
  const std::string only = options["--only"];
  const bool isOnHost = options.count("--on-host") != 0;
  const device::Backend* backend = &hostBackend();
  if (!isOnHost && options.count("--on-cpu") == 0) {
    if (const std::string lack = errorOf([&] { backend = &device::cudaBackend(); });
        lack != "no error") {
      std::cout << "SKIPPED  no device: " << lack << std::endl;
      return 77;
    }
  }
  if (options.count("--speeds") != 0) {
    printSpeeds(options.count("--on-cpu") != 0 ? nullptr : backend,
                std::stod(options["--particles"]), std::stoi(options["--steps"]), only);
    return 0;
  }
  // Under compute-sanitizer a few steps of each case are all that there is time for.
  const bool isBrief = options.count("--briefly") != 0;
  bool allPass = !only.empty() || refusesWhatItLacks(*backend);
  int number = std::stoi(options["--part"]);
  for (const int dimension : {3, 2}) {
    for (const auto& checks :
         {grainChecksIn(dimension), checksIn(dimension), contactChecksIn(dimension)}) {
      for (const Check& check : checks) {
        if (check.name.find(only) == std::string::npos ||
            number++ % std::stoi(options["--parts"]) != 0) {
          continue;
        }
        const std::string fault = errorOf([&] {
          if (isBrief) {
            frameAt(*check.start(backend), check.time / 5);
            report(true, check.name + " runs");
          } else {
            allPass = passes(check, *backend) && allPass;
          }
        });
        allPass = (fault == "no error" || report(false, check.name + ": " + fault)) && allPass;
      }
    }
  }
  allPass = (isBrief || !only.empty() || repeatsItself(*backend)) && allPass;
  allPass = (!isOnHost || !only.empty() || turnsFaultsIntoErrors()) && allPass;
  allPass = (!isOnHost || !only.empty() || keepsStepsOnDevice()) && allPass;
  return allPass ? 0 : 1;
}

}  // namespace
}  // namespace pm::test

int main(int argc, char** argv) { return pm::test::checkDevice({argv + 1, argv + argc}); }
