#if defined(PM_PAIR_LANES_H) == defined(HWY_TARGET_TOGGLE)
#ifdef PM_PAIR_LANES_H
#undef PM_PAIR_LANES_H
#else
#define PM_PAIR_LANES_H
#endif

#include "Core/DEM/Contact/SphereLanes.h"

HWY_BEFORE_NAMESPACE();
// The forces between spheres, with a pair in each lane.
namespace pm::HWY_NAMESPACE {

// From the first side of a pair to the second, a vector turns round. A number stays, and so does
// the torque of a force.
constexpr Double4 mirror4 = {-1, -1, -1, 1};
constexpr Float8 mirror8 = {-1, -1, -1, 1, 1, 1, 1, 1};

struct PairWay {
  Vec<Floats, 3> way;  ///< From the second centre to the first.
  Floats radii;        ///< Both together.
  Floats excess;       ///< Of their square over that of the way.
};

/// sphereOf(lane, side) gives a PackedSphere.
template <class SphereOf>
PairWay measurePairs(const SphereOf& sphereOf) {
  Vec<Doubles, 4> halves[2];
  Doubles excesses[2];
  for (int half = 0; half < 2; ++half) {
    const int first = half * Doubles::count % Floats::count;
    Vec<Doubles, 4>& way = halves[half] = doublesOf([&](int lane) {
      return loadRecord<Double4>(sphereOf(first + lane, 0).place) +
             mirror4 * loadRecord<Double4>(sphereOf(first + lane, 1).place);
    });
    excesses[half] = way[3] * way[3] - sumOver<3>([&](int a) { return way[a] * way[a]; });
  }
  return {makeVec<Floats, 3>([&](int a) { return narrowed(halves[0][a], halves[1][a]); }),
          narrowed(halves[0][3], halves[1][3]), narrowed(excesses[0], excesses[1])};
}

HWY_FLATTEN inline int findClosePairs(const dem::GapTask& shared, int* close) {
  const dem::GapTask task = shared;
  int count = 0;
  for (int group = 0; group < task.groupCount; ++group) {
    if (task.travel < task.dues[group]) {
      continue;
    }
    Floats least = HUGE_VAL;
    for (int first = group * dem::pairsInGroup; first < (group + 1) * dem::pairsInGroup;
         first += Floats::count) {
      const int* ends = task.ends + 2L * first;
      const PairWay pair = measurePairs([&](int lane, int side) -> auto& {
        return task.packed[ends[2 * lane + side]];
      });
      const Floats gap = -pair.excess / (pair.radii + sqrt(dot(pair.way, pair.way)));
      const Floats room = gap - dem::closeGap * pair.radii;
      if (Floats::any(room < 0.0)) {
        float rooms[Floats::count];
        room.store(rooms);
        for (int lane = 0; lane < Floats::count; ++lane) {
          close[count] = first + lane;
          count += rooms[lane] < 0 ? 1 : 0;
        }
      }
      least = min(least, select(room < 0.0, least, room));
    }
    task.dues[group] = task.travel - 0.99 * (-least).largest();
  }
  return count;
}

/// A batch of pairs goes through short loops, one for each stage. In a single loop the processor
/// would wait on each pair's chain of square roots, and on its own stores.
template <dem::law::Parts Parts, bool Shows>
class PairBatch {
 public:
  static constexpr int size = 128;

  explicit PairBatch(const dem::PairTask& task) : task_(task) {}

