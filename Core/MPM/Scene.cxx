#include "Core/MPM/Scene.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <utility>

#include "Core/MPM/Contact/CoarseWalls.h"
#include "Core/Model/Error.h"
#include "Core/Stepping/Start.h"

namespace pm::mpm {
namespace {

// Gives rows to the constants that vary, and leaves only those in `values`.
Substance substanceFrom(const SeededPoints& seededPoints, int body, bool staysElastic,
                        Eigen::MatrixXf& values) {
  const Space& space = seededPoints.space;
  const Seed& seed = seededPoints.seeds[body];
  const SeededBody& seeded = seededPoints.bodies[body];
  Substance substance{};
  substance.law = seededPoints.laws[body];
  substance.bulkiness =
      static_cast<float>(space.massUnit / seed.depthAt(space.cellSize * Vector3::UnitX()) /
                         std::pow(space.cellSize, space.layout.dimension - 2));
  substance.knots = materials::knotsOf(seed.body.material);
  substance.room = roomOf(seeded, space.layout.dimension);
  substance.leansOnWalls = !seed.isScattered;
  substance.group = seededPoints.groups[body];
  substance.friction = about(text("Body ", body), [&] {
    return seeded.ownership.sum(parameterAt(seed.body, "Friction", seeded.positions,
                                            materials::friction.defaultValue)) /
           seeded.total();
  });

  const Eigen::MatrixXd constants = seededPoints.constantsOf(body, staysElastic);
  std::vector<int> varying;
  for (int i = 0; i < constants.rows(); ++i) {
    const Eigen::ArrayXd own = constants.row(i);
    const double first = seeded.ownership.first(own);
    const bool varies = seeded.ownership.largest((own - first).abs()) > 1e-9 * std::abs(first);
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

Scene::Scene(const Model& model, const SeededPoints& seededPoints, const Settings& settings,
             int threads, const Eigen::MatrixXf& states)
    : space(seededPoints.space),
      globalIds(seededPoints.globalIds),
      particles(seededPoints.particles),
      inflow(model, seededPoints),
      partLinks(seededPoints.parts.links),
      warnings(seededPoints.warnings),
      isAffine_(!settings.flip) {
  requireFitOf(model, seededPoints);
  const Selector selector(seededPoints.seeds, seededPoints.bodies, globalIds);
  constraints = Constraints(model, selector, seededPoints);
  // A device keeps the particles to itself between frames.
  if (settings.device == nullptr && settings.settling == Settling::No) {
    folds_ = Folds(seededPoints, constraints.heldIds());
  }

  const int bodyCount = static_cast<int>(model.bodies.size());
  varying_.resize(bodyCount);
  std::vector<int> pieces;
  int lawRows = 0;
  for (int body = 0; body < bodyCount; ++body) {
    substances.push_back(
        substanceFrom(seededPoints, body, settings.settling == Settling::Elastic, varying_[body]));
    substances.back().takesPressure = seededPoints.laws[body]->has(materials::SharesPressure) &&
                                      isOn(settings.smoothPressure, seededPoints.seeds[body]);
    lawRows = std::max(
        lawRows, seededPoints.laws[body]->stateCount + static_cast<int>(varying_[body].rows()));
    pieces.resize(globalIds.firstIndex(body + 1), seededPoints.groups[body]);
    if (mpm::canBreak(*seededPoints.laws[body]) && seededPoints.groups[body] != commonPiece &&
        !canBreak()) {
      canBreak_ = true;
      linkage_ = seededPoints.linkage;
    }
  }

  chooseSchemes(seededPoints, settings);
  rigidBodies = RigidBodies(model, selector, seededPoints);
  wallFacets = facetsForGrid(model, space.cellSize, !rigidBodies.isEmpty());

  Points starts(particles.count());
  std::vector<int> ids(model.start ? particles.count() : 0);
  for (int id = 0; id < particles.count(); ++id) {
    starts[id] = space.toCells(particles.restPosition(id));
  }
  for (int index = 0; index < static_cast<int>(ids.size()); ++index) {
    ids[index] = globalIds.idOf(index);
  }
  Eigen::Matrix3Xd moved;
  std::vector<char> isBroken(pieces.size());
  if (model.start) {
    moved = displacementsAtStart(
                model, ids, [&](int index) { return particles.factsOf(index); }, threads) /
            space.cellSize;
  } else if (!seededPoints.shifts.empty()) {
    moved = Eigen::Matrix3Xd::Map(seededPoints.shifts.front().data(), 3, particles.count()) /
            space.cellSize;
  }
  if (model.start && canBreak()) {
    const Eigen::RowVectorXd damage = model.start->valuesOf("Damage", ids);
    std::transform(damage.begin(), damage.end(), isBroken.begin(),
                   [](double own) { return own >= 1; });
  }
  const std::vector<int> kindOf = assignKinds(model, seededPoints, selector);
  pieces = splitPieces(pieces, seededPoints.linkage, isBroken, globalIds, model.dimension);
  for (const Inflow::Stream& stream : inflow.streams) {
    std::fill(pieces.begin() + globalIds.firstIndex(stream.inlet.body()),
              pieces.begin() + globalIds.firstIndex(stream.inlet.body() + 1), stream.piece());
  }
  notePrototypes(model, kindOf, pieces, seededPoints.parts);
  store = ParticleStore(space.layout, space.layout.lawRow() + lawRows, globalIds, starts, moved,
                        kindOf, pieces, seededPoints.parts);
  store.watch(constraints.watchedIds(model));
  for (int body = 0; body < bodyCount; ++body) {
    const int firstSlot = globalIds.firstIndex(body);
    about(text("Body ", body),
          [&] { setMotion(model.bodies[body], seededPoints.bodies[body], firstSlot); });
    if (seededPoints.bodies[body].count() == 0) {
      continue;
    }
    const int count = seededPoints.bodies[body].count();
    if (model.start) {
      resume(model, body, {ids.begin() + firstSlot, ids.begin() + firstSlot + count}, firstSlot);
    }
    for (int row = 0; row < seededPoints.laws[body]->stateCount && states.size() > 0; ++row) {
      Eigen::RowVectorXf::Map(&store.at(space.layout.lawRow() + row, firstSlot), count) =
          states.row(row).segment(firstSlot, count);
    }
    const int firstRow = space.layout.lawRow() + seededPoints.laws[body]->stateCount;
    for (int row = 0; row < varying_[body].rows(); ++row) {
      Eigen::RowVectorXf::Map(&store.at(firstRow + row, firstSlot), varying_[body].cols()) =
          varying_[body].row(row);
    }
  }
  brokenCount_ = canBreak() ? countBroken() : 0;
}

void Scene::chooseSchemes(const SeededPoints& seededPoints, const Settings& settings) {
  // APIC alone would brake a thin flow by the number of its steps (Fei et al. 2021).
  constexpr float flipShareOfSoil = 0.998F;
  // Of the densest, so that a heavy layer does not seem to crowd a light one.
  std::map<int, double> fullMasses;
  for (std::size_t body = 0; body < substances.size(); ++body) {
    const SeededBody& seeded = seededPoints.bodies[body];
    double& mass = fullMasses[substances[body].group];
    mass = std::max(mass, seeded.ownership.largest(seeded.masses / seeded.volumes) *
                              std::pow(space.cellSize, 2) / substances[body].bulkiness);
  }
  for (std::size_t body = 0; body < substances.size(); ++body) {
    Substance& own = substances[body];
    const bool isSoil = own.law->has(materials::IsSoil) && settings.settling == Settling::No &&
                        !seededPoints.seeds[body].isScattered;
    own.flipShare = settings.flip                     ? static_cast<float>(settings.flipRatio)
                    : isSoil && !settings.quasiStatic ? flipShareOfSoil
                                                      : 0;
    own.fillPerMass = isSoil ? static_cast<float>(1 / fullMasses[own.group]) : 0;
  }
}

bool Scene::usesFlip(int group) const {
  return std::any_of(substances.begin(), substances.end(), [&](const Substance& own) {
    return own.group == group && own.flipShare > 0 && !own.law->isRigid();
  });
}

Eigen::MatrixXf Scene::lawStates(int threads) const {
  const OwnerGather home(store, globalIds, threads);
  const int first = space.layout.lawRow();
  Eigen::MatrixXf states = Eigen::MatrixXf::Zero(store.rowCount() - first, particles.count());
  for (int index = 0; index < particles.count(); ++index) {
    for (int row = 0; row < states.rows() && home.has(index); ++row) {
      const auto [holder, slot] = home.find(index);
      states(row, index) = holder.at(first + row, slot);
    }
  }
  return states;
}

std::vector<int> Scene::assignKinds(const Model& model, const SeededPoints& seededPoints,
                                    const Selector& selector) {
  for (int body = 0; body < static_cast<int>(model.bodies.size()); ++body) {
    kinds.push_back({body, {}});
  }
  std::vector<int> kindOf = seededPoints.particles.bodies;
  for (int index = 0; index < static_cast<int>(model.loads.size()); ++index) {
    const Load& load = model.loads[index];
    if (load.actsOnSurface()) {
      continue;
    }
    const std::vector<int> loaded =
        about(text("Load ", index), [&] { return selector.particlesOf(load); });
    // New kinds are numbered in the order of their first particles, on any number of ranks.
    std::vector<double> earliness(kinds.size(), -HUGE_VAL);
    for (const int particle : loaded) {
      earliness[kindOf[particle]] =
          std::max<double>(earliness[kindOf[particle]], -globalIds.idOf(particle));
    }
    globalIds.ranks().maximise(earliness.data(), earliness.size());
    std::map<int, int> withLoad;
    for (auto next = std::max_element(earliness.begin(), earliness.end()); *next > -HUGE_VAL;
         *next = -HUGE_VAL, next = std::max_element(earliness.begin(), earliness.end())) {
      const auto kind = static_cast<int>(next - earliness.begin());
      withLoad[kind] = static_cast<int>(kinds.size());
      kinds.push_back(kinds[kind]);
      kinds.back().fieldLoads.push_back(index);
    }
    for (const int particle : loaded) {
      kindOf[particle] = withLoad.at(kindOf[particle]);
    }
  }
  return kindOf;
}

void Scene::setMotion(const Body& body, const SeededBody& seeded, int firstSlot) {
  const bool isWaiting = body.insertion.streams && body.insertion.start > 0;
  const Eigen::Matrix3Xd velocities =
      (isWaiting ? 0 : 1) * initialVelocities(body, seeded.positions, seeded.centreOfMass());
  const Vector3 spin = body.fields.count("Velocity") != 0 ? Vector3::Zero() : body.angularVelocity;
  for (int i = 0; i < seeded.count(); ++i) {
    setMotion(firstSlot + i, velocities.col(i), spin, seeded.masses[i]);
  }
}

void Scene::setMotion(int slot, const Vector3& velocity, const Vector3& spin, double mass) {
  const Layout layout = space.layout;
  const int dimension = layout.dimension;
  const auto set = [&](int row, double value) { store.at(row, slot) = static_cast<float>(value); };
  for (int a = 0; a < dimension; ++a) {
    set(layout.velocityRow() + a, velocity[a] / space.cellSize);
    for (int b = 0; b < dimension; ++b) {
      set(layout.rateRow() + a * dimension + b, spin.cross(Vector3::Unit(b))[a]);
    }
  }
  set(layout.massRow(), mass / space.massUnit);
}

std::ptrdiff_t Scene::countBroken() const {
  double count = 0;
  for (const Run& run : store.runs()) {
    const int end = mpm::canBreak(*substanceOf(run).law) ? run.first + run.count : 0;
    for (int slot = run.first; slot < end; ++slot) {
      count +=
          store.at(space.layout.lawRow() + substanceOf(run).law->damageIndex, slot) >= 1 ? 1 : 0;
    }
  }
  return static_cast<std::ptrdiff_t>(globalIds.ranks().sum(count));
}

std::vector<int> Scene::currentPieces(const OwnerGather& home) const {
  std::vector<int> pieces(particles.count());
  std::vector<char> isBroken(particles.count());
  for (int body = 0; body < static_cast<int>(substances.size()); ++body) {
    const MaterialLaw& law = *substances[body].law;
    for (int index = globalIds.firstIndex(body); index < globalIds.firstIndex(body + 1); ++index) {
      if (home.has(index)) {
        const auto [holder, slot] = home.find(index);
        pieces[index] = pieceOf(holder.fieldOfSlot(slot));
        isBroken[index] =
            mpm::canBreak(law) && holder.at(space.layout.lawRow() + law.damageIndex, slot) >= 1 ? 1
                                                                                                : 0;
      }
    }
  }
  linkage_.halo.refresh(pieces);
  linkage_.halo.refresh(isBroken);
  return splitPieces(pieces, linkage_, isBroken, globalIds, space.layout.dimension);
}

std::vector<int> Scene::fieldsAfterBreaks(int threads) {
  const std::ptrdiff_t count = canBreak() ? countBroken() : brokenCount_;
  if (count == std::exchange(brokenCount_, count)) {
    return {};
  }
  std::vector<int> fields =
      fetchFromHome(currentPieces({store, globalIds, threads}), store, globalIds);
  splitBrokenCopies(fields);
  for (int slot = 0; slot < store.slotCount(); ++slot) {
    fields[slot] = fieldOf(fields[slot], store.fieldOfSlot(slot) % 2);
  }
  return fields;
}

void Scene::divideAtFolds(int threads) {
  if (!folds_.find(store, globalIds, inflow, threads, partLinks)) {
    return;
  }
  constraints.followParts([&](int id, PartSet seeded) { return folds_.heldParts(id, seeded); });
  if (const auto labels = folds_.labels(store, globalIds, inflow)) {
    store.sort(globalIds.ranks(), partition, threads, {}, *labels);
  }
}

void Scene::sort(int threads, const std::vector<int>& fields) {
  if (globalIds.ranks().areSeveral()) {
    std::vector<WorkSample> samples;
    for (const Run& run : store.runs()) {
      samples.push_back({blockOf(run.tile.key).cast<double>(), static_cast<double>(run.count)});
    }
    partition.rebalance(globalIds.ranks(), samples);
  }
  store.sort(globalIds.ranks(), partition, threads, fields);
}

}  // namespace pm::mpm
