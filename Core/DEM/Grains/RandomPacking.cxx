// One periodic tile is jammed, and repeated through the solid. The layer of grains under the
// surface is then jammed again, between the surface and the rest. That is done in blocks which
// share only fixed grains, so the work is divided among threads and ranks without changing a bit.
// Lengths are in diameters of the largest grain, from the middle of the solid's bounds.

#include "Core/DEM/Grains/RandomPacking.h"

#include "Core/DEM/Grains/Mould.h"
#include "Core/Platform/Threads.h"

namespace pm::dem {
namespace {

constexpr int fewestInTile = 200;
constexpr int mostInTile = 4000;

// A packing first gives up its excess, as the tile grows or grains are taken out. It then shrinks
// its grains out of the overlaps that remain.
constexpr int stepsInRound = 25;
constexpr int roundsOfTile = 18;
constexpr int roundsOfShrinking = 3;
constexpr double growthInRound = 0.6;
constexpr double shrinkingInStep = 0.02;

// The more slowly a layer gives up its excess, the closer it packs. That counts most in a small
// body.
constexpr int fewestRoundsOfLayer = 6;
constexpr int mostRoundsOfLayer = 20;
constexpr double roundsTimesGrains = 1e5;
constexpr double excessTakenInAllRounds = 4;

// Of these two, the first is for 2D.
constexpr std::array<double, 2> layerDepths = {6, 3};
constexpr std::array<double, 2> blockWidths = {200, 40};

struct Tile {
  std::vector<Ball> grains;
  double period;
};

template <class BeginRound>
void shrinkClear(Relaxation& packing, const BeginRound& beginRound) {
  for (int round = 0; round < roundsOfShrinking; ++round) {
    beginRound();
    packing.relax(stepsInRound, shrinkingInStep * (round + 1));
  }
  beginRound();
  packing.clearOverlaps();
}

Tile jammedTile(int count, double sizeRatio, int dimension, Random& random) {
  // Rounded, because libraries differ in the last bit of a power, and the packing would not forget.
  double period =
      std::round(64 * std::pow(count * roomOfGrain(sizeRatio, dimension), 1.0 / dimension)) / 64;
  std::vector<Ball> grains(count);
  for (int i = 0; i < count; ++i) {
    grains[i].centre = period / 2 * random.inCube().cwiseProduct(Vector3(1, 1, dimension - 2));
    // Spread evenly, since a small tile would be a poor sample.
    grains[i].radius = (1 - (1 - 1 / sizeRatio) * (i + 0.5) / count) / 2;
  }
  // In rows of cells, so that neighbours are near each other in memory and in their ids.
  const auto cellOf = [](const Ball& ball) {
    return std::array{std::floor(ball.centre.z() / 2), std::floor(ball.centre.y() / 2),
                      ball.centre.x()};
  };
  std::stable_sort(grains.begin(), grains.end(),
                   [&](const Ball& a, const Ball& b) { return cellOf(a) < cellOf(b); });
  for (Ball& grain : grains) {
    grain.centre.head(dimension).array() += period / 2;
  }

  Relaxation packing(std::move(grains), dimension, sizeRatio);
  for (int round = 0; round < roundsOfTile; ++round) {
    packing.repeat(period);
    packing.relax(stepsInRound);
    // The first rounds only undo the overlaps of the random start.
    const double factor = round < 3 ? 1 : 1 + growthInRound * packing.excessStrain();
    packing.expand(factor);
    period *= factor;
  }
  shrinkClear(packing, [&] { packing.repeat(period); });
  return {packing.grains(), period};
}

class BlockPacker {
 public:
  BlockPacker(const Mould& mould, const Tile& tile, int dimension, double sizeRatio)
      : mould_(mould),
        tile_(tile),
        dimension_(dimension),
        sizeRatio_(sizeRatio),
        inSpace_(1, 1, dimension - 2),
        depth_(layerDepths[dimension - 2]),
        tilesAcross_(static_cast<int>(std::ceil(blockWidths[dimension - 2] / tile.period))),
        counts_(((mould.sizes().array() + 2) / (tilesAcross_ * tile.period)).ceil().cast<int>()) {}