  void run(int first) {
    first_ = first;
    const int count = HWY_MIN(size, task_.count - first);
    const dem::PackedSphere* next = task_.packed + task_.firstSlot + task_.slotCount;
    findOffsets(count);
    for (int i = 0; i < count; i += lanes) {
      for (std::ptrdiff_t row = 0; row < dem::memoryRows(rolls); ++row) {
        __builtin_prefetch(memoryOf(i + size) + row * dem::pairsInGroup);
      }
      __builtin_prefetch(task_.ends + 2L * (first + 2 * size + i));
      __builtin_prefetch(task_.ends + 2L * (first + 2 * size + i) + lanes);
      meet(i);
    }
    for (int i = 0; i < count; i += lanes) {
      // The next chunk's spheres, which it will read in no order.
      for (int k = 0; k < lanes / 2; ++k) {
        __builtin_prefetch(next + HWY_MIN((first + i) / 2 + k, task_.slotCount), 0, 2);
      }
      respond(i);
    }
    for (int i = 0; i < count && !Shows; i += lanes) {
      scatter(i);
    }
  }

 private:
  static constexpr int lanes = Floats::count;
  static constexpr bool rolls = Parts != dem::law::Parts::Sliding;

  // In doubles, by which an address can be scaled at no cost.
  void findOffsets(int count) {
    const int* ends = task_.ends + 2L * first_;
    const auto own = static_cast<unsigned>(task_.slotCount);
    for (int i = 0; i < 2 * count; ++i) {
      const auto index = static_cast<unsigned>(ends[i] - task_.firstSlot);
      sphereOffsets_[i] = 8 * static_cast<unsigned>(ends[i] - dem::paddingSlots[0]);
      sumOffsets_[i] = 8 * (index < own ? index : own + index % dem::spareLoads);
    }
  }
  const dem::PackedSphere& sphereOf(std::ptrdiff_t i, int side) const {
    const double* first = task_.packed[dem::paddingSlots[0]].place;
    return *reinterpret_cast<const dem::PackedSphere*>(first + sphereOffsets_[2 * i + side]);
  }

  float* inGroups(float* rows, int rowCount, int i) const {
    const unsigned pair = first_ + i;
    return rows + std::size_t{pair / dem::pairsInGroup} * rowCount * dem::pairsInGroup +
           pair % dem::pairsInGroup;
  }
  float* memoryOf(int i) const { return inGroups(task_.memory, dem::memoryRows(rolls), i); }

  // Calls visit(number, its place in the rows).
  template <class Visit>
  void forMemory(int i, dem::law::Memory<Floats>& memory, const Visit& visit) const {
    float* rows = memoryOf(i);
    visit(memory.forgiven, rows);
    visit(memory.closing, rows + dem::pairsInGroup);
    for (std::ptrdiff_t a = 0; a < 3; ++a) {
      visit(memory.shear.at[a], rows + (2 + a) * dem::pairsInGroup);
      if constexpr (rolls) {
        visit(memory.rolling.at[a], rows + (5 + a) * dem::pairsInGroup);
      }
    }
  }

  void meet(int i) {
    PairWay pair =
        measurePairs([&](int lane, int side) -> auto& { return sphereOf(i + lane, side); });
    const auto motionOf = [&](int lane, int side) {
      return loadRecord<Float8>(sphereOf(i + lane, side).motion);
    };
    Vec<Floats, 8> motion =
        floatsOf([&](int lane) { return motionOf(lane, 0) + mirror8 * motionOf(lane, 1); });
    pair.way[0] += 1e-15;  // Two centres may coincide.
    const Floats distance = sqrt(dot(pair.way, pair.way));
    const Floats inverse = 1.0 / distance;
    const Floats closeness = distance / pair.radii;
    dem::law::Encounter<Floats>& encounter = encounters_[i / lanes];
    encounter.overlap = pair.excess / (pair.radii + distance);
    encounter.normal = makeVec<Floats, 3>([&](int a) { return pair.way[a] * inverse; });
    Vec<Floats, 3> rolled =
        cross(makeVec<Floats, 3>([&](int a) { return motion[4 + a]; }), encounter.normal);
    encounter.velocity =
        makeVec<Floats, 3>([&](int a) { return motion[a] - closeness * rolled[a]; });
    encounter.mass = 1.0 / motion[3];
    if constexpr (rolls) {
      // Each side's rim and radius tell its spin.
      Vec<Floats, 8> rims = floatsOf([&](int lane) {
        return joined(loadRecord<Float4>(sphereOf(i + lane, 0).motion + 4),
                      loadRecord<Float4>(sphereOf(i + lane, 1).motion + 4));
      });
      const Floats first = dem::law::ratioOrZero(Floats(1.0), rims[3]);
      const Floats second = dem::law::ratioOrZero(Floats(1.0), rims[7]);
      encounter.spin =
          makeVec<Floats, 3>([&](int a) { return first * rims[a] - second * rims[4 + a]; });
    }
    closeness_[i / lanes] = closeness;
  }

