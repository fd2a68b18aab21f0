#include "Core/DEM/Contact/Kernels.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "Core/Backends/Cpu/ContactKernels.cxx"
#include <hwy/foreach_target.h>

#include "Core/Simd/Quads.h"

HWY_BEFORE_NAMESPACE();
// A batch of pairs goes through short loops, one for each stage. In a single loop the processor
// would wait on each pair's chain of square roots, and on its own stores.
namespace pm::HWY_NAMESPACE {
namespace {

namespace law = dem::law;
using dem::pairsInGroup;

constexpr int pairsInBatch = 128;

// Calls visit(tag, first) for the registers that hold `N` numbers.
template <class Real, int N, class Visit>
void forRegisters(const Visit& visit) {
  const hn::CappedTag<Real, N> tag;
  for (std::size_t first = 0; first < N; first += hn::MaxLanes(tag)) {
    visit(tag, first);
  }
}

// From the first side of a pair to the second, a vector turns round. A number stays, and so does
// the torque of a force.
template <class Real>
constexpr Real mirror[8] = {-1, -1, -1, 1, 1, 1, 1, 1};

// The motion or place of the first side, relative to the second.
template <int N, class Real>
void relate(const Real* first, const Real* second, Real* to) {
  forRegisters<Real, N>([&](auto tag, std::size_t i) {
    hn::StoreU(hn::MulAdd(hn::LoadU(tag, mirror<Real> + i), hn::LoadU(tag, second + i),
                          hn::LoadU(tag, first + i)),
               tag, to + i);
  });
}

// Adds a load, which loadPart(tag, first) gives, to both sides.
template <int N, class Real, class Load>
void share(const Load& loadPart, Real* first, Real* second) {
  forRegisters<Real, N>([&](auto tag, std::size_t i) {
    const auto load = loadPart(tag, i);
    hn::StoreU(hn::Add(load, hn::LoadU(tag, first + i)), tag, first + i);
    hn::StoreU(hn::MulAdd(load, hn::LoadU(tag, mirror<Real> + i), hn::LoadU(tag, second + i)), tag,
               second + i);
  });
}

template <bool Rolls, bool Shows>
class Batch {
 public:
  explicit Batch(const dem::PairTask& task) : task_(task) {}

  void run(int first) {
    first_ = first;
    ends_ = task_.ends + 2L * first;
    const int count = HWY_MIN(pairsInBatch, task_.count - first);
    measure(count);
    int touching[pairsInBatch / lanes];
    int touchingCount = 0;
    for (int i = 0; i < count; i += lanes) {
      __builtin_prefetch(memoryOf(i + pairsInBatch));
      // Cohesion may hold a pair that has touched across a gap.
      if (Floats::any(Floats::load(excess_ + i) > 0.0) ||
          Floats::any(Floats::load(memoryOf(i)) > -0.5)) {
        touching[touchingCount++] = i;
        gatherMotion(i);
        for (std::ptrdiff_t row = 1; row < dem::memoryRows(Rolls); ++row) {
          __builtin_prefetch(memoryOf(i) + row * pairsInGroup);
        }
      }
    }
    for (int k = 0; k < touchingCount; ++k) {
      meet(touching[k]);
    }
    for (int k = 0; k < touchingCount; ++k) {
      respond(touching[k]);
    }
    for (int k = 0; k < touchingCount && !Shows; ++k) {
      scatter(touching[k]);
    }
  }

 private:
  unsigned endOf(std::ptrdiff_t i, int side) const { return ends_[2 * i + side]; }

  float* inGroups(float* rows, int rowCount, int i) const {
    const unsigned pair = first_ + i;
    return rows + std::size_t{pair / pairsInGroup} * rowCount * pairsInGroup + pair % pairsInGroup;
  }
  float* memoryOf(int i) const { return inGroups(task_.memory, dem::memoryRows(Rolls), i); }