  // Those that hold some of the solid, on any rank.
  std::vector<Eigen::Array3i> blocks() const {
    std::vector<Eigen::Array3i> found;
    forEachIndex(counts_, [&](const Eigen::Array3i& block) {
      if (const Ball around = ballAround(boxOf(block), 0);
          mould_.hasSurfaceIn(around) || mould_.contains(around.centre)) {
        found.push_back(block);
      }
    });
    return found;
  }

  Box boxOf(const Eigen::Array3i& block) const {
    return {cornerOf(block * tilesAcross_), cornerOf((block + 1) * tilesAcross_)};
  }

  std::vector<Ball> pack(const Eigen::Array3i& block) const {
    const Box box = boxOf(block);
    Cut cut;
    // The tiles around the block have grains that reach into it.
    const Eigen::Array3i rim = inSpace_.cast<int>();
    forEachIndex((tilesAcross_ + 1) * rim + 1, [&](const Eigen::Array3i& index) {
      const Eigen::Array3i within = index - rim;
      addTile(block * tilesAcross_ + within, box, (within >= 0 && within < tilesAcross_).all(),
              cut);
    });
    if (!cut.layer.empty()) {
      const std::vector<Ball> layer = jammedLayer(cut, box);
      cut.kept.insert(cut.kept.end(), layer.begin(), layer.end());
    }
    return std::move(cut.kept);
  }

 private:
  struct Cut {
    std::vector<Ball> kept;   // The block's own that stay as they are in the tile.
    std::vector<Ball> layer;  // Its own that move.
    std::vector<Ball> fixed;  // All that these may meet.
  };

  template <class Visit>
  static void forEachIndex(const Eigen::Array3i& counts, const Visit& visit) {
    for (int z = 0; z < counts.z(); ++z) {
      for (int y = 0; y < counts.y(); ++y) {
        for (int x = 0; x < counts.x(); ++x) {
          visit(Eigen::Array3i(x, y, z));
        }
      }
    }
  }

  static Ball ballAround(const Box& box, double margin) {
    return {box.center(), box.diagonal().norm() / 2 + margin};
  }

  Vector3 cornerOf(const Eigen::Array3i& tile) const {
    return tile_.period * (tile.cast<double>() - counts_.cast<double>() * tilesAcross_ / 2.0)
                              .matrix()
                              .cwiseProduct(inSpace_);
  }

  void addTile(const Eigen::Array3i& index, const Box& block, bool isOwn, Cut& cut) const {
    const Box box(cornerOf(index), cornerOf(index + 1));
    if (!box.intersects(Box(-mould_.sizes() / 2, mould_.sizes() / 2))) {
      return;
    }
    const double fixedDepth = depth_ + 1.5;
    const bool isCut = mould_.hasSurfaceIn(ballAround(box, fixedDepth));
    if (!isCut && !(isOwn && mould_.contains(box.center()))) {
      return;
    }
    for (Ball grain : tile_.grains) {
      grain.centre += box.min();
      const Vector3 depths = (grain.centre - block.min()).cwiseMin(block.max() - grain.centre);
      const double inBlock = dimension_ == 2 ? depths.head<2>().minCoeff() : depths.minCoeff();
      if (inBlock < -grain.radius || (isCut && !mould_.contains(grain.centre))) {
        continue;
      }
      const bool isNear = isCut && mould_.hasSurfaceIn({grain.centre, fixedDepth});
      if (isNear && inBlock >= grain.radius && mould_.hasSurfaceIn({grain.centre, depth_})) {
        // The surface then cuts many, which leaves an excess to jam with.
        cut.layer.push_back(grain);
      } else if (!isNear || !mould_.hasSurfaceIn(grain)) {
        if (isOwn) {
          cut.kept.push_back(grain);
        }
        if (isNear) {
          cut.fixed.push_back(grain);
        }
      }
    }
  }

