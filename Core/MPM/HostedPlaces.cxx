#include "Core/MPM/HostedPlaces.h"

namespace pm::mpm {

HostedPlaces::HostedPlaces(const Model& model, const Scene& scene, Grid& grid, WallBins& walls,
                           GridStep& gridStep, device::PointDevice& device)
    : model_(model),
      scene_(scene),
      grid_(grid),
      walls_(walls),
      gridStep_(gridStep),
      device_(device),
      particles_(scene.store.emptied()) {
  particles_.watch(scene.constraints.followedIds(model));
  const std::vector<int>& watched = scene.store.watched();
  for (const int id : particles_.watched()) {
    followed_.push_back(
        static_cast<int>(std::lower_bound(watched.begin(), watched.end(), id) - watched.begin()));
  }
}

void HostedPlaces::copyParticles(const device::PointIndex& index, int threads) {
  std::vector<int> followedSlots(followed_.size());
  std::transform(followed_.begin(), followed_.end(), followedSlots.begin(),
                 [&](int watched) { return index.watchedSlots[watched]; });
  std::sort(followedSlots.begin(), followedSlots.end());
  auto next = followedSlots.begin();

  std::vector<Run> runs;
  std::vector<int> slots;
  for (const Run& run : index.runs) {
    const bool isRigid = scene_.substanceOf(run).law->contactKind == ContactKind::Rigid;
    for (int slot = run.first; isRigid && slot < run.first + run.count; ++slot) {
      appendTo(runs, run.tile, run.kind);
      slots.push_back(slot);
    }
    for (; next != followedSlots.end() && *next < run.first + run.count; ++next) {
      if (!isRigid) {
        appendTo(runs, run.tile, run.kind);
        slots.push_back(*next);
      }
    }
  }
  particles_.assign(std::move(runs), device_.shareParticles(slots));
  particles_.pad(threads);
}

void HostedPlaces::fetchPlaces() {
  const std::vector<float> places = device_.sharedPlaces();
  auto next = places.begin();
  for (int row = 0; row < scene_.space.layout.velocityRow(); ++row) {
    for (const Run& run : particles_.runs()) {
      std::copy_n(next, run.count, particles_.rows()[row] + run.first);
      next += run.count;
    }
  }
}

std::vector<BlockKey> HostedPlaces::wantedKeys(const std::vector<Site>& blocks, double time) const {
  const Layout layout = scene_.space.layout;
  std::vector<BlockKey> keys;
  for (std::size_t block = 1; block < blocks.size(); ++block) {
    if (blocks[block].key == blocks[block - 1].key) {
      keys.push_back(blocks[block].key);
    }
  }
  for (const Site& tile : particles_.tiles()) {
    for (int part = 0; part < layout.blocksInTile(); ++part) {
      keys.push_back(tile.key + keyStep(partOffset(part)));
    }
  }
  // A line moves by whole nodes, and may gain one at its end.
  constexpr int margin = static_cast<int>(mostTravel) + 1;
  for (const Eigen::Vector3i& node : scene_.constraints.heldNodes(model_, particles_, time)) {
    for (int part = 0; part < layout.blocksInTile(); ++part) {
      Eigen::Array3d corner = node.cast<double>();
      corner.head(layout.dimension) +=
          margin * (2 * partOffset(part).array() - 1).head(layout.dimension).cast<double>();
      keys.push_back(keyOf((corner / layout.blockEdge()).floor().cast<int>()));
    }
  }
  std::sort(keys.begin(), keys.end());
  return keys;
}

void HostedPlaces::choose(double time, Layers layers, int threads) {
  const device::PointIndex index = device_.index();
  copyParticles(index, threads);
  fetchPlaces();
  const std::vector<BlockKey> keys = wantedKeys(index.blocks, time);
  std::vector<Site> blocks;
  std::vector<int> numbers;
  for (int number = 0; number < static_cast<int>(index.blocks.size()); ++number) {
    if (std::binary_search(keys.begin(), keys.end(), index.blocks[number].key)) {
      blocks.push_back(index.blocks[number]);
      numbers.push_back(number);
    }
  }
  device_.shareBlocks(numbers);
  grid_.layOut(particles_.tiles(), std::move(blocks));
  grid_.provideBlocks(layers.set(Shape));
  walls_.fill(grid_.blocks(), threads);
  gridStep_.learnFields();
}

GridStep::Outcome HostedPlaces::take(const Stride& stride, std::vector<Vector3>& reactions) {
  std::array<float*, layerCount> layers{};
  for (int layer = 0; layer < layerCount && grid_.blockCount() > 0; ++layer) {
    layers[layer] = grid_.block(0, layer);
  }
  fetchPlaces();
  device_.downloadBlocks(layers.data());
  // A thread is not worth waking for fewer.
  constexpr int blocksForThread = 8;
  const int threads = std::min(stride.threads, 1 + grid_.blockCount() / blocksForThread);
  const GridStep::Outcome outcome =
      gridStep_.takeFromSums(particles_, stride.start, stride.size, threads, reactions);
  device_.uploadBlocks(layers.data());
  walls_.followWalls(threads);
  return outcome;
}

}  // namespace pm::mpm
