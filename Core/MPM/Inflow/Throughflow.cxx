#include "Core/MPM/Inflow/Throughflow.h"

#include <iomanip>

#include "Core/Model/Error.h"
#include "Core/Seeding/FacetCuts.h"
#include "Core/Seeding/Resolution.h"
#include "Core/Stepping/Start.h"

namespace pm::mpm {
namespace {

// Whether material of its own kind lies over an inlet.
bool isCovered(const Scene& scene, const Model& model, int body) {
  const Space& space = scene.space;
  const Vector3 up = -model.gravity.normalized();
  const Box around = widened(boundsOf(model.bodies[body].shape), space.cellSize);
  Eigen::Vector2d tops = Eigen::Vector2d::Constant(-HUGE_VAL);
  for (const Run& run : scene.store.runs()) {
    const int own = scene.kinds[run.kind].body;
    const bool counts =
        own == body || (!model.bodies[own].insertion.addsMaterial() &&
                        scene.substances[own].group == scene.substances[body].group);
    for (int slot = run.first; counts && slot < run.first + run.count; ++slot) {
      const Vector3 place = space.origin + space.cellSize * (space.cornerOf(run.tile.key) +
                                                             scene.store.positionInTile(slot));
      double& top = tops[own == body ? 0 : 1];
      top = around.contains(place) ? std::max(top, up.dot(place)) : top;
    }
  }
  scene.globalIds.ranks().maximise(tops.data(), tops.size());
  return tops[1] > tops[0] + space.cellSize / 4;
}

// The mean strain of a body's volume.
double dilationOf(int body, const Frame& frame, const Ranks& ranks) {
  const Eigen::MatrixXd& strains = findArray(frame.particleArrays, "Strain");
  Eigen::Vector2d sums = Eigen::Vector2d::Zero();
  for (Eigen::Index i = 0; i < strains.cols(); ++i) {
    if (frame.bodies[i] == body) {
      sums += Eigen::Vector2d(strains.col(i).head<3>().sum(), 1);
    }
  }
  ranks.add(sums.data(), sums.size());
  return sums[0] / std::max(sums[1], 1.0);
}

}  // namespace

Throughflow::Throughflow(Integrator& integrator, const Settings& settings, Scene& scene)
    : integrator_(integrator),
      scene_(scene),
      ranks_(scene.globalIds.ranks()),
      isShut_(settings.settling != Settling::No),
      memory_(settings.memory),
      outlets_(integrator.walls(), scene.space) {
  const Model& model = integrator.model();
  for (std::size_t wall = 0; wall < model.walls.size() && !scene.inflow.copies.empty(); ++wall) {
    walls_.emplace_back(integrator.walls()[wall], model.dimension);
  }
  for (const Inflow::Stream& stream : scene.inflow.streams) {
    entrySpeed_ = std::max(entrySpeed_, stream.inlet.velocity().norm());
  }
  for (const Inflow::Copies& copies : scene.inflow.copies) {
    const Body& body = model.bodies[copies.inserter.body()];
    entrySpeed_ = std::max(entrySpeed_,
                           copies.velocities.size() > 0
                               ? copies.velocities.colwise().norm().maxCoeff()
                               : body.velocity.norm() + body.angularVelocity.norm() *
                                                            boundsOf(body.shape).diagonal().norm());
  }
  entrySpeed_ = isShut_ ? 0 : entrySpeed_ / scene.space.cellSize;
}

void Throughflow::begin(int threads) {
  const Model& model = integrator_.model();
  const ParticleStore& store = scene_.store;
  const auto hasLeft = [&](int id) { return model.start && !model.start->has(id); };
  std::vector<int> fields = store.fields();
  for (const Run& run : store.runs()) {
    const int body = scene_.kinds[run.kind].body;
    const bool isGone =
        model.bodies[body].insertion.copies > 0 ||
        (scene_.substanceOf(run).law->isRigid() && hasLeft(scene_.globalIds.firstId(body)));
    for (int slot = run.first; slot < run.first + run.count; ++slot) {
      fields[slot] = isGone || hasLeft(store.idOf(slot)) ? ParticleStore::noField : fields[slot];
    }
  }
  for (int body = 0; body < scene_.globalIds.bodyCount(); ++body) {
    if (hasLeft(scene_.globalIds.firstId(body))) {
      scene_.rigidBodies.remove(body);
    }
  }
  // Ground settles as a whole with an inlet that it covers. Contact would not come to rest.
  for (const Inflow::Stream& stream : scene_.inflow.streams) {
    if (const int body = stream.inlet.body(); isShut_ && isCovered(scene_, model, body)) {
      std::replace_if(
          fields.begin(), fields.end(), [&](int field) { return pieceOf(field) == stream.piece(); },
          fieldOf(scene_.substances[body].group, 0));
    }
  }
  setFree(fields);
  if (model.start) {
    scene_.resumeEntered(model, threads);
  }
  scene_.sort(threads, fields);
  if (!isShut_) {
    update(0, true, threads);
  }
}

// Copies that come seldom enter on time. Others, and those that wait for room, share a sort.
bool Throughflow::isTimeForCopies(const Stride& stride) const {
  constexpr int stepsBetweenInsertions = 16;
  const std::vector<Inflow::Copies>& all = scene_.inflow.copies;
  return std::any_of(all.begin(), all.end(), [&](const Inflow::Copies& copies) {
    const Inserter& inserter = copies.inserter;
    const bool isSeldom = inserter.meanRate() * stride.size * stepsBetweenInsertions < 1;
    const bool isTurn = stride.endsFrame || stride.number % stepsBetweenInsertions == 0;
    return inserter.waiting(stride.arrival) > (isTurn     ? 0
                                               : isSeldom ? inserter.waiting(stride.start)
                                                          : INT_MAX);
  });
}

bool Throughflow::plan(const Stride& stride, double speed) {
  bool isDue = stride.endsFrame || isTimeForCopies(stride);
  std::vector<Constraints::DrivenPiece> driven;
  for (const Inflow::Stream& stream : scene_.inflow.streams) {
    const Vector3 velocity = stream.inlet.velocityOver(stride.start, stride.size);
    driven.push_back({stream.piece(), (isShut_ ? 0 : 1 / scene_.space.cellSize) * velocity});
    isDue = isDue || stream.inlet.layersAt(stride.arrival) > stream.layers;
  }
  scene_.constraints.drive(std::move(driven));
  travel_ = (stride.startsFrame ? 0 : travel_) + (speed + outlets_.topSpeed()) * stride.size;
  return !isShut_ && (isDue || (!outlets_.isEmpty() && travel_ > Outlets::range));
}

void Throughflow::apply(const Stride& stride, int threads) {
  update(stride.arrival, isTimeForCopies(stride), threads);
}

void Throughflow::update(double time, bool insertsCopies, int threads) {
  std::vector<Newcomer> newcomers;
  for (std::size_t i = 0; i < scene_.inflow.copies.size() && insertsCopies; ++i) {
    insertCopies(scene_.inflow.copies[i], time, newcomers);
  }
  advanceStreams(time, newcomers);
  std::vector<int> fields = scene_.store.fields();
  const bool frees = setFree(fields);
  const bool drains = drain(fields, threads);
  if (!ranks_.any(frees || drains || !newcomers.empty())) {
    return;
  }
  scene_.add(newcomers);
  scene_.sort(threads, fields);
  if (const double most = mostParticles(memory_ / peakBytesPerParticle, ranks_.count());
      !scene_.inflow.streams.empty() && particleCount() > most) {
    throw Error(std::setprecision(3), "At time ", time, " the Stream has brought more than the ",
                most,
                " particles that there is memory for. Raise CellSize, set StreamDuration, or add ",
                "a Particle Wall that is an Outlet.");
  }
}

// A rigid body goes as a whole.
bool Throughflow::drain(std::vector<int>& fields, int threads) {
  travel_ = 0;
  if (outlets_.isEmpty()) {
    return false;
  }
  const ParticleStore& store = scene_.store;
  const std::vector<Run>& runs = store.runs();
  std::vector<std::vector<int>> slots = outlets_.touchingSlots(store, threads);
  std::vector<double> isTouched(scene_.substances.size());
  for (std::size_t run = 0; run < runs.size(); ++run) {
    if (!slots[run].empty() && scene_.substanceOf(runs[run]).law->isRigid()) {
      isTouched[scene_.kinds[runs[run].kind].body] = 1;
    }
  }
  ranks_.maximise(isTouched.data(), isTouched.size());
  for (int body = 0; body < static_cast<int>(isTouched.size()); ++body) {
    if (isTouched[body] > 0) {
      scene_.rigidBodies.remove(body);
    }
  }
  const double before = removed_;
  for (std::size_t run = 0; run < runs.size(); ++run) {
    if (isTouched[scene_.kinds[runs[run].kind].body] > 0) {
      slots[run].resize(runs[run].count);
      std::iota(slots[run].begin(), slots[run].end(), runs[run].first);
    }
    for (const int slot : slots[run]) {
      fields[slot] = ParticleStore::noField;
      ++removed_;
      removedMass_ += scene_.space.massUnit * store.at(scene_.space.layout.massRow(), slot);
    }
  }
  return removed_ > before;
}

// The ranks take turns to make the layers, and the copies.
void Throughflow::advanceStreams(double time, std::vector<Newcomer>& newcomers) {
  for (Inflow::Stream& stream : scene_.inflow.streams) {
    const Inlet& inlet = stream.inlet;
    scene_.inflow.requireIdsFor(stream, inlet.layersAt(time));
    while (stream.layers < inlet.layersAt(time)) {
      const int layer = ++stream.layers;
      for (int lane = 0; lane < inlet.laneCount() && layer % ranks_.count() == ranks_.rank();
           ++lane) {
        newcomers.push_back({scene_.inflow.idOf(stream, layer, lane), inlet.wayOf(layer, time),
                             inlet.velocity(), Vector3::Zero()});
      }
    }
  }
}

bool Throughflow::setFree(std::vector<int>& fields) const {
  bool changes = false;
  for (const Run& run : scene_.store.runs()) {
    const Inflow::Stream* stream = scene_.inflow.streamOf(scene_.kinds[run.kind].body);
    const bool isInInlet = stream != nullptr && pieceOf(run.tile.field) == stream->piece();
    for (int slot = run.first; isInInlet && slot < run.first + run.count; ++slot) {
      const int piece = scene_.pieceOfStreamed(*stream, scene_.store.idOf(slot));
      if (piece != stream->piece() && fields[slot] != ParticleStore::noField) {
        fields[slot] = fieldOf(piece, 0);
        changes = true;
      }
    }
  }
  return changes;
}

std::vector<Ball> Throughflow::ballsNear(const Inserter& inserter) const {
  const Space& space = scene_.space;
  std::vector<Ball> near;
  for (const Run& run : scene_.store.runs()) {
    const double room = scene_.substanceOf(run).room;
    const Vector3 corner = space.origin + space.cellSize * space.cornerOf(run.tile.key);
    const Box tile(corner.array() - room,
                   corner.array() + space.cellSize * space.layout.tileEdge() + room);
    const int end = tile.intersects(inserter.reach()) ? run.first + run.count : 0;
    for (int slot = run.first; slot < end; ++slot) {
      const Ball ball{corner + space.cellSize * scene_.store.positionInTile(slot), room};
      if (inserter.couldTouch(ball)) {
        near.push_back(ball);
      }
    }
  }
  return near;
}

void Throughflow::insertCopies(Inflow::Copies& copies, double time,
                               std::vector<Newcomer>& newcomers) {
  Inserter& inserter = copies.inserter;
  if (inserter.waiting(time) == 0) {
    return;
  }
  inserter.beginAt(time);
  std::vector<Ball> near = ballsNear(inserter);
  for (const Newcomer& newcomer : newcomers) {
    const Inflow::Origin origin = scene_.inflow.originOf(newcomer.id);
    if (const Ball ball{origin.restPosition, scene_.substances[origin.body].room};
        inserter.couldTouch(ball)) {
      near.push_back(ball);
    }
  }
  Occupancy room = inserter.emptyRoom();
  for (const Ball& ball : ranks_.gather(std::move(near))) {
    room.add(ball);
  }
  const Body& body = integrator_.model().bodies[inserter.body()];
  while (inserter.waiting(time) > 0) {
    const int copy = inserter.inserted();
    const std::optional<Placement> placement =
        inserter.place(room, [&](const Ball& ball) { return anyCuts(walls_, ball); });
    if (!placement) {
      if (inserter.waiting(time) > 0) {
        integrator_.warn(inserter.warningOfWait());
      }
      return;
    }
    copies.placements.push_back(*placement);
    for (int i = 0; i < copies.size && copy % ranks_.count() == ranks_.rank(); ++i) {
      Newcomer newcomer{copies.firstId + copy * copies.size + i, Vector3::Zero(), body.velocity,
                        body.angularVelocity};
      if (copies.velocities.size() > 0) {
        newcomer.velocity = copies.velocities.col(i);
        newcomer.spin.setZero();
      }
      newcomer.velocity +=
          newcomer.spin.cross(inserter.positionOf(i, copy, *placement) - placement->centre);
      newcomers.push_back(newcomer);
    }
  }
}

double Throughflow::particleCount() const { return ranks_.sum(scene_.store.particleCount()); }

void Throughflow::describe(double time, Frame& frame) const {
  double inserted = 0;
  double waiting = 0;
  double mass = 0;
  for (const Inflow::Copies& copies : scene_.inflow.copies) {
    inserted += copies.inserter.inserted();
    waiting += copies.inserter.waiting(time);
    mass += copies.inserter.inserted() * copies.mass;
  }
  for (const Inflow::Stream& stream : scene_.inflow.streams) {
    inserted += 1.0 * stream.layers * stream.inlet.laneCount();
    mass += stream.layers * stream.inlet.layerMass();
    if (dilationOf(stream.inlet.body(), frame, ranks_) < -0.1) {
      integrator_.warn(text("Body ", stream.inlet.body(),
                            ": Its Stream has no room, and is compressed by over a ",
                            "tenth. Set StreamDuration, open the walls, or add an Outlet."));
    }
  }
  frame.history.insert(frame.history.end(), {{"Particles", single(particleCount())},
                                             {"Inserted", single(inserted)},
                                             {"InsertedMass", single(mass)},
                                             {"Waiting", single(waiting)},
                                             {"Removed", single(ranks_.sum(removed_))},
                                             {"RemovedMass", single(ranks_.sum(removedMass_))}});
  frame.stateTables.push_back(scene_.inflow.stateAt(time));
}

void Throughflow::transferState(const Archive& archive) {
  const Table totals = archive.totals("Throughflow");
  totals("Removed", removed_);
  totals("RemovedMass", removedMass_);
}

}  // namespace pm::mpm
