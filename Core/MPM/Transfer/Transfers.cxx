#include "Core/MPM/Transfer/Transfers.h"

#include <numeric>

#include "Core/MPM/Contact/WallSides.h"
#include "Core/Materials/SoilLaw.h"
#include "Core/Platform/Threads.h"

namespace pm::mpm {
namespace {

constexpr int mostTileFloats = Layout{3}.tileFloats();

// Fewer do not repay the folding.
constexpr int leastParticlesForStrips = 48;

Extremes combined(const Extremes& a, const Extremes& b) {
  return {std::max(a.squaredSpeed, b.squaredSpeed) + 0 * b.squaredSpeed,
          std::max(a.signalSpeed, b.signalSpeed), std::max(a.stray, b.stray)};
}

}  // namespace

bool sharesMeanStress(const Model& model, const Scene& scene, int body) {
  const Substance& own = scene.substances[body];
  if (own.law->has(materials::IsSoil)) {
    using materials::SoilLaw;
    const Constant peak = own.constants[SoilLaw::Friction];
    const Constant lost = own.constants[SoilLaw::LostFriction];
    const float least = peak.value - (own.constants[SoilLaw::Softening].value > 0 ? lost.value : 0);
    if (std::max(peak.row, lost.row) < 0 && least >= SoilLaw::frictionThatUnlocks) {
      return false;
    }
  }
  return own.law->has(materials::Locks) && own.leansOnWalls &&
         (model.dimension == 3 || model.bodies[body].planeState != PlaneState::Stress);
}

bool shearsAtWalls(const Scene& scene, int group) {
  return std::any_of(scene.substances.begin(), scene.substances.end(), [&](const Substance& own) {
    return own.group == group && own.leansOnWalls && own.law->has(materials::ShearsAtWalls);
  });
}

Transfers::Transfers(const Model& model, const Settings& settings, const KernelTable& kernels,
                     Scene& scene, Grid& grid, WallBins& walls, const Groundwater* groundwater)
    : model_(model),
      settings_(settings),
      kernels_(kernels),
      scene_(scene),
      grid_(grid),
      walls_(walls),
      groundwater_(groundwater) {}

void Transfers::sort(int threads) {
  ParticleStore& store = scene_.store;
  scene_.sort(threads, scene_.fieldsAfterBreaks(threads));
  cover(threads);
  if (!model_.walls.empty()) {
    if (const auto fields = fieldsBesideWalls(store, grid_, ghosts_.halo(), kernels_, threads,
                                              [&](const Run& run) { return taskFor(run); })) {
      scene_.sort(threads, *fields);
      cover(threads);
    }
  }

  findBuoyancies(threads);

  std::vector<Layers> wanted(store.tiles().size());
  // Contact learns from Pressure where there is liquid, and a liquid from Shape what else fills
  // its field.
  bool hasPieces = false;
  bool hasSmoothLiquid = false;
  for (const Substance& substance : scene_.substances) {
    hasPieces = hasPieces || substance.group != commonPiece;
    hasSmoothLiquid = hasSmoothLiquid || substance.takesPressure;
  }
  hasTwoSides_ = false;
  for (const Run& run : store.runs()) {
    const Substance& substance = scene_.substanceOf(run);
    const MaterialLaw& law = *substance.law;
    Layers& layers = wanted[store.tileOfSlot(run.first)];
    layers[Motion] = true;
    layers[Before] = scene_.usesFlip(substance.group);
    layers[Opening] = layers[Opening] || canBreak(law) || substance.fillPerMass > 0;
    layers[Pressure] = layers[Pressure] || substance.takesPressure ||
                       (law.has(materials::SharesPressure) && hasPieces);
    layers[Shape] = layers[Shape] ||
                    (hasSmoothLiquid && substance.group == commonPiece && !substance.takesPressure);
    const RunTask task = taskFor(run);
    layers[Yielding] = layers[Yielding] || task.sharesMeanStress;
    layers[Touch] = layers[Bearing] = task.walls.count > 0;
    layers[Strength] = layers[Touch] && shearsAtWalls(scene_, substance.group);
    hasTwoSides_ = hasTwoSides_ || run.tile.field % 2 == 1;
  }
  hasTwoSides_ = settings_.ranks.any(hasTwoSides_);
  ghosts_.halo().refresh(wanted);
  grid_.provide(std::move(wanted), settings_.memory,
                [&](std::vector<Layers>& layers) { ghosts_.subscribe(grid_, layers); });
}

void Transfers::cover(int threads) {
  ghosts_.find(scene_.store, settings_.ranks, scene_.partition);
  grid_.cover(scene_.store.tiles());
  if (settings_.ranks.areSeveral()) {
    grid_.shareDuties([&](int tile) { return scene_.store.hasParticles(tile); });
  }
  walls_.fill(grid_.blocks(), threads);
}

void Transfers::findBuoyancies(int threads) {
  const Space& space = scene_.space;
  buoyancies_.resize(groundwater_ != nullptr ? scene_.store.tiles().size() : 0);
  parallelForEach(static_cast<int>(buoyancies_.size()), threads, [&](int tile) {
    Vector3 centre = Vector3::Zero();
    centre.head(space.layout.dimension).setConstant(space.layout.homeCentre());
    const auto [pressure, gradient] = groundwater_->at(
        space.origin + space.cellSize * (space.cornerOf(scene_.store.tiles()[tile].key) + centre));
    const Vector3 down = gradient.normalized();
    Buoyancy& own = buoyancies_[tile];
    Eigen::Vector3f::Map(own.table.normal) = down.cast<float>();
    own.table.offset =
        static_cast<float>(pressure / gradient.norm() / space.cellSize - down.dot(centre));
    Eigen::Vector3f::Map(own.lift) = (-space.cellSize * gradient).cast<float>();
  });
}

RunTask Transfers::taskFor(const Run& run) {
  const Substance& substance = scene_.substanceOf(run);
  RunTask task{};
  task.rows = scene_.store.rows();
  task.first = run.first;
  task.count = run.count;
  task.spline = scene_.space.spline;
  task.flipShare = substance.flipShare;
  task.isAffine = !settings_.flip;
  task.staysInPlace = settings_.settling != Settling::No;
  task.fillPerMass = substance.fillPerMass;
  task.constants = substance.constants.data();
  task.takesPressure = substance.takesPressure;
  task.sharesMeanStress = sharesMeanStress(model_, scene_, scene_.kinds[run.kind].body);
  task.leansOnWalls = substance.leansOnWalls;
  task.bulkiness = substance.bulkiness;
  task.hardening = materials::curveOf(substance.knots);
  const Space& space = scene_.space;
  task.axis =
      static_cast<float>(-space.origin.x() / space.cellSize - space.cornerOf(run.tile.key).x());
  if (substance.law->contactKind != ContactKind::Rigid) {
    task.walls = walls_.near(grid_.blockOfTile(scene_.store.tileOfSlot(run.first)));
  }
  return task;
}

Extremes Transfers::run(std::optional<double> gatherStep, std::optional<double> scatterStep,
                        double now, int threads) {
  std::vector<Extremes> extremes(scene_.store.tiles().size());
  parallelFor(static_cast<int>(extremes.size()), threads, [&](int tile) {
    if (scene_.store.hasParticles(tile)) {
      extremes[tile] = runTile(tile, gatherStep, scatterStep, now);
    }
  });
  const Extremes own = std::accumulate(extremes.begin(), extremes.end(), Extremes(), combined);
  Vector3 all(own.squaredSpeed, own.signalSpeed, own.stray);
  settings_.ranks.maximise(all.data(), all.size());
  return {static_cast<float>(all[0]), static_cast<float>(all[1]), static_cast<float>(all[2])};
}

// Returns empty strips, which must then be folded into the tile; or null, with the tile cleared.
float* Transfers::openMotion(int tile) {
  const ParticleStore& store = scene_.store;
  int count = 0;
  for (int index = store.firstRun(tile); index < store.firstRun(tile + 1); ++index) {
    count += store.runs()[index].count;
  }
  if (count >= leastParticlesForStrips && scene_.space.spline.width == quadratic.width) {
    thread_local AlignedVector<float> strips(Layout{3}.floatsInStrips());
    return strips.data();
  }
  std::fill_n(grid_.tile(tile, Motion), scene_.space.layout.tileFloats(), 0.0F);
  return nullptr;
}

Extremes Transfers::runTile(int tile, std::optional<double> gatherStep,
                            std::optional<double> scatterStep, double now) {
  alignas(64) float gathered[Pressure + 1][mostTileFloats];
  std::array<const float*, layerCount> from{};
  std::array<float*, layerCount> to{};
  for (int layer = 0; layer < layerCount; ++layer) {
    float* floats = grid_.tile(tile, layer);
    if (floats != nullptr && gatherStep && holdsMeans(layer)) {
      grid_.copyToTile(tile, layer, gathered[layer]);
      from[layer] = gathered[layer];
    }
    if (floats != nullptr && scatterStep) {
      if (layer != Motion) {
        std::fill_n(floats, scene_.space.layout.tileFloats(), 0.0F);
      }
      to[layer] = floats;
    }
  }
  float* const strips = scatterStep ? openMotion(tile) : nullptr;

  const ParticleStore& store = scene_.store;
  Extremes extremes;
  for (int index = store.firstRun(tile); index < store.firstRun(tile + 1); ++index) {
    const Run& run = store.runs()[index];
    std::vector<FieldLoad> loads;
    for (const int load : scene_.kinds[run.kind].fieldLoads) {
      loads.push_back(fieldIn(scene_.space, run.tile.key, model_.loads[load], now));
    }
    RunTask task = taskFor(run);
    std::copy(from.begin(), from.end(), task.from);
    std::copy(to.begin(), to.end(), task.to);
    task.strips = strips;
    task.gatherStep = static_cast<float>(gatherStep.value_or(0));
    task.scatterStep = static_cast<float>(scatterStep.value_or(0));
    task.isImplicit = settings_.semiImplicit;
    task.buoyancy = groundwater_ != nullptr ? &buoyancies_[tile] : nullptr;
    task.loads = loads.data();
    task.loadCount = static_cast<int>(loads.size());
    const auto* transfers = model_.isAxisymmetric() ? kernels_.ringTransfer : kernels_.transfer;
    extremes = combined(extremes, transfers[scene_.substanceOf(run).law->number](task));
  }
  if (strips != nullptr) {
    kernels_.fold(strips, to[Motion]);
  }
  return extremes;
}

void Transfers::stiffen(const float* blocks, int threads) {
  const ParticleStore& store = scene_.store;
  parallelFor(static_cast<int>(store.tiles().size()), threads, [&](int tile) {
    alignas(64) float gathered[mostTileFloats];
    grid_.copyToTile(tile, Motion, gathered, blocks);
    float* const strips = openMotion(tile);
    for (int index = store.firstRun(tile); index < store.firstRun(tile + 1); ++index) {
      RunTask task = taskFor(store.runs()[index]);
      task.from[Motion] = gathered;
      task.to[Motion] = grid_.tile(tile, Motion);
      task.strips = strips;
      kernels_.stiffen(task);
    }
    if (strips != nullptr) {
      kernels_.fold(strips, grid_.tile(tile, Motion));
    }
  });
}

FieldLoad fieldIn(const Space& space, BlockKey tile, const Load& load, double now) {
  const double scale = load.schedule.factor(now) / space.cellSize;
  FieldLoad field{};
  field.softening = static_cast<float>(std::max(load.softening / space.cellSize, 1e-6));
  if (load.type == LoadType::Acceleration) {
    Eigen::Vector3f::Map(field.uniform) = (scale * load.acceleration).cast<float>();
  } else {
    Eigen::Vector3f::Map(field.centre) =
        (space.toCells(load.centre) - space.cornerOf(tile)).cast<float>();
    field.strength = static_cast<float>(scale * load.strength);
  }
  return field;
}

}  // namespace pm::mpm
