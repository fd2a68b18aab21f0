#include "Core/MPM/Kernels.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "Core/Backends/Cpu/PointKernels.cxx"
#include <hwy/foreach_target.h>

#include "Core/MPM/Transfer/ParticleLanes.h"
#include "Core/Materials/Registry.h"

HWY_BEFORE_NAMESPACE();
// MLS-MPM (Hu et al. 2018). One pass over the particles ends a step and starts the next.
namespace pm::HWY_NAMESPACE {
namespace {

using mpm::Layout;

template <int D, class Law, int L>
HWY_FLATTEN mpm::Extremes transfer(const mpm::RunTask& shared) {
  const mpm::RunTask task = shared;  // Vector stores may alias anything but a local.
  Peaks peaks;
  for (int done = 0; done < task.count; done += lanes) {
    LawGroup<D, Law, L> group(task, done);
    group.fetchAhead(done);
    group.advance(peaks);
  }
  return peaks.extremes();
}

template <int D>
HWY_FLATTEN void stiffen(const mpm::RunTask& task) {
  for (int done = 0; done < task.count; done += lanes) {
    Group<D>(task, done).stiffen();
  }
}

template <int D>
HWY_FLATTEN void findSides(const mpm::RunTask& task, float* const* ways) {
  for (int done = 0; done < task.count; done += lanes) {
    const Vec<Floats, D> position = Group<D>(task, done).position();
    FacetPicks picks;
    const NearWalls<D> near(picks.near(task.walls, position, position, NearWalls<D>::range),
                            position);
    for (int a = 0; a < D; ++a) {
      near.wayAlong(a).store(ways[a] + done);
    }
  }
}

template <int D>
HWY_FLATTEN void sum(const mpm::SumTask& shared) {
  const mpm::SumTask task = shared;
  constexpr Layout layout{D};
  constexpr int rowLength = 4 * layout.blockEdge();
  for (int row = 0; row < layout.rowsInBlock(); ++row) {
    for (int i = 0; i < rowLength; i += lanes) {
      sumOver<layout.blocksInTile()>([&](int part) {
        const float* from = task.tiles[part] + layout.rowInTile(part, row) + i;
        __builtin_prefetch(from + layout.tileFloats());  // For the next block.
        return Floats::load(from);
      }).store(&task.block[row * rowLength + i]);
    }
  }
  for (int node = 0; task.takesMeans && node < layout.blockNodes(); node += lanes) {
    Vec<Floats, 4> sums = Floats::loadQuads(task.block + 4L * node);
    if (task.weights != nullptr) {
      sums[3] = Floats::loadQuads(task.weights + 4L * node)[3];
      sums[1] = sums[3] * sums[3];
    }
    Quads::pack(meansOf<D>(sums, task.addend), sums[3], task.block + 4L * node);
  }
}

template <int D>
HWY_FLATTEN void stopBlock(const mpm::StopTask& task) {
  for (int node = 0; node < Layout{D}.blockNodes(); node += lanes) {
    const Vec<Floats, 4> quad = Floats::loadQuads(task.motion + 4L * node);
    auto velocity = makeVec<Floats, D>([&](int a) { return quad[a]; });
    const auto report = [&](mpm::WallFacet& facet, Floats kept) {
      PerLane shares;
      shares = kept;
      for (int lane = 0; task.listener != nullptr && lane < lanes; ++lane) {
        if (shares.at[lane] >= 0) {
          task.listener(task.context, node + lane, facet, shares.at[lane] == 0);
        }
      }
    };
    Grip grip;
    if (task.strength != nullptr) {
      grip.limit(Floats::loadQuads(task.strength + 4L * node), task.step);
    }
    if (task.pressure != nullptr) {
      const Vec<Floats, 4> liquid = Floats::loadQuads(task.pressure + 4L * node);
      grip.wet(liquid,
               task.shape != nullptr ? Floats::loadQuads(task.shape + 4L * node)[3] : liquid[3],
               task.step);
    }
    stopNodes(task, nodeCoordinates<D>(node), quad[3], Floats::loadQuads(task.touch + 4L * node),
              Floats::loadQuads(task.bearing + 4L * node), grip, velocity, report);
    Quads::pack(velocity, quad[3], task.motion + 4L * node);
  }
}

template <int D>
HWY_FLATTEN float fastest(const float* motion) {
  Floats speed = 0.0;
  for (int node = 0; node < Layout{D}.blockNodes(); node += lanes) {
    const Vec<Floats, 4> quad = Floats::loadQuads(motion + 4L * node);
    for (int a = 0; a < D; ++a) {
      speed = max(speed, abs(quad[a]));
    }
  }
  return speed.largest();
}

template <int D, class Law, int L>
constexpr mpm::KernelTable::Transfer transferOf() {
  if constexpr (materials::hasLaw<Law> && (L == D || Law::traits.formsRings())) {
    return transfer<D, typename materials::KernelOf<Law>::Law, L>;
  } else {
    return nullptr;
  }
}

template <int D, int L, class... Law>
constexpr mpm::KernelTable::Transfer transfers[] = {transferOf<D, Law, L>()...};

template <int D, class... Law>
constexpr mpm::KernelTable tableFor(materials::List<Law...> /*registry*/) {
  return {transfers<D, D, Law...>,
          transfers<D, 3, Law...>,
          stiffen<D>,
          findSides<D>,
          foldStrips<D>,
          sum<D>,
          stopBlock<D>,
          fastest<D>};
}

}  // namespace

const mpm::Kernels& mpmKernels() {
  static constexpr mpm::Kernels kernels = {
      {tableFor<2>(materials::Registry()), tableFor<3>(materials::Registry())}};
  return kernels;
}

}  // namespace pm::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