  // Calls visit(number, its place in the rows).
  template <class Visit>
  void forMemory(int i, law::Memory<Floats>& memory, const Visit& visit) const {
    float* rows = memoryOf(i);
    visit(memory.forgiven, rows);
    visit(memory.closing, rows + pairsInGroup);
    for (std::ptrdiff_t a = 0; a < 3; ++a) {
      visit(memory.shear.at[a], rows + (2 + a) * pairsInGroup);
      if constexpr (Rolls) {
        visit(memory.rolling.at[a], rows + (5 + a) * pairsInGroup);
      }
    }
  }
  void remember(int i, law::Memory<Floats> memory) const {
    forMemory(i, memory, [](const Floats& number, float* row) { number.store(row); });
  }

  void measure(int count) {
    alignas(64) double ways[pairsInBatch][4];
    for (int i = 0; i < count; ++i) {
      relate<4>(task_.balls[endOf(i, 0)].place, task_.balls[endOf(i, 1)].place, ways[i]);
    }
    for (int i = 0; i < count; i += Doubles::count) {
      __builtin_prefetch(ends_ + 2L * (i + 2 * pairsInBatch));
      Vec<Doubles, 4> way = Doubles::loadQuads(ways[i]);
      storeNarrowed(way[3] * way[3] - sumOver<3>([&](int a) { return way[a] * way[a]; }),
                    excess_ + i);
      for (int a = 0; a < 4; ++a) {
        storeNarrowed(way[a], way_[a] + i);
      }
    }
  }

  void gatherMotion(int first) {
    for (int i = first; i < first + lanes; ++i) {
      const unsigned a = endOf(i, 0);
      const unsigned b = endOf(i, 1);
      relate<4>(task_.balls[a].motion, task_.balls[b].motion, quads_[0][i]);
      forRegisters<float, 4>([&](auto tag, std::size_t k) {
        hn::StoreU(hn::Add(hn::LoadU(tag, task_.balls[a].motion + 4 + k),
                           hn::LoadU(tag, task_.balls[b].motion + 4 + k)),
                   tag, quads_[1][i] + k);
      });
      if constexpr (Rolls) {
        relate<4>(task_.spins[a].vector, task_.spins[b].vector, quads_[2][i]);
      }
    }
  }

  void meet(int i) {
    auto way = makeVec<Floats, 4>([&](int a) { return Floats::load(way_[a] + i); });
    way[0] += 1e-15;  // Two centres may coincide.
    const Floats distance = sqrt(sumOver<3>([&](int a) { return way[a] * way[a]; }));
    const Floats inverse = 1.0 / distance;
    const Floats closeness = distance / way[3];
    law::Encounter<Floats>& encounter = encounters_[i / lanes];
    encounter.overlap = Floats::load(excess_ + i) / (way[3] + distance);
    encounter.normal = makeVec<Floats, 3>([&](int a) { return way[a] * inverse; });
    Vec<Floats, 4> motion = Floats::loadQuads(quads_[0][i]);
    Vec<Floats, 4> rims = Floats::loadQuads(quads_[1][i]);
    Vec<Floats, 3> rolled =
        cross(makeVec<Floats, 3>([&](int a) { return rims[a]; }), encounter.normal);
    encounter.velocity =
        makeVec<Floats, 3>([&](int a) { return motion[a] - closeness * rolled[a]; });
    encounter.mass = 1.0 / motion[3];
    if constexpr (Rolls) {
      Vec<Floats, 4> spin = Floats::loadQuads(quads_[2][i]);
      encounter.spin = makeVec<Floats, 3>([&](int a) { return spin[a]; });
    }
    closeness_[i / lanes] = closeness;
  }

