#include "Core/MPM/Scene.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "Core/Model/Error.h"
#include "Core/Simulation/Start.h"

namespace pm::mpm {
namespace {

// Gives rows to the constants that vary, and leaves only those in `values`.
Substance substanceFrom(const Cloud& cloud, int body, const std::vector<bool>& isBesideGrip,
                        Eigen::MatrixXf& values) {
  const Space& space = cloud.space;
  const Seed& seed = cloud.seeds[body];
  Substance substance{};
  substance.law = cloud.laws[body];
  substance.bulkiness = static_cast<float>(space.massUnit / seed.depth /
                                           std::pow(space.cellSize, space.layout.dimension - 2));
  substance.leansOnWalls = !seed.isScattered;
  substance.group = cloud.groups[body];
  substance.friction = about(text("Body ", body), [&] {
    return parameterAt(seed.body, "Friction", cloud.bodies[body].positions, 0.5).mean();
  });

  Eigen::MatrixXd constants = cloud.constantsOf(body);
  // The grid makes the stress ripple beside a grip, which must not start a crack.
  for (int i = 0; i < constants.cols() && canBreak(*substance.law); ++i) {
    constants(Brittle::Strength, i) *= isBesideGrip[cloud.firstIds[body] + i] ? 1.5 : 1;
  }
  std::vector<int> varying;
  for (int i = 0; i < constants.rows(); ++i) {
    const double first = constants(i, 0);
    const bool varies = ((constants.row(i).array() - first).abs() > 1e-9 * std::abs(first)).any();
    const int row =
        space.layout.lawRow() + substance.law->stateCount + static_cast<int>(varying.size());
    substance.constants.push_back({varies ? row : -1, static_cast<float>(first)});
    if (varies) {
      varying.push_back(i);
    }
  }
  values = constants(varying, Eigen::all).cast<float>();
  return substance;
}

}  // namespace

Scene::Scene(const Model& model, const Cloud& cloud, const Settings& settings)
    : space(cloud.space),
      roster(cloud.particles),
      warnings(cloud.warnings),
      isAffine_(!settings.flip) {
  const Selector selector(cloud.seeds, cloud.bodies);
  constraints = Constraints(model, selector, cloud);
  const bool hasBrittle = std::any_of(cloud.laws.begin(), cloud.laws.end(),
                                      [](const MaterialLaw* law) { return mpm::canBreak(*law); });
  const std::vector<bool> isBesideGrip =
      hasBrittle ? constraints.besideGrips(model, selector, cloud.particles) : std::vector<bool>();

  const int bodyCount = static_cast<int>(model.bodies.size());
  std::vector<Eigen::MatrixXf> varying(bodyCount);
  std::vector<int> pieces;
  int lawRows = 0;
  for (int body = 0; body < bodyCount; ++body) {
    substances.push_back(substanceFrom(cloud, body, isBesideGrip, varying[body]));
    substances.back().takesPressure =
        cloud.laws[body]->sharesPressure && isOn(settings.smoothPressure, cloud.seeds[body]);
    lawRows =
        std::max(lawRows, cloud.laws[body]->stateCount + static_cast<int>(varying[body].rows()));
    pieces.resize(cloud.firstIds[body + 1], cloud.groups[body]);
    if (mpm::canBreak(*cloud.laws[body]) && cloud.groups[body] != commonPiece && !canBreak()) {
      links_ = cloud.links;
    }
  }

  rigidBodies = RigidBodies(model, selector, cloud);

  Points starts(roster.count());
  for (int id = 0; id < roster.count(); ++id) {
    starts[id] = space.toCells(roster.restPosition(id));
  }
  Eigen::Matrix3Xd moved;
  std::vector<bool> isBroken(pieces.size());
  if (model.start) {
    moved = model.start->valuesOf("Displacement", 0, roster.count()) / space.cellSize;
  }
  if (model.start && canBreak()) {
    const Eigen::RowVectorXd damage = model.start->valuesOf("Damage", 0, roster.count());
    std::transform(damage.begin(), damage.end(), isBroken.begin(),
                   [](double own) { return own >= 1; });
    brokenCount_ = (damage.array() >= 1).count();
  }
  store = ParticleStore(space.layout, space.layout.lawRow() + lawRows, starts, moved,
                        assignKinds(model, cloud, selector),
                        splitPieces(pieces, cloud.links, isBroken, model.dimension));
  for (int body = 0; body < bodyCount; ++body) {
    const int firstId = cloud.firstIds[body];
    about(text("Body ", body), [&] { setMotion(model.bodies[body], cloud.bodies[body], firstId); });
    if (model.start) {
      resume(*model.start, cloud, body);
    }
    const int firstRow = space.layout.lawRow() + cloud.laws[body]->stateCount;
    for (int row = 0; row < varying[body].rows(); ++row) {
      Eigen::RowVectorXf::Map(&store.at(firstRow + row, firstId), varying[body].cols()) =
          varying[body].row(row);
    }
  }
}

std::vector<int> Scene::assignKinds(const Model& model, const Cloud& cloud,
                                    const Selector& selector) {
  for (int body = 0; body < static_cast<int>(model.bodies.size()); ++body) {
    kinds.push_back({body, {}});
  }
  std::vector<int> kindOf = cloud.particles.bodies;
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

void Scene::setMotion(const Body& body, const SeededBody& seeded, int firstId) {
  const Layout layout = space.layout;
  const int dimension = layout.dimension;
  const Eigen::Matrix3Xd velocities = initialVelocities(body, seeded.positions, seeded.masses);
  const Vector3 spin = body.fields.count("Velocity") != 0 ? Vector3::Zero() : body.angularVelocity;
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
  }
}

void Scene::resume(const Start& earlier, const Cloud& cloud, int body) {
  const Layout layout = space.layout;
  const MaterialLaw& law = *cloud.laws[body];
  const int first = cloud.firstIds[body];
  const int count = cloud.bodies[body].count();
  const auto setRows = [&](int firstRow, const Eigen::MatrixXd& values) {
    for (int row = 0; row < values.rows(); ++row) {
      Eigen::RowVectorXf::Map(&store.at(firstRow + row, first), count) =
          values.row(row).cast<float>();
    }
  };
  const Eigen::MatrixXd strains = earlier.valuesOf("Strain", first, count);
  Eigen::MatrixXd states = Eigen::MatrixXd::Zero(law.stateCount, count);
  for (Eigen::Index i = 0; i < count; ++i) {
    law.resume(&strains(0, i), states.data() + i * states.rows());
  }
  for (const StateOutput& output : law.outputs) {
    states.row(output.index) = earlier.valuesOf(output.name, first, count).array() - output.neutral;
  }
  setRows(layout.lawRow(), states);
  setRows(layout.velocityRow(),
          earlier.valuesOf("Velocity", first, count).topRows(layout.dimension) / space.cellSize);
  setRows(layout.rateRow(), Eigen::MatrixXd::Zero(layout.massRow() - layout.rateRow(), count));
}

std::vector<bool> Scene::findBroken() const {
  std::vector<bool> isBroken(roster.count());
  for (const Run& run : store.runs()) {
    if (mpm::canBreak(*substanceOf(run).law)) {
      for (int slot = run.first; slot < run.first + run.count; ++slot) {
        isBroken[store.idOf(slot)] = store.at(space.layout.lawRow() + Brittle::Damage, slot) >= 1;
      }
    }
  }
  return isBroken;
}

std::vector<int> Scene::currentPieces(const std::vector<bool>& isBroken) const {
  std::vector<int> pieces(roster.count());
  for (int id = 0; id < roster.count(); ++id) {
    pieces[id] = pieceOf(store.fieldOfSlot(store.slotOf(id)));
  }
  return splitPieces(pieces, links_, isBroken, space.layout.dimension);
}

std::vector<int> Scene::fieldsAfterBreaks() {
  if (!canBreak()) {
    return {};
  }
  const std::vector<bool> isBroken = findBroken();
  const std::ptrdiff_t count = std::count(isBroken.begin(), isBroken.end(), true);
  if (count == std::exchange(brokenCount_, count)) {
    return {};
  }
  const std::vector<int> pieces = currentPieces(isBroken);
  std::vector<int> fields(store.slotCount());
  for (int slot = 0; slot < store.slotCount(); ++slot) {
    fields[slot] = fieldOf(pieces[store.idOf(slot)], store.fieldOfSlot(slot) % 2);
  }
  return fields;
}

ParticleState Scene::stateOf(const Model& model, const ParticleFacts& facts, int id) const {
  const Layout layout = space.layout;
  const int slot = store.slotOf(id);
  const int body = facts.body;
  const MaterialLaw& law = *substances[body].law;
  if (law.habit == Habit::Rigid) {
    return rigidBodies.stateOf(facts);
  }
  ParticleState state;
  state.displacement = space.cellSize * store.displacementOf(id, space.toCells(facts.restPosition));
  Matrix3 rate = Matrix3::Zero();
  for (int a = 0; a < layout.dimension; ++a) {
    state.velocity[a] = space.cellSize * store.at(layout.velocityRow() + a, slot);
    for (int b = 0; b < layout.dimension; ++b) {
      rate(a, b) = store.at(layout.rateRow() + a * layout.dimension + b, slot);
    }
  }
  std::array<double, mostLawNumbers> numbers{};
  for (int i = 0; i < law.stateCount; ++i) {
    numbers[i] = store.at(layout.lawRow() + i, slot);
  }
  for (int i = 0; i < law.constantCount; ++i) {
    const Constant& constant = substances[body].constants[i];
    numbers[law.stateCount + i] = constant.row < 0 ? constant.value : store.at(constant.row, slot);
  }
  law.describe(numbers.data(), rate, model.bodies[body].planeState, state);
  state.elasticEnergy *= facts.volume;
  // The affine motion about each particle is part of the angular momentum that APIC conserves.
  state.spin = (isAffine_ ? 1 : 0) * facts.mass * space.cellSize * space.cellSize /
               space.spline.inverseInertia() *
               Vector3(rate(2, 1) - rate(1, 2), rate(0, 2) - rate(2, 0), rate(1, 0) - rate(0, 1));
  return state;
}

Frame Scene::describe(const Model& model, int threads) const {
  Frame frame = describeParticles(
      roster.count(), model.gravity, threads, [&](int id) { return roster.factsOf(id); },
      [&](int id, const ParticleFacts& facts) { return stateOf(model, facts, id); });
  std::map<std::string, Eigen::MatrixXd> states;
  for (const Run& run : store.runs()) {
    for (const StateOutput& output : substanceOf(run).law->outputs) {
      const auto neutral = Eigen::MatrixXd::Constant(1, roster.count(), output.neutral);
      Eigen::MatrixXd& values = states.try_emplace(output.name, neutral).first->second;
      for (int slot = run.first; slot < run.first + run.count; ++slot) {
        values(store.idOf(slot)) += store.at(space.layout.lawRow() + output.index, slot);
      }
    }
  }
  for (auto& [name, values] : states) {
    frame.particleArrays.push_back({name, std::move(values)});
  }
  if (canBreak()) {
    std::map<int, int> numbers;
    Eigen::MatrixXd fragments(1, roster.count());
    Eigen::Index id = 0;
    for (const int piece : currentPieces(findBroken())) {
      fragments(id++) = numbers.try_emplace(piece, numbers.size()).first->second;
    }
    frame.particleArrays.push_back({"FragmentId", std::move(fragments), true});
  }
  return frame;
}

void Scene::transferState(Archive& archive, int threads) {
  store.transferState(archive, threads);
  rigidBodies.transferState(archive);
  archive(brokenCount_);
}

}  // namespace pm::mpm
