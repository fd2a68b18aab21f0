// The particles of a Scene that have entered since it was seeded. They have no home: the rank that
// steps one also shows it.
#include "Core/MPM/Scene.h"

namespace pm::mpm {

void Scene::notePrototypes(const Model& model, const std::vector<int>& kindOf,
                           const std::vector<int>& pieces, const Parts& parts) {
  heritages_.resize(model.bodies.size());
  for (int body = 0; body < globalIds.bodyCount(); ++body) {
    const int end =
        model.bodies[body].insertion.addsMaterial() ? globalIds.firstIndex(body + 1) : 0;
    for (int index = globalIds.firstIndex(body); index < end; ++index) {
      heritages_[body].push_back({kindOf[index], pieces[index], parts.labelAt(index)});
    }
  }
}

ParticleFacts Scene::factsOf(const Inflow::Origin& origin) const {
  ParticleFacts facts = particles.factsOf(globalIds.firstIndex(origin.body) + origin.particle);
  facts.restPosition = origin.restPosition;
  return facts;
}

int Scene::pieceOfStreamed(const Inflow::Stream& stream, int id) const {
  const int body = stream.inlet.body();
  int freedBy = 0;
  if (id < globalIds.total()) {
    freedBy = stream.inlet.layersAhead(id - globalIds.firstId(body));
  } else {
    const Inflow::Origin origin = inflow.originOf(id);
    freedBy = origin.batch + stream.inlet.layersAhead(origin.particle);
  }
  return stream.hasEnded() || stream.layers >= freedBy ? substances[body].group : stream.piece();
}

void Scene::setVaryingConstants(int slot, const Inflow::Origin& origin) {
  const Eigen::MatrixXf& values = varying_[origin.body];
  const int firstRow = space.layout.lawRow() + substances[origin.body].law->stateCount;
  for (int row = 0; row < values.rows(); ++row) {
    store.at(firstRow + row, slot) = values(row, origin.particle);
  }
}

void Scene::add(const std::vector<Newcomer>& newcomers) {
  std::vector<ParticleStore::Entry> entries;
  entries.reserve(newcomers.size());
  for (const Newcomer& newcomer : newcomers) {
    const Inflow::Origin origin = inflow.originOf(newcomer.id);
    auto [kind, piece, label] = heritages_[origin.body][origin.particle];
    if (const Inflow::Stream* stream = inflow.streamOf(origin.body)) {
      piece = pieceOfStreamed(*stream, newcomer.id);
    } else if (piece != commonPiece && !substances[origin.body].law->flows()) {
      // Each copy of a solid has its own.
      piece += newcomer.id - origin.particle - globalIds.firstId(origin.body);
    }
    entries.push_back({newcomer.id, space.toCells(origin.restPosition),
                       newcomer.displacement / space.cellSize, piece, label, kind});
  }
  int slot = store.slotCount();
  store.add(entries);
  for (const Newcomer& newcomer : newcomers) {
    const Inflow::Origin origin = inflow.originOf(newcomer.id);
    setMotion(slot, newcomer.velocity, newcomer.spin, factsOf(origin).mass);
    setVaryingConstants(slot++, origin);
  }
}

// Sets the pieces of all slots that have entered. Every rank splits each copy that has a crack.
void Scene::splitBrokenCopies(std::vector<int>& piecesOfSlots) const {
  for (int slot = 0; slot < store.slotCount(); ++slot) {
    if (store.idOf(slot) >= globalIds.total()) {
      piecesOfSlots[slot] = pieceOf(store.fieldOfSlot(slot));
    }
  }
  struct Member {
    int id;
    int piece;
    int rank;
    int slot;
    bool isBroken;
  };
  const Ranks& ranks = globalIds.ranks();
  for (const Inflow::Copies& copies : inflow.copies) {
    const int body = copies.inserter.body();
    const MaterialLaw& law = *substances[body].law;
    if (!mpm::canBreak(law) || substances[body].group == commonPiece) {
      continue;
    }
    std::vector<Member> members;
    for (const Run& run : store.runs()) {
      const int end = kinds[run.kind].body == body ? run.first + run.count : 0;
      for (int slot = run.first; slot < end; ++slot) {
        if (store.idOf(slot) >= copies.firstId) {
          members.push_back({store.idOf(slot), piecesOfSlots[slot], ranks.rank(), slot,
                             store.at(space.layout.lawRow() + law.damageIndex, slot) >= 1});
        }
      }
    }
    std::vector<std::vector<Member>> byCopy(copies.inserter.inserted());
    for (const Member& member : ranks.gather(std::move(members))) {
      byCopy[(member.id - copies.firstId) / copies.size].push_back(member);
    }

    // The copy is seen alone, with ids from 0.
    GlobalIds alone;
    alone.add({}, copies.size);
    Linkage linkage;
    const int firstIndex = globalIds.firstIndex(body);
    linkage_.forLinks([&](int a, int b) {
      if (a >= firstIndex && a < firstIndex + copies.size) {
        linkage.links.push_back({a - firstIndex, b - firstIndex, 1});
      }
    });
    for (const std::vector<Member>& copy : byCopy) {
      if (std::none_of(copy.begin(), copy.end(), [](const Member& one) { return one.isBroken; })) {
        continue;
      }
      const int firstId = copy.front().id - (copy.front().id - copies.firstId) % copies.size;
      std::vector<int> pieces(copies.size, commonPiece);
      std::vector<char> isBroken(copies.size);
      for (const Member& member : copy) {
        pieces[member.id - firstId] = member.piece - firstId;
        isBroken[member.id - firstId] = member.isBroken ? 1 : 0;
      }
      pieces = splitPieces(pieces, linkage, isBroken, alone, space.layout.dimension);
      for (const Member& member : copy) {
        if (member.rank == ranks.rank()) {
          piecesOfSlots[member.slot] = firstId + pieces[member.id - firstId];
        }
      }
    }
  }
}

}  // namespace pm::mpm
