#include "Core/MPM/Inflow/Inflow.h"

#include "Core/MPM/Particles/Pieces.h"
#include "Core/Math/RigidFit.h"
#include "Core/Model/Error.h"
#include "Core/Seeding/Streams.h"
#include "Core/Stepping/Start.h"

namespace pm::mpm {
namespace {

// A field is twice an id, and must fit an int.
constexpr double mostIds = 1e9;

// A column for each body: its count of copies or layers, and a stream's progress beyond that.
constexpr const char* stateName = "Inflow";
constexpr float endedStream = -1;

void checkCopies(const Model& model, const Seed& seed) {
  refuseRings(model, "Copies", "Use a Stream, or model the body in 3D.");
  if (seed.type().isRigid()) {
    throw Error("MPM Solver has no Copies of a Rigid body",
                seed.body.material.sizeDistribution.empty() ? "" : ", and no SizeDistribution",
                ". Make it a stiff Elastic one, or use DEM Solver.");
  }
  if (seed.body.bondsToTouching) {
    throw Error("Copies are glued to nothing. Turn BondToTouching off, or set Copies to 0.");
  }
}

void refuseGrip(const Model& model, const std::vector<Target>& targets) {
  for (const Target& target : targets) {
    if (const Insertion& insertion = model.bodies[target.body].insertion;
        insertion.addsMaterial()) {
      throw Error("Body ", target.body,
                  insertion.streams
                      ? " is a Stream, which takes no support, force or pressure. Turn Stream off"
                      : " has Copies, which take no support, force or pressure. Set Copies to 0",
                  ", or use a load of type Acceleration.");
    }
  }
}

Inflow::Copies copiesFrom(const Model& model, const SeededPoints& seededPoints, int body,
                          int firstId) {
  const SeededBody& seeded = seededPoints.bodies[body];
  const auto places = Eigen::Matrix3Xd::Map(seeded.positions.front().data(), 3, seeded.count());
  const Vector3 centre = places.lazyProduct(seeded.masses.matrix()) / seeded.masses.sum();
  Points offsets = seeded.positions;
  for (Vector3& offset : offsets) {
    offset -= centre;
  }
  const double room = roomOf(seeded, model.dimension);
  const Body& given = model.bodies[body];
  Prototype prototype{std::move(offsets), [room](int /*particle*/, int /*copy*/) { return room; }};
  prototype.mass = seeded.masses.sum();
  return {{model, body, std::move(prototype)},
          firstId,
          seeded.count(),
          seeded.masses.sum(),
          given.fields.count("Velocity") != 0 ? initialVelocities(given, seeded.positions, centre)
                                              : Eigen::Matrix3Xd(),
          {}};
}

}  // namespace

void checkInflow(const Model& model, const std::vector<Seed>& seeds) {
  for (std::size_t body = 0; body < seeds.size(); ++body) {
    about(text("Body ", body), [&] {
      if (seeds[body].body.insertion.streams) {
        checkStream(seeds[body]);
      } else if (seeds[body].body.insertion.copies > 0) {
        checkCopies(model, seeds[body]);
      }
    });
  }
  for (const Support& support : model.supports) {
    refuseGrip(model, support.targets);
  }
  for (const Load& load : model.loads) {
    if (load.actsOnSurface()) {
      refuseGrip(model, load.targets);
    }
  }
}

double roomOf(const SeededBody& body, int dimension) {
  return std::sqrt(dimension) * body.ownership.largest(body.radii);
}

int Inflow::Stream::piece() const { return pieceLedBy(firstId); }

Inflow::Inflow(const Model& model, const SeededPoints& seededPoints)
    : firstId_(seededPoints.globalIds.total()),
      firstOfStreams_(firstId_),
      bodyCount_(static_cast<int>(model.bodies.size())) {
  for (int body = 0; body < bodyCount_; ++body) {
    const int count = model.bodies[body].insertion.copies;
    const double end = firstOfStreams_ + 1.0 * count * seededPoints.bodies[body].count();
    if (end > mostIds) {
      throw Error("Body ", body, ": Its Copies make over ", mostIds, " particles. Lower Copies.");
    }
    if (count > 0) {
      copies.push_back(copiesFrom(model, seededPoints, body, firstOfStreams_));
      firstOfStreams_ = static_cast<int>(end);
    }
  }
  for (int body = 0; body < bodyCount_; ++body) {
    if (model.bodies[body].insertion.streams) {
      streams.push_back(
          {{model, seededPoints, body}, firstOfStreams_ + static_cast<int>(streams.size()), 0});
    }
  }
  if (model.start) {
    resume(model);
  }
}

const Inflow::Copies& Inflow::copiesWith(int id) const {
  return std::partition_point(copies.begin(), copies.end(),
                              [&](const Copies& some) { return some.firstId <= id; })[-1];
}

const Inflow::Stream* Inflow::streamOf(int body) const {
  const auto found = std::find_if(streams.begin(), streams.end(),
                                  [&](const Stream& one) { return one.inlet.body() == body; });
  return found != streams.end() ? &*found : nullptr;
}

const Inflow::Copies* Inflow::copiesOf(int body) const {
  const auto found = std::find_if(copies.begin(), copies.end(),
                                  [&](const Copies& some) { return some.inserter.body() == body; });
  return found != copies.end() ? &*found : nullptr;
}

bool Inflow::hasEntered(int id) const {
  if (id < firstId_ || (id >= firstOfStreams_ && streams.empty())) {
    return false;
  }
  if (id < firstOfStreams_) {
    const Copies& own = copiesWith(id);
    return (id - own.firstId) / own.size < own.inserter.inserted();
  }
  return originOf(id).batch <= streams[(id - firstOfStreams_) % streams.size()].layers;
}

int Inflow::bodyOf(int id) const {
  return id < firstOfStreams_ ? copiesWith(id).inserter.body()
                              : streams[(id - firstOfStreams_) % streams.size()].inlet.body();
}

Inflow::Origin Inflow::originOf(int id) const {
  if (id < firstOfStreams_) {
    const Copies& own = copiesWith(id);
    const auto [copy, particle] =
        std::pair((id - own.firstId) / own.size, (id - own.firstId) % own.size);
    return {own.inserter.body(), particle, copy,
            own.inserter.positionOf(particle, copy, own.placements[copy])};
  }
  const int count = static_cast<int>(streams.size());
  const Inlet& inlet = streams[(id - firstOfStreams_) % count].inlet;
  const int number = (id - firstOfStreams_) / count;
  const int lane = number % inlet.laneCount();
  return {inlet.body(), inlet.rearOf(lane), number / inlet.laneCount() + 1, inlet.entranceOf(lane)};
}

int Inflow::idOf(const Stream& stream, int layer, int lane) const {
  return stream.firstId +
         ((layer - 1) * stream.inlet.laneCount() + lane) * static_cast<int>(streams.size());
}

int Inflow::endId() const {
  int end = firstOfStreams_;
  for (const Stream& stream : streams) {
    end = std::max(end, idOf(stream, stream.layers + 1, 0) + 1);
  }
  return end;
}

void Inflow::requireIdsFor(const Stream& stream, double layers) const {
  if (stream.firstId + layers * stream.inlet.laneCount() * static_cast<double>(streams.size()) >
      mostIds) {
    throw Error("Body ", stream.inlet.body(), ": Its Stream has used up the ", mostIds,
                " ids that particles can have. Raise CellSize, or set StreamDuration.");
  }
}

StateTable Inflow::stateAt(double time) const {
  StateTable table{stateName, Eigen::MatrixXi::Zero(1, bodyCount_),
                   Eigen::MatrixXf::Zero(1, bodyCount_)};
  for (const Copies& some : copies) {
    table.ids(some.inserter.body()) = some.inserter.inserted();
  }
  for (const Stream& stream : streams) {
    table.ids(stream.inlet.body()) = stream.layers;
    table.values(stream.inlet.body()) =
        stream.hasEnded()
            ? endedStream
            : static_cast<float>(std::max(stream.inlet.progressAt(time) - stream.layers, 0.0));
  }
  return table;
}

bool Inflow::wasIn(const Start& earlier) { return !earlier.tablesOf(stateName, 1, 1).empty(); }

void Inflow::resume(const Model& model) {
  if (copies.empty() && streams.empty()) {
    return;
  }
  const std::vector<const StateTable*> tables = model.start->tablesOf(stateName, 1, 1);
  if (tables.empty() || tables.front()->ids.cols() != bodyCount_ ||
      tables.front()->ids.minCoeff() < 0) {
    throw Error("Particle Start: The field array ", stateName, " is missing or is another run's. ",
                "Give it a frame of MPM Solver with the same bodies, Copies and Stream, and with ",
                "all its arrays.");
  }
  const StateTable& table = *tables.front();
  for (Copies& some : copies) {
    const int body = some.inserter.body();
    some.inserter.skip(std::min(table.ids(body), model.bodies[body].insertion.copies));
    placeAsIn(*model.start, some, model.dimension);
  }
  for (Stream& stream : streams) {
    const int body = stream.inlet.body();
    requireIdsFor(stream, table.ids(body));
    stream.layers = table.ids(body);
    stream.inlet.skip(stream.layers + std::clamp<double>(table.values(body), 0, 1 - 1e-6));
    if (table.values(body) == endedStream && !stream.hasEnded()) {
      throw Error("Particle Start: The Stream of body ", body,
                  " had ended, and cannot go on. Give ",
                  "it the StreamDuration that it had, or start from an earlier frame.");
    }
  }
}

// Each copy goes where those of its particles that are left set out from.
void Inflow::placeAsIn(const Start& earlier, Copies& own, int dimension) {
  const Placement unmoved{Vector3::Zero(), Matrix3::Identity()};
  own.placements.assign(own.inserter.inserted(), unmoved);
  for (int copy = 0; copy < own.inserter.inserted(); ++copy) {
    Eigen::Matrix3Xd offsets(3, own.size);
    Eigen::Matrix3Xd places(3, own.size);
    int count = 0;
    for (int particle = 0; particle < own.size; ++particle) {
      if (const int id = own.firstId + copy * own.size + particle; earlier.has(id)) {
        offsets.col(count) = own.inserter.positionOf(particle, copy, unmoved);
        places.col(count++) = earlier.restPositions(id, 1);
      }
    }
    if (count > 0) {
      const Eigen::Isometry3d fit =
          rigidFit(offsets.leftCols(count), places.leftCols(count), dimension);
      own.placements[copy] = {fit.translation(), fit.linear()};
    }
  }
}

void Inflow::transferState(const Archive& archive) {
  for (Copies& some : copies) {
    some.inserter.transferState(archive);
    some.placements.resize(some.inserter.inserted());
    archive.shared(text("Placements", some.inserter.body())).fixed("", some.placements);
  }
  for (Stream& stream : streams) {
    archive.shared(text("Stream", stream.inlet.body()))("Layers", stream.layers);
    requireWithin(stream.layers,
                  mostIds / stream.inlet.laneCount() / static_cast<double>(streams.size()));
  }
}

}  // namespace pm::mpm
