#include "Core/MPM/Scene.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "Core/MPM/Spline.h"
#include "Core/Model/Error.h"
#include "Core/Seeding/Resolution.h"

namespace pm::mpm {
namespace {

// A particle at the centroid of each cut cell, on a tiling stretched to fit the solid's bounds.
SeededBody fillSolid(const Seed& seed, double spacing, int threads) {
  const int dimension = seed.solid->dimension();
  const Box& bounds = seed.solid->bounds();
  Tiling tiling{bounds.min(), Vector3::Ones()};
  for (int axis = 0; axis < dimension; ++axis) {
    const double length = bounds.sizes()[axis];
    tiling.step[axis] = length / std::max(std::round(length / spacing), 1.0);
  }
  const std::vector<CutCell> cells = seed.cut(tiling, threads);
  SeededBody body;
  body.spacing = spacing;
  body.volumes.resize(static_cast<Eigen::Index>(cells.size()));
  for (const CutCell& cell : cells) {
    body.volumes[body.count()] = cell.share * tiling.step.prod();
    Vector3 centre = tiling.site(cell.index) + tiling.step / 2;
    centre.z() *= dimension - 2;
    body.positions.push_back(cell.share == 1 ? centre : cell.centroid);
  }
  body.radii = body.volumes.pow(1.0 / dimension) / 2;
  body.volumes *= seed.depth;
  return body;
}

double particlesAlongCell(int perCell, int dimension) {
  if (perCell < 0 || perCell > 1000) {
    throw Error("ParticlesPerCell is ", perCell,
                ". It must be from 1 to 1000, or 0 for 4 in 2D and 8 in 3D.");
  }
  return perCell == 0 ? 2 : std::pow(perCell, 1.0 / dimension);
}

}  // namespace

Scene::Scene(const Model& model, const Settings& settings, int threads) {
  refuseTraffic(model, "MPM Solver");
  const int dimension = model.dimension;
  const std::vector<Seed> seeds = seedsOf(model);
  const double alongCell = particlesAlongCell(settings.particlesPerCell, dimension);
  const double cellSize = chooseSize(
      settings.cellSize, seeds,
      {"CellSize", dimension, alongCell, dimension == 2 ? 1e4 : 4e4, 800, settings.memory});

  std::vector<SeededBody> bodies;
  int lawRows = 0;
  for (const Seed& seed : seeds) {
    const int index = static_cast<int>(bodies.size());
    about(text("Body ", index), [&] {
      laws.push_back(&lawNamed(seed.body.material.name, dimension));
      SeededBody body = seed.solid ? fillSolid(seed, cellSize / alongCell, threads)
                                   : seed.barePoints(cellSize / alongCell, dimension);
      body.masses = body.volumes * parameterAt(seed.body, "Density", body.positions);
      particles.append(body, index);
      bodies.push_back(std::move(body));
    });
    lawRows = std::max(lawRows, laws.back()->stateCount + laws.back()->constantCount);
    if (seed.pointSpacing > 1.01 * cellSize) {
      warnings.push_back(
          text("Body ", index, " has points ", seed.pointSpacing,
               " apart, so it will not hold together. Raise CellSize to twice that."));
    }
  }

  const Vector3 origin = (boundsOfBodies(model).center() / cellSize).array().round() * cellSize;
  space = {Layout{dimension}, cellSize, origin,
           *std::max_element(particles.masses.begin(), particles.masses.end())};
  const Selector selector(seeds, bodies);
  constraints = Constraints(model, selector, particles, space);

  Points starts(particles.count());
  std::transform(particles.restPositions.begin(), particles.restPositions.end(), starts.begin(),
                 [&](const Vector3& position) { return space.toCells(position); });
  store = ParticleStore(space.layout, space.layout.lawRow() + lawRows, starts,
                        assignKinds(model, selector));
  for (int index = 0, firstId = 0; firstId < particles.count();
       firstId += bodies[index++].count()) {
    about(text("Body ", index), [&] { setRows(model.bodies[index], bodies[index], firstId); });
  }
}

std::vector<int> Scene::assignKinds(const Model& model, const Selector& selector) {
  for (int law = 0; law < Laws::count; ++law) {
    kinds.push_back({law, {}});
  }
  std::vector<int> kindOf(particles.count());
  std::transform(particles.bodies.begin(), particles.bodies.end(), kindOf.begin(),
                 [&](int body) { return laws[body]->number; });
  for (int index = 0; index < static_cast<int>(model.loads.size()); ++index) {
    const Load& load = model.loads[index];
    if (load.actsOnSurface()) {
      continue;
    }
    std::map<int, int> withLoad;
    for (const int id : about(text("Load ", index), [&] { return selector.particlesOf(load); })) {
      const auto [entry, isNew] = withLoad.try_emplace(kindOf[id], kinds.size());
      if (isNew) {
        kinds.push_back(kinds[kindOf[id]]);
        kinds.back().fieldLoads.push_back(index);
      }
      kindOf[id] = entry->second;
    }
  }
  return kindOf;
}

void Scene::setRows(const Body& body, const SeededBody& seeded, int firstId) {
  const Layout layout = space.layout;
  const int dimension = layout.dimension;
  const MaterialLaw& law = *laws[particles.bodies[firstId]];
  const Eigen::Matrix3Xd velocities = initialVelocities(body, seeded.positions, seeded.masses);
  const Vector3 spin = body.fields.count("Velocity") != 0 ? Vector3::Zero() : body.angularVelocity;
  Eigen::MatrixXd inputs(law.inputs.size(), seeded.count());
  for (int i = 0; i < inputs.rows(); ++i) {
    inputs.row(i) = parameterAt(body, law.inputs[i], seeded.positions);
  }

  std::vector<double> constants(law.constantCount);
  for (int i = 0; i < seeded.count(); ++i) {
    const auto set = [&](int row, double value) {
      store.at(row, firstId + i) = static_cast<float>(value);
    };
    for (int a = 0; a < dimension; ++a) {
      set(layout.velocityRow() + a, velocities(a, i) / space.cellSize);
      for (int b = 0; b < dimension; ++b) {
        set(layout.rateRow() + a * dimension + b, spin.cross(Vector3::Unit(b))[a]);
      }
    }
    set(layout.massRow(), seeded.masses[i] / space.massUnit);
    set(layout.mobilityRow(), seeded.volumes[i] / seeded.masses[i] / std::pow(space.cellSize, 2));
    law.prepare(inputs.col(i).data(), dimension, body.planeState, constants.data());
    for (int c = 0; c < law.constantCount; ++c) {
      set(layout.lawRow() + law.stateCount + c, constants[c]);
    }
  }
}

ParticleState Scene::stateOf(const Model& model, int id) const {
  const Layout layout = space.layout;
  const int slot = store.slotOf(id);
  const int body = particles.bodies[id];
  ParticleState state;
  laws[body]->describe(store, slot, model.bodies[body].planeState, state);
  state.elasticEnergy *= particles.volumes[id];
  state.displacement =
      space.cellSize * store.displacementOf(id, space.toCells(particles.restPositions[id]));
  Matrix3 rate = Matrix3::Zero();
  for (int a = 0; a < layout.dimension; ++a) {
    state.velocity[a] = space.cellSize * store.at(layout.velocityRow() + a, slot);
    for (int b = 0; b < layout.dimension; ++b) {
      rate(a, b) = store.at(layout.rateRow() + a * layout.dimension + b, slot);
    }
  }
  // The affine motion about each particle is part of the angular momentum that APIC conserves.
  state.spin = particles.masses[id] * space.cellSize * space.cellSize / splineInverseInertia *
               Vector3(rate(2, 1) - rate(1, 2), rate(0, 2) - rate(2, 0), rate(1, 0) - rate(0, 1));
  return state;
}

Frame Scene::describe(const Model& model, int threads) const {
  Frame frame = describeParticles(particles, model.gravity, threads,
                                  [&](int id) { return stateOf(model, id); });
  std::map<std::string, Eigen::MatrixXd> states;
  for (int body = 0; body < static_cast<int>(laws.size()); ++body) {
    const auto ids = std::equal_range(particles.bodies.begin(), particles.bodies.end(), body);
    for (const StateOutput& output : laws[body]->outputs) {
      const auto neutral = Eigen::MatrixXd::Constant(1, particles.count(), output.neutral);
      Eigen::MatrixXd& values = states.try_emplace(output.name, neutral).first->second;
      for (auto place = ids.first; place != ids.second; ++place) {
        const int id = static_cast<int>(place - particles.bodies.begin());
        values(id) += store.at(space.layout.lawRow() + output.index, store.slotOf(id));
      }
    }
  }
  for (auto& [name, values] : states) {
    frame.particleArrays.push_back({name, std::move(values)});
  }
  return frame;
}

}  // namespace pm::mpm