  void respond(int i) {
    namespace law = dem::law;
    const law::Encounter<Floats>& encounter = encounters_[i / lanes];
    law::Joint<Floats> joint;
#pragma GCC unroll 16
    for (int k = 0; k < law::constantCount; ++k) {
      joint[k] = Floats::load(task_.constants[k] + (task_.varies[k] ? first_ + i : 0));
    }
    law::Memory<Floats> memory;
    forMemory(i, memory, [](Floats& number, const float* row) { number = Floats::load(row); });
    law::Reaction<Floats> result =
        law::respond(joint, false, Parts, encounter, Floats(task_.step), memory);
    const Floats::Mask touches = max(encounter.overlap, result.stiffness) > 0.0;
    if (Floats::any(joint[law::FilmDashpot] > 0.0)) {
      law::addFilmDrag(select(touches, joint[law::FilmDashpot], Floats(0.0)),
                       joint[law::FilmFriction], false, encounter, result);
    }
    const Floats closeness = closeness_[i / lanes];
    if constexpr (Shows) {
      float* rows = inGroups(task_.shown, dem::shownRows, i);
      const auto show = [&](std::ptrdiff_t row, Floats value) {
        value.store(rows + row * dem::pairsInGroup);
      };
      for (int a = 0; a < 3; ++a) {
        show(dem::ShownNormal + a, encounter.normal[a]);
        show(dem::ShownForce + a, result.force[a]);
      }
      show(dem::ShownCloseness, select(touches, closeness, Floats(0.0)));
      show(dem::ShownOverlap, (encounter.overlap - memory.forgiven) / joint[law::SmallerRadius]);
      show(dem::ShownEnergy, result.energy);
      show(dem::ShownShearEnergy, result.shearEnergy);
      show(dem::ShownSpring, result.spring);
      return;
    }
    memory.forgiven = select(touches, memory.forgiven, Floats(-1.0));
    forMemory(i, memory, [](const Floats& number, float* row) { number.store(row); });
    Vec<Floats, 3> twist = cross(result.force, encounter.normal);
    const auto lossy = [&](int a) { return result.force[a] - result.spring * encounter.normal[a]; };
    storeRecords<4>({result.force[0], result.force[1], result.force[2],
                     select(result.stiffness > 0.0, Floats(1.0), Floats(0.0))},
                    forces_[i]);
    storeRecords<8>({lossy(0), lossy(1), lossy(2), result.stiffness, closeness * twist[0],
                     closeness * twist[1], closeness * twist[2], result.damping},
                    rests_[i]);
    if constexpr (rolls) {
      storeRecords<4>({result.torque[0], result.torque[1], result.torque[2], 0.0}, torques_[i]);
    }
  }

  template <class Record>
  static void addTo(void* sum, Record part) {
    storeRecord(loadRecord<Record>(sum) + part, sum);
  }

  void scatter(std::ptrdiff_t first) {
    double* const sums = task_.sums->force;
#pragma GCC unroll 16
    for (int lane = 0; lane < lanes; ++lane) {
      const std::ptrdiff_t i = first + placeOfRecord(lane);
      const std::size_t a = sumOffsets_[2 * (first + lane)];
      const std::size_t b = sumOffsets_[2 * (first + lane) + 1];
      const Double4 force = widened(loadRecord<Float4>(forces_[i]));
      const auto rest = loadRecord<Float8>(rests_[i]);
      addTo(sums + a, force);
      addTo(sums + a + 4, rest);
      addTo(sums + b, mirror4 * force);
      addTo(sums + b + 4, mirror8 * rest);
      if constexpr (rolls) {
        const auto torque = loadRecord<Float4>(torques_[i]);
        addTo(task_.torques + a / 8, torque);
        addTo(task_.torques + b / 8, -torque);
      }
    }
  }