  void respond(int i) {
    const law::Encounter<Floats>& encounter = encounters_[i / lanes];
    law::Joint<Floats> joint;
#pragma GCC unroll 16
    for (int k = 0; k < law::constantCount; ++k) {
      joint[k] = Floats::load(task_.constants[k] + (task_.varies[k] ? first_ + i : 0));
    }
    law::Memory<Floats> memory;
    forMemory(i, memory, [](Floats& number, const float* row) { number = Floats::load(row); });
    law::Reaction<Floats> result =
        law::respond(joint, false, Rolls, encounter, Floats(task_.step), memory);
    const Floats::Mask touches = max(encounter.overlap, result.stiffness) > 0.0;
    if (Floats::any(joint[law::FilmDashpot] > 0.0)) {
      law::addFilmDrag(select(touches, joint[law::FilmDashpot], Floats(0.0)),
                       joint[law::FilmFriction], false, encounter, result);
    }
    const Floats closeness = closeness_[i / lanes];
    if constexpr (Shows) {
      float* rows = inGroups(task_.shown, dem::shownRows, i);
      const auto show = [&](std::ptrdiff_t row, Floats value) {
        value.store(rows + row * pairsInGroup);
      };
      for (int a = 0; a < 3; ++a) {
        show(dem::ShownNormal + a, encounter.normal[a]);
        show(dem::ShownForce + a, result.force[a]);
      }
      show(dem::ShownCloseness, select(touches, closeness, Floats(0.0)));
      show(dem::ShownOverlap, (encounter.overlap - memory.forgiven) / joint[law::SmallerRadius]);
      show(dem::ShownEnergy, result.energy);
      show(dem::ShownShearEnergy, result.shearEnergy);
      return;
    }
    memory.forgiven = select(touches, memory.forgiven, Floats(-1.0));
    remember(i, memory);
    Vec<Floats, 3> twist = cross(result.force, encounter.normal);
    Quads::pack(result.force, result.stiffness, quads_[0][i]);
    Quads::pack(makeVec<Floats, 3>([&](int a) { return closeness * twist[a]; }), result.damping,
                quads_[2][i]);
    Quads::pack(makeVec<Floats, 3>(
                    [&](int a) { return result.force[a] - result.spring * encounter.normal[a]; }),
                select(result.stiffness > 0.0, Floats(1.0), Floats(0.0)), quads_[1][i]);
    if constexpr (Rolls) {
      Quads::pack(result.torque, 0.0, quads_[3][i]);
    }
  }

  void scatter(int first) {
    for (int i = first; i < first + lanes; ++i) {
      const unsigned a = endOf(i, 0);
      const unsigned b = endOf(i, 1);
      share<4>(
          [&](auto tag, std::size_t k) {
            return hn::PromoteTo(tag,
                                 hn::LoadU(hn::Rebind<float, decltype(tag)>(), quads_[0][i] + k));
          },
          task_.loads[a].force, task_.loads[b].force);
      share<8>(
          [&](auto tag, std::size_t k) {
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX2
            const hn::Half<decltype(tag)> half;
            return hn::Combine(tag, hn::LoadU(half, quads_[2][i] + k),
                               hn::LoadU(half, quads_[1][i] + k));
#else
            return hn::LoadU(tag, quads_[1 + k / 4][i] + k % 4);
#endif
          },
          task_.loads[a].rest, task_.loads[b].rest);
      if constexpr (Rolls) {
        share<4>([&](auto tag, std::size_t k) { return hn::LoadU(tag, quads_[3][i] + k); },
                 task_.torques[a].vector, task_.torques[b].vector);
      }
    }
  }

  law::Encounter<Floats> encounters_[pairsInBatch / lanes];
  Floats closeness_[pairsInBatch / lanes];
  alignas(64) float way_[4][pairsInBatch];  // From the second centre to the first; the two radii.
  alignas(64) float excess_[pairsInBatch];  // Of their square over that of the way.
  alignas(64) float quads_[4][pairsInBatch][4];  // The motions, and later the loads.
  const dem::PairTask task_;
  int first_ = 0;
  const int* ends_ = nullptr;
};

template <bool Rolls, bool Shows>
HWY_FLATTEN void runPairs(const dem::PairTask& task) {
  Batch<Rolls, Shows> batch(task);
  for (int first = 0; first < task.count; first += pairsInBatch) {
    batch.run(first);
  }
}

void showPairs(const dem::PairTask& task) {
  (task.rolls ? runPairs<true, true> : runPairs<false, true>)(task);
}

}  // namespace

const dem::ContactKernels& contactKernels() {
  static constexpr dem::ContactKernels kernels = {{runPairs<false, false>, runPairs<true, false>},
                                                  showPairs};
  return kernels;
}

}  // namespace pm::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
