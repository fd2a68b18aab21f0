#include "Core/MPM/Scene.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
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
  const SeededBody& seeded = cloud.bodies[body];
  Substance substance{};
  substance.law = cloud.laws[body];
  substance.bulkiness = static_cast<float>(space.massUnit / seed.depth /
                                           std::pow(space.cellSize, space.layout.dimension - 2));
  substance.leansOnWalls = !seed.isScattered;
  substance.group = cloud.groups[body];
  substance.friction = about(text("Body ", body), [&] {
    return seeded.roll.sum(parameterAt(seed.body, "Friction", seeded.positions, 0.5)) /
           seeded.total();
  });

  Eigen::MatrixXd constants = cloud.constantsOf(body);
  // The grid makes the stress ripple beside a grip, which must not start a crack.
  for (int i = 0; i < constants.cols() && canBreak(*substance.law); ++i) {
    constants(Brittle::Strength, i) *= isBesideGrip[cloud.census.firstIndex(body) + i] ? 1.5 : 1;
  }
  std::vector<int> varying;
  for (int i = 0; i < constants.rows(); ++i) {
    const Eigen::ArrayXd own = constants.row(i);
    const double first = seeded.roll.first(own);
    const bool varies = seeded.roll.largest((own - first).abs()) > 1e-9 * std::abs(first);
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
      census(cloud.census),
      roster(cloud.particles),
      warnings(cloud.warnings),
      isAffine_(!settings.flip) {
  const Selector selector(cloud.seeds, cloud.bodies, census);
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
    pieces.resize(census.firstIndex(body + 1), cloud.groups[body]);
    if (mpm::canBreak(*cloud.laws[body]) && cloud.groups[body] != commonPiece && !canBreak()) {
      canBreak_ = true;
      linkage_ = cloud.linkage;
    }
  }

  rigidBodies = RigidBodies(model, selector, cloud);

  Points starts(roster.count());
  for (int id = 0; id < roster.count(); ++id) {
    starts[id] = space.toCells(roster.restPosition(id));
  }
  Eigen::Matrix3Xd moved;
  std::vector<char> isBroken(pieces.size());
  if (model.start) {
    moved = model.start->valuesOf("Displacement", census, 0, roster.count()) / space.cellSize;
  } else if (!cloud.shifts.empty()) {
    moved = Eigen::Matrix3Xd::Map(cloud.shifts.front().data(), 3, roster.count()) / space.cellSize;
  }
  if (model.start && canBreak()) {
    const Eigen::RowVectorXd damage = model.start->valuesOf("Damage", census, 0, roster.count());
    std::transform(damage.begin(), damage.end(), isBroken.begin(),
                   [](double own) { return own >= 1; });
  }
  const std::vector<int> kindOf = assignKinds(model, cloud, selector);
  store =
      ParticleStore(space.layout, space.layout.lawRow() + lawRows, census, starts, moved, kindOf,
                    splitPieces(pieces, cloud.linkage, isBroken, census, model.dimension));
  store.watch(constraints.watchedIds(model));
  for (int body = 0; body < bodyCount; ++body) {
    const int firstSlot = census.firstIndex(body);
    about(text("Body ", body),
          [&] { setMotion(model.bodies[body], cloud.bodies[body], firstSlot); });
    if (cloud.bodies[body].count() == 0) {
      continue;
    }
    if (model.start) {
      resume(*model.start, cloud, body);
    }
    const int firstRow = space.layout.lawRow() + cloud.laws[body]->stateCount;
    for (int row = 0; row < varying[body].rows(); ++row) {
      Eigen::RowVectorXf::Map(&store.at(firstRow + row, firstSlot), varying[body].cols()) =
          varying[body].row(row);
    }
  }
  brokenCount_ = canBreak() ? countBroken() : 0;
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
    const std::vector<int> loaded =
        about(text("Load ", index), [&] { return selector.particlesOf(load); });
    // New kinds are numbered in the order of their first particles, on any number of ranks.
    std::vector<double> earliness(kinds.size(), -HUGE_VAL);
    for (const int particle : loaded) {
      earliness[kindOf[particle]] =
          std::max<double>(earliness[kindOf[particle]], -census.idOf(particle));
    }
    census.ranks().maximise(earliness.data(), earliness.size());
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
  const Layout layout = space.layout;
  const int dimension = layout.dimension;
  const Eigen::Matrix3Xd velocities =
      initialVelocities(body, seeded.positions, seeded.centreOfMass());
  const Vector3 spin = body.fields.count("Velocity") != 0 ? Vector3::Zero() : body.angularVelocity;
  for (int i = 0; i < seeded.count(); ++i) {
    const auto set = [&](int row, double value) {
      store.at(row, firstSlot + i) = static_cast<float>(value);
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
  const int first = census.firstIndex(body);
  const int count = cloud.bodies[body].count();
  const auto setRows = [&](int firstRow, const Eigen::MatrixXd& values) {
    for (int row = 0; row < values.rows(); ++row) {
      Eigen::RowVectorXf::Map(&store.at(firstRow + row, first), count) =
          values.row(row).cast<float>();
    }
  };
  const auto valuesOf = [&](const char* name) {
    return earlier.valuesOf(name, census, first, first + count);
  };
  const Eigen::MatrixXd strains = valuesOf("Strain");
  Eigen::MatrixXd states = Eigen::MatrixXd::Zero(law.stateCount, count);
  for (Eigen::Index i = 0; i < count; ++i) {
    law.resume(&strains(0, i), states.data() + i * states.rows());
  }
  for (const StateOutput& output : law.outputs) {
    states.row(output.index) = valuesOf(output.name).array() - output.neutral;
  }
  setRows(layout.lawRow(), states);
  setRows(layout.velocityRow(), valuesOf("Velocity").topRows(layout.dimension) / space.cellSize);
  setRows(layout.rateRow(), Eigen::MatrixXd::Zero(layout.massRow() - layout.rateRow(), count));
}

std::ptrdiff_t Scene::countBroken() const {
  double count = 0;
  for (const Run& run : store.runs()) {
    const int end = mpm::canBreak(*substanceOf(run).law) ? run.first + run.count : 0;
    for (int slot = run.first; slot < end; ++slot) {
      count += store.at(space.layout.lawRow() + Brittle::Damage, slot) >= 1 ? 1 : 0;
    }
  }
  return static_cast<std::ptrdiff_t>(census.ranks().sum(count));
}

std::vector<int> Scene::currentPieces(const Homecoming& home) const {
  std::vector<int> pieces(roster.count());
  std::vector<char> isBroken(roster.count());
  for (int body = 0; body < static_cast<int>(substances.size()); ++body) {
    const bool breaks = mpm::canBreak(*substances[body].law);
    for (int index = census.firstIndex(body); index < census.firstIndex(body + 1); ++index) {
      if (census.owns(index)) {
        const auto [holder, slot] = home.find(index);
        pieces[index] = pieceOf(holder.fieldOfSlot(slot));
        isBroken[index] =
            breaks && holder.at(space.layout.lawRow() + Brittle::Damage, slot) >= 1 ? 1 : 0;
      }
    }
  }
  linkage_.halo.refresh(pieces);
  linkage_.halo.refresh(isBroken);
  return splitPieces(pieces, linkage_, isBroken, census, space.layout.dimension);
}

std::vector<int> Scene::fieldsAfterBreaks(int threads) {
  const std::ptrdiff_t count = canBreak() ? countBroken() : brokenCount_;
  if (count == std::exchange(brokenCount_, count)) {
    return {};
  }
  std::vector<int> fields = fetchFromHome(currentPieces({store, census, threads}), store, census);
  for (int slot = 0; slot < store.slotCount(); ++slot) {
    fields[slot] = fieldOf(fields[slot], store.fieldOfSlot(slot) % 2);
  }
  return fields;
}

void Scene::sort(int threads, const std::vector<int>& fields) {
  if (census.ranks().areSeveral()) {
    std::vector<Burden> burdens;
    for (const Run& run : store.runs()) {
      burdens.push_back({blockOf(run.tile.key).cast<double>(), static_cast<double>(run.count)});
    }
    partition.rebalance(census.ranks(), burdens);
  }
  store.sort(census.ranks(), partition, threads, fields);
}

// Throws for a particle that this model lacks.
double Scene::countIn(const ParticleStore& stored) const {
  double count = 0;
  for (const Run& run : stored.runs()) {
    if (run.kind < 0 || run.kind >= static_cast<int>(kinds.size())) {
      throw Misfit();
    }
    const int body = kinds[run.kind].body;
    for (int slot = run.first; slot < run.first + run.count; ++slot) {
      if (stored.idOf(slot) < census.firstId(body) ||
          stored.idOf(slot) >= census.firstId(body + 1)) {
        throw Misfit();
      }
    }
    count += run.count;
  }
  return count;
}

void Scene::transferState(Archive& archive, int threads) {
  store.transferState(archive, threads);
  if (archive.isReading()) {
    archive.require(census.ranks().sum(countIn(store)) == census.total());
  }
  rigidBodies.transferState(archive);
  archive(brokenCount_);
}

void Scene::adoptState(std::vector<Archive>& parts, int threads) {
  store.clear();
  double count = 0;
  for (Archive& archive : parts) {
    ParticleStore part = store.emptied();
    part.transferState(archive, threads);
    count += countIn(part);
    rigidBodies.transferState(archive);
    archive(brokenCount_);
    Post post;
    for (const Run& run : part.runs()) {
      std::vector<int> slots(run.count);
      std::iota(slots.begin(), slots.end(), run.first);
      part.pack(run, slots, post[0]);
    }
    store.append(std::move(post));
  }
  if (census.ranks().sum(count) != census.total()) {
    throw Misfit();
  }
  rigidBodies.takeFirstRanksState();
  brokenCount_ = census.ranks().fromFirst(brokenCount_);
  partition = {};
  sort(threads, {});
}

}  // namespace pm::mpm