  dem::law::Encounter<Floats> encounters_[size / lanes];
  Floats closeness_[size / lanes];
  alignas(64) float forces_[size][4];
  alignas(64) float rests_[size][8];
  alignas(64) float torques_[size][4];
  alignas(64) unsigned sphereOffsets_[2 * size];
  alignas(64) unsigned sumOffsets_[2 * size];
  const dem::PairTask task_;
  int first_ = 0;
};

template <dem::law::Parts Parts, bool Shows>
HWY_FLATTEN void runPairs(const dem::PairTask& task) {
  PairBatch<Parts, Shows> batch(task);
  for (int first = 0; first < task.count; first += batch.size) {
    batch.run(first);
  }
}

// From the kernels' units to the user's.
template <bool Rolls>
HWY_NOINLINE HWY_FLATTEN int unpackLoads(const dem::PairTask& shared) {
  const dem::PairTask task = shared;
  const double forceUnit = task.units.force();
  const double torqueUnit = forceUnit * task.units.length;
  const auto force = static_cast<float>(forceUnit);
  const auto rate = static_cast<float>(1 / task.units.time);
  const Float8 units = {force, force, force, rate * rate, 1, 1, 1, rate};
  float highestRate = 0;
  int critical = 0;
  for (int i = 0; i < task.slotCount; ++i) {
    dem::PackedLoad& sums = task.sums[i];
    dem::PlainLoad& load = task.loads[i];
    fetchAhead(load);
    const auto own = loadRecord<Float8>(task.packed[task.firstSlot + i].motion);
    const Float8 rest = loadRecord<Float8>(sums.rest) *
                        __builtin_shufflevector(own, Float8{} + 1, 8, 8, 8, 3, 7, 7, 7, 3) * units;
    Float4 torque = upperOf(rest);
    const float damping = torque[3];
    if constexpr (Rolls) {
      torque += (own[7] > 0 ? 1.0F : 0.0F) * loadRecord<Float4>(task.torques + i);
      storeRecord(Float4{}, task.torques + i);
    }
    // Each of these overwrites the end of the one before.
    auto* bytes = reinterpret_cast<char*>(&load);
    storeRecord(forceUnit * loadRecord<Double4>(sums.force), bytes);
    storeRecord(torqueUnit * widened(torque), bytes + offsetof(dem::PlainLoad, torque));
    storeRecord(lowerOf(rest), bytes + offsetof(dem::PlainLoad, lossy));
    load.damping = damping;
    load.contacts = static_cast<int>(sums.force[3]);
    storeRecord(Double4{}, sums.force);
    storeRecord(Float8{}, sums.rest);
    if (const float found = std::sqrt(rest[3]) / 2 + damping; HWY_UNLIKELY(found > highestRate)) {
      highestRate = found;
      critical = i;
    }
  }
  std::memset(task.sums + task.slotCount, 0, dem::spareLoads * sizeof(dem::PackedLoad));
  if constexpr (Rolls) {
    std::memset(task.torques + task.slotCount, 0, dem::spareLoads * sizeof(dem::PackedTorque));
  }
  return critical;
}

template <dem::law::Parts Parts>
int findPairLoads(const dem::PairTask& task) {
  runPairs<Parts, false>(task);
  return unpackLoads<Parts != dem::law::Parts::Sliding>(task);
}

inline void showPairs(const dem::PairTask& task) {
  using dem::law::Parts;
  (task.parts == Parts::Sliding ? runPairs<Parts::Sliding, true>
                                : runPairs<Parts::All, true>)(task);
}

}  // namespace pm::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
