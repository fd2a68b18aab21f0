#pragma once

#include "Core/FEA/MeshStructure.h"
#include "Core/Implicit/Simulations.h"
#include "Core/Platform/Interruption.h"

// What the runs that prepare a mesh or a prestress share.
namespace pm::fea {

inline RunSettings trialSettings(const Settings& settings) {
  RunSettings own;
  own.threads = settings.threads;
  own.memory = settings.memory;
  return own;
}

/// It refers to its arguments.
inline statics::StructureBuilder builderOf(const std::shared_ptr<Scene>& scene,
                                           const Physics& physics) {
  return [&](const Model& /*same*/, int threads) { return structureOf(scene, physics, threads); };
}

inline Frame frameAt(double time, Simulation& run) {
  run.advanceTo(time, [] {
    allowInterruption();
    return true;
  });
  return run.frame();
}

inline Points pointsOf(const Eigen::MatrixXd& columns) {
  return {columns.colwise().begin(), columns.colwise().end()};
}

}  // namespace pm::fea