  std::vector<Ball> jammedLayer(const Cut& cut, const Box& block) const {
    const auto barriersNear = [&](const Ball& reach) {
      std::vector<Barrier> barriers = mould_.barriersNear(reach);
      for (int axis = 0; axis < dimension_; ++axis) {
        for (const Barrier& face : {Barrier(Vector3::Unit(axis), block.min()),
                                    Barrier(-Vector3::Unit(axis), block.max())}) {
          if (face.signedDistance(reach.centre) < reach.radius) {
            barriers.push_back(face);
          }
        }
      }
      return barriers;
    };
    Relaxation packing(cut.layer, dimension_, sizeRatio_);
    const auto beginRound = [&] { packing.confine(cut.fixed, barriersNear); };
    // At first the grains that the surface cuts only move in.
    for (int round = 0; round < 2; ++round) {
      beginRound();
      packing.relax(stepsInRound / 3);
    }
    const int rounds =
        std::clamp(static_cast<int>(roundsTimesGrains / static_cast<double>(cut.layer.size())),
                   fewestRoundsOfLayer, mostRoundsOfLayer);
    for (int round = 0; round < rounds; ++round) {
      beginRound();
      packing.relax(stepsInRound);
      packing.thinOut(excessTakenInAllRounds / rounds);
    }
    shrinkClear(packing, beginRound);
    std::vector<Ball> grains = packing.grains();
    const auto isOut = [&](const Ball& grain) {
      return !mould_.contains(grain.centre) ||
             mould_.hasSurfaceIn({grain.centre, 0.95 * grain.radius});
    };
    grains.erase(std::remove_if(grains.begin(), grains.end(), isOut), grains.end());
    return grains;
  }

  const Mould& mould_;
  const Tile& tile_;
  int dimension_;
  double sizeRatio_;
  Vector3 inSpace_;
  double depth_;
  int tilesAcross_;
  Eigen::Array3i counts_;
};

}  // namespace

double roomOfGrain(double sizeRatio, int dimension) {
  // The mean of the diameter's square or cube, over the share that random close packings fill.
  const double least = 1 / sizeRatio;
  return dimension == 2 ? M_PI / 4 * (1 + least + least * least) / 3 / 0.85
                        : M_PI / 6 * (1 + least) * (1 + least * least) / 4 / 0.65;
}

SeededBody randomPacking(const Seed& seed, double size, int threads, Random& random) {
  const int dimension = seed.solid->dimension();
  const double sizeRatio = seed.body.material.parameter("SizeRatio");
  const double expected = seed.solid->roughVolume() / (size * size * (dimension == 2 ? 1 : size)) /
                          roomOfGrain(sizeRatio, dimension);
  const Tile tile =
      jammedTile(static_cast<int>(std::clamp<double>(expected / 4, fewestInTile, mostInTile)),
                 sizeRatio, dimension, random);
  const Mould mould(seed, size);
  const BlockPacker packer(mould, tile, dimension, sizeRatio);
  const std::vector<Eigen::Array3i> blocks = packer.blocks();
  std::vector<std::vector<Ball>> packed(blocks.size());
  parallelFor(static_cast<int>(blocks.size()), threads, [&](int block) {
    if (mould.inModel(packer.boxOf(blocks[block])).intersects(seed.subdomain.window)) {
      packed[block] = packer.pack(blocks[block]);
    }
  });

  SeededBody body;
  std::vector<RowKey> keys;
  std::vector<double> radii;
  for (int block = 0; block < static_cast<int>(blocks.size()); ++block) {
    const std::vector<Ball> grains = std::move(packed[block]);
    for (int i = 0; i < static_cast<int>(grains.size()); ++i) {
      if (const Vector3 centre = mould.inModel(grains[i].centre); seed.subdomain.owns(centre)) {
        body.positions.push_back(centre);
        radii.push_back(size * grains[i].radius);
        keys.emplace_back(i, block, 0);
      }
    }
  }
  body.radii = Eigen::ArrayXd::Map(radii.data(), body.count());
  body.ownership = seed.subdomain.assignOwners(body.positions, [&](int i) { return keys[i]; });
  return body;
}

}  // namespace pm::dem
