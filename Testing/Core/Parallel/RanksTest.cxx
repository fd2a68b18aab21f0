#include <gmock/gmock.h>

#include <mutex>

#include "Core/Model/Error.h"
#include "Testing/Core/RandomScene.h"
#include "Testing/Core/ThreadRanks.h"

// Runs on several ranks against the same on one.
namespace pm::test {
namespace {

using Starter = std::function<std::unique_ptr<Simulation>(const RunSettings&)>;

// Rows by the ids of their particles, whichever rank has them.
using Rows = std::map<std::string, std::map<std::pair<int, int>, Eigen::VectorXd>>;

struct Outcome {
  Rows rows;
  std::vector<Checkpoint> checkpoints;
  std::vector<int> counts;

  void add(const Frame& frame) {
    const auto idOf = [&](int index) { return frame.ids.empty() ? index : frame.ids[index]; };
    const auto put = [&](const std::vector<Array>& arrays, int column, std::pair<int, int> key) {
      for (const Array& array : arrays) {
        EXPECT_TRUE(rows[array.name].try_emplace(key, array.values.col(column)).second)
            << array.name << " comes twice";
      }
    };
    counts.push_back(static_cast<int>(frame.bodies.size()) - frame.ghostCount);
    for (int index = 0; index < counts.back(); ++index) {
      put(frame.particleArrays, index, {idOf(index), frame.bodies[index]});
    }
    for (const auto& [lines, arrays] :
         {std::pair(&frame.bonds, &frame.bondArrays), {&frame.contacts, &frame.contactArrays}}) {
      for (int line = 0; line < static_cast<int>(lines->size()); ++line) {
        const auto [first, second] = (*lines)[line];
        put(*arrays, line, std::minmax({idOf(first), idOf(second)}));
        if (lines == &frame.bonds) {
          put({{"BondSpan", frame.positions.col(first) - frame.positions.col(second)}}, 0,
              {idOf(first), idOf(second)});
        }
      }
    }
    for (const Array& array : frame.facetArrays) {
      for (int facet = 0; facet < array.values.cols(); ++facet) {
        rows["Facet" + array.name][{facet, 0}] = array.values.col(facet);
      }
    }
    for (const Array& total : frame.history) {
      rows["History " + total.name][{0, 0}] = total.values;
    }
  }
  double total(const std::string& name) const {
    return rows.at("History " + name).begin()->second[0];
  }
};

Outcome runOn(int count, const Starter& start, const std::vector<double>& times,
              const std::vector<Checkpoint>& earlier = {}) {
  Outcome outcome;
  outcome.checkpoints.resize(count);
  std::mutex mutex;
  const auto errors = onRanks(count, [&](const Ranks& ranks) {
    RunSettings run;
    run.threads = 1;
    run.ranks = ranks;
    const auto simulation = start(run);
    std::vector<Checkpoint> parts;
    for (std::size_t part = ranks.rank(); part < earlier.size(); part += count) {
      parts.push_back(earlier[part]);
    }
    if (static_cast<int>(earlier.size()) == count) {
      simulation->restore(parts[0]);
    } else if (!earlier.empty()) {
      simulation->adopt(parts);
    }
    for (const double time : times) {
      simulation->advanceTo(time);
    }
    const Frame frame = simulation->frame();
    outcome.checkpoints[ranks.rank()] = simulation->save();
    const std::lock_guard lock(mutex);
    outcome.add(frame);
  });
  EXPECT_THAT(errors, testing::Each(""));
  return outcome;
}

// The arrays that differ by over `share` of their largest value. A total is measured against the
// largest of its kind, since many of them cancel to nothing.
std::vector<std::string> misfits(const Outcome& expected, const Outcome& found, double share) {
  const auto kindOf = [](const std::string& name) -> std::string {
    for (const auto& [part, kind] : {std::pair("Energy", "E"),
                                     {"Work", "E"},
                                     {"Facet", "P"},
                                     {"Momentum", "M"},
                                     {"Force", "F"},
                                     {"Torque", "F"},
                                     {"Reaction", "F"}}) {
      if (name.find(part) != std::string::npos) {
        return kind;
      }
    }
    return name;
  };
  std::map<std::string, double> scales;
  for (const auto& [name, rows] : expected.rows) {
    for (const auto& [key, row] : rows) {
      scales[kindOf(name)] = std::max(scales[kindOf(name)], row.norm());
    }
  }
  std::vector<std::string> names;
  for (const auto& [name, rows] : expected.rows) {
    const auto others = found.rows.find(name);
    double worst =
        others != found.rows.end() && others->second.size() == rows.size() ? 0 : HUGE_VAL;
    for (auto row = rows.begin(); row != rows.end() && std::isfinite(worst); ++row) {
      const auto other = others->second.find(row->first);
      worst = other == others->second.end() ? HUGE_VAL
                                            : std::max(worst, (other->second - row->second).norm());
    }
    if (!(worst <= share * scales[kindOf(name)])) {
      names.push_back(text(name, " by ", worst / scales[kindOf(name)]));
    }
  }
  return names;
}

template <class Settings>
Starter starterOf(const Model& model, const Settings& settings) {
  return [=](const RunSettings& run) {
    Settings own = settings;
    own.ranks = run.ranks;
    own.threads = run.threads;
    own.seededModel = run.seededModel;
    return simulate(model, own);
  };
}

Body block(const Vector3& low, const Vector3& high, const Material& material,
           const Vector3& velocity = Vector3::Zero()) {
  Body body = solidBody(boxFacets(low, high), material);
  body.velocity = velocity;
  return body;
}

Model inTray(int dimension, std::vector<Body> bodies) {
  Model model = modelOf(dimension, std::move(bodies));
  const Vector3 depth(0, 0, 0.1 * (dimension - 2));
  Wall& wall = model.walls.emplace_back();
  wall.facets = boxFacets(-depth, Vector3(1, 1, 0) + depth);
  wall.friction = 0.3;
  model.gravity = {0, -9.81, 0};
  return model;
}

// Two glued and graded halves, with a roller at one end and a load on the other.
Model gluedBeam(int dimension) {
  const Vector3 depth(0, 0, 0.047 * (dimension - 2));
  Model model = modelOf(
      dimension,
      {block(-depth, Vector3(0.4, 0.113, 0) + depth, elastic(1e6, 0.1, 1000)),
       block(Vector3(0.4, 0, 0) - depth, Vector3(0.93, 0.113, 0) + depth, elastic(2e6, 0.4, 500))});
  model.bodies[1].bondsToTouching = true;
  model.bodies[1].fields["YoungsModulus"] =
      fieldOf([](const Vector3& at) { return Eigen::VectorXd::Constant(1, 1e6 * (1 + at.x())); });
  model.supports.push_back({upTo(0), {true, false, true}, {0.01, 0, 0}});
  Load& load = model.loads.emplace_back();
  load.targets = {{1, halfSpaceRegion({0, 0.113, 0}, {0, -1, 0})}};
  load.force = {0, -50, 0};
  model.gravity = {0, -1, 0};
  return model;
}

Material grains(double size) {
  Material material = rigid(1e6, 0);
  material.name = "Sand";
  material.parameters.insert({{"GrainSize", size}, {"FrictionAngle", 30}});
  material.parameters["SizeRatio"] = 1.3;
  material.parameters["RollingFriction"] = 0.1;
  return material;
}

Body copiesOf(Body body, int copies, const Vector3& middle) {
  body.insertion.copies = copies;
  body.insertion.rate = 200;
  body.insertion.placement = Eigen::Translation3d(middle) * Eigen::Scaling(0.2, 0.05, 0.0);
  return body;
}

// Sand, liquid, clumps and elastic blocks that slide to one side, and out through a hole there.
Model mixedPour() {
  const Vector3 speed(2, -1, 0);
  Model model = inTray(
      2, {block({0.05, 0, 0}, {0.4, 0.12, 0}, grains(0.02), speed),
          block({0.42, 0, 0}, {0.7, 0.12, 0}, liquid(2e5, 1, 1000), speed),
          copiesOf(block({0, 0, 0}, {0.06, 0.03, 0}, rigid(1e6, 0), speed), 7, {0.3, 0.2, 0}),
          copiesOf(block({0, 0, 0}, {0.06, 0.06, 0}, elastic(1e6, 0.3, 1000), speed), 3,
                   {0.7, 0.22, 0}),
          block({0.74, 0, 0}, {0.9, 0.1, 0}, elastic(1e6, 0.3, 1000), speed)});
  Wall& outlet = model.walls.emplace_back();
  outlet.facets = {segment({0.97, 0, 0}, {0.97, 0.2, 0})};
  outlet.outlet = true;
  Load& load = model.loads.emplace_back();
  load.type = LoadType::Acceleration;
  load.targets = {{0, halfSpaceRegion({0.3, 0, 0}, {1, 0, 0})}, {2}};
  load.acceleration = {20, 0, 0};
  return model;
}

Model everyMaterial(int dimension) {
  std::vector<Body> bodies;
  const Vector3 depth(0, 0, 0.04 * (dimension - 2));
  for (const Material& material : {sand(), liquid(1e5, 1, 1000), rigid(1e6, 0), rigid(1e6, 0),
                                   brittle(1e6, 1e4), metal(), snow()}) {
    const Vector3 low(0.03 + 0.125 * static_cast<double>(bodies.size()), 0.01, 0);
    bodies.push_back(block(low - depth, low + Vector3(0.12, 0.2, 0) + depth, material,
                           {3 - 4 * low.x(), -1, 0}));
  }
  Model model = inTray(dimension, std::move(bodies));
  // A blade that has sand on both sides.
  Wall& blade = model.walls.emplace_back();
  blade.facets = {dimension == 2 ? segment({0.09, 0, 0}, {0.09, 0.15, 0})
                                 : Facet{{{0.09, 0, -0.1}, {0.09, 0, 0.1}, {0.09, 0.2, 0}}}};
  blade.velocity = {1, 0, 0};
  return model;
}

// Two streams and brittle copies enter, and some of all leaves.
Model throughflow() {
  Model model =
      inTray(2, {block({0.3, 0, 0}, {0.36, 0.06, 0}, liquid(1e5, 1, 1000), {3, 0, 0}),
                 block({0.46, 0.1, 0}, {0.52, 0.16, 0}, sand(), {0, -3, 0}),
                 copiesOf(block({0, 0, 0}, {0.09, 0.04, 0}, brittle(1e6, 1e4), {0, -5, 0}), 3,
                          {0.75, 0.06, 0}),
                 block({0.42, 0.01, 0}, {0.46, 0.05, 0}, rigid(1e6, 0), {2, 0, 0})});
  model.bodies[0].insertion.streams = model.bodies[1].insertion.streams = true;
  Wall& outlet = model.walls.emplace_back();
  outlet.facets = {segment({0.5, 0, 0}, {0.5, 0.06, 0})};
  outlet.outlet = true;
  return model;
}

// The two halves of a held strip are thrown at each other.
Model foldingStrip() {
  Model model = modelOf(2, {block({-0.2, 0, 0}, {0.2, 0.03, 0}, elastic(1e5, 0.3, 1000))});
  model.bodies[0].fields["Velocity"] =
      fieldOf([](const Vector3& at) { return Vector3(0, 25 * std::abs(at.x()), 0); });
  model.supports.push_back({{{0, sphereRegion({0, 0, 0}, 0.015)}}});
  return model;
}

struct Divided {
  std::string name;
  Starter start;
  double time;
  double tolerance;
};

// MPM's sums over ranks meet floats, and DEM's contacts are in floats.
std::vector<Divided> dividedScenes() {
  mpm::Settings lively = mpmSettings(0.02);
  lively.cubic = lively.flip = lively.rasterisedVolumes = true;
  dem::Settings damped = demSettings(0.02);
  damped.bondDamping = 0.1;
  damped.globalDamping = 0.5;
  damped.law = dem::BondLaw::cubic(100);
  return {{"ClassroomBeam", starterOf(classroomBeam(), demSettings(0)), 0.5, 1e-9},
          {"GluedLattice2D", starterOf(gluedBeam(2), damped), 0.05, 1e-9},
          {"GluedLattice3D", starterOf(gluedBeam(3), demSettings(0.025)), 0.02, 1e-9},
          {"MixedPour", starterOf(mixedPour(), demSettings(0.02)), 0.05, 1e-3},
          {"GluedPoints2D", starterOf(gluedBeam(2), lively), 0.02, 1e-6},
          {"GluedPoints3D", starterOf(gluedBeam(3), mpmSettings(0.03)), 0.01, 1e-6},
          {"ThreeBlocks", starterOf(threeBlocks(500), mpmSettings(1.0 / 64)), 0.1, 1e-6},
          {"Throughflow", starterOf(throughflow(), mpmSettings(0.015)), 0.04, 1e-5},
          {"FoldingStrip", starterOf(foldingStrip(), mpmSettings(0.01)), 0.14, 1e-5},
          {"EveryMaterial2D", starterOf(everyMaterial(2), mpmSettings(0.015)), 0.03, 1e-5},
          {"EveryMaterial3D", starterOf(everyMaterial(3), mpmSettings(0.04)), 0.015, 1e-5}};
}

TEST(OnRanks, ARunIsTheSerialOneToRounding) {
  for (const auto& [name, start, time, tolerance] : dividedScenes()) {
    const Outcome serial = runOn(1, start, {time / 2, time});
    for (const int count : {2, 3, 4}) {
      EXPECT_THAT(misfits(serial, runOn(count, start, {time / 2, time}), tolerance),
                  testing::IsEmpty())
          << name << " on " << count;
    }
  }
}

TEST(OnRanks, TheMixedPourLosesGrainsAndFragmentsByItsOutlet) {
  const Outcome divided = runOn(3, starterOf(mixedPour(), demSettings(0.02)), {0.4});
  EXPECT_EQ(divided.total("Inserted"), 10);
  EXPECT_GT(divided.total("Removed"), 20);
  const Outcome first = runOn(1, starterOf(mixedPour(), demSettings(0.02)), {0.05});
  EXPECT_GT(first.total("Removed"), 0);
  const auto allMass = [](const Outcome& outcome) {
    return outcome.total("Mass") + outcome.total("RemovedMass");
  };
  EXPECT_NEAR(allMass(divided) / allMass(first), 1, 1e-13);
  EXPECT_NEAR(divided.total("EnergyError"), 0, 0.02 * divided.total("DissipatedEnergy"));
}

TEST(OnRanks, CheckpointsResumeOnAnyNumber) {
  for (const auto& [name, start, time, tolerance] : dividedScenes()) {
    const double half = time / 2;
    const Outcome early = runOn(3, start, {half});
    const Outcome late = runOn(3, start, {half, time});
    EXPECT_THAT(misfits(late, runOn(3, start, {time}, early.checkpoints), 0), testing::IsEmpty())
        << name;
    Outcome moved = early;
    for (const int count : {2, 1, 4}) {
      moved = runOn(count, start, {}, moved.checkpoints);
      EXPECT_THAT(misfits(early, moved, 1e-6), testing::IsEmpty()) << name << " to " << count;
    }
    // The order of particles in a tile changes, and with it the rounding of floats.
    EXPECT_THAT(misfits(late, runOn(4, start, {time}, moved.checkpoints), 1e-3), testing::IsEmpty())
        << name;
  }
}

TEST(RandomScenes, APeriodicCellIsTheSerialOneAndResumesOnAnyNumber) {
  for (int seed = 0; seed < 4; ++seed) {
    const int count = 2 + seed / 2;
    const Starter typed = starterOf(randomShearCell(seed), demSettings(0.01, 2.5e-5));
    const Outcome serial = runOn(1, typed, {0.01, 0.02});
    EXPECT_GT(serial.total("Wall0WornVolume"), 0) << seed;
    const Outcome early = runOn(count, typed, {0.01});
    EXPECT_THAT(misfits(serial, runOn(1, typed, {0.02}, early.checkpoints), 1e-3),
                testing::IsEmpty())
        << seed;

    const Starter automatic = starterOf(randomShearCell(seed), demSettings(0.01));
    const Outcome resumed =
        runOn(count, automatic, {0.02}, runOn(count, automatic, {0.01}).checkpoints);
    EXPECT_THAT(misfits(runOn(count, automatic, {0.01, 0.02}), resumed, 0), testing::IsEmpty())
        << seed;
  }
}

TEST(RandomScenes, SeveralRanksSeedAndStartAsOneDoes) {
  for (int seed = 200; seed < 232; ++seed) {
    RandomScene scene(seed);
    scene.addConstraints();
    // Bonds at a border may break in another order, so none may break here.
    for (Body& body : scene.model.bodies) {
      if (typeOf(body.material).has(materials::Breaks)) {
        body.material.parameters.at("TensileStrength") *= 1e3;
      }
    }
    const Starter start = [&](const RunSettings& run) { return scene.start(run); };
    EXPECT_THAT(misfits(runOn(1, start, {0.001}), runOn(2 + seed % 5, start, {0.001}), 1e-5),
                testing::IsEmpty())
        << seed;
  }
}

// The second run is told another resolution, so it can agree only by taking the stored model.
template <class Settings>
void expectSameFromStoredModel(const Model& model, const Settings& settings,
                               const Settings& other) {
  for (const int count : {1, 3}) {
    std::vector<Checkpoint> stored(count);
    const auto with = [&](const Settings& own, bool reads) -> Starter {
      return [&, reads](RunSettings run) {
        Checkpoint& columns = stored[run.ranks.rank()];
        const Archive archive = reads ? Archive::reading(columns) : Archive::writing(columns);
        run.seededModel = &archive;
        return starterOf(model, own)(run);
      };
    };
    const Outcome seeded = runOn(count, with(settings, false), {0.02});
    EXPECT_EQ(runOn(count, with(other, true), {0.02}).rows, seeded.rows) << count;
  }
}

TEST(OnRanks, AStoredModelGivesTheFramesOfTheSeededOne) {
  expectSameFromStoredModel(gluedBeam(3), demSettings(0.03), demSettings(0.04));
  expectSameFromStoredModel(mixedPour(), demSettings(0.02), demSettings(0.03));
  expectSameFromStoredModel(gluedBeam(2), mpmSettings(0.03), mpmSettings(0.04));
  expectSameFromStoredModel(everyMaterial(2), mpmSettings(0.03), mpmSettings(0.04));
}

TEST(OnRanks, ALongPourKeepsItsMassAndEnergyAndStaysEven) {
  Model model = inTray(2, {block({0, 0, 0}, {0.3, 0.5, 0}, grains(0.02))});
  model.gravity.x() = 8;
  const Starter start = starterOf(model, demSettings(0.02));
  const Outcome serial = runOn(1, start, {0.6});
  for (const int count : {2, 3, 4}) {
    const Outcome divided = runOn(count, start, {0.6});
    EXPECT_EQ(divided.rows.at("Mass").size(), serial.rows.at("Mass").size());
    EXPECT_EQ(divided.total("Particles"), serial.total("Particles"));
    EXPECT_NEAR(divided.total("Mass") / serial.total("Mass"), 1, 1e-14);
    EXPECT_NEAR(divided.total("PotentialEnergy") / serial.total("PotentialEnergy"), 1, 0.03);
    EXPECT_LT(std::abs(divided.total("EnergyError") / divided.total("PotentialEnergy")), 0.01);
    EXPECT_THAT(divided.counts,
                testing::Each(testing::Lt(1.1 * serial.total("Particles") / count)));
  }
}

TEST(OnRanks, ABarBreaksAcrossThem) {
  for (const double fractureEnergy : {0.0, 20.0}) {
    Model model = inTray(2, {block({0.2, 0.005, 0}, {0.8, 0.2, 0}, brittle(1e7, 1e5), {0, -6, 0})});
    model.bodies[0].material.parameters["FractureEnergy"] = fractureEnergy;
    model.bodies[0].angularVelocity.z() = 5;
    const Starter start = starterOf(model, demSettings(0.015));
    const Outcome serial = runOn(1, start, {0.02});
    const Outcome divided = runOn(4, start, {0.02});
    ASSERT_GT(serial.total("BrokenBonds"), 100);
    EXPECT_NEAR(divided.total("CrackEnergy") / serial.total("CrackEnergy"), 1, 0.15);
    EXPECT_NEAR(divided.total("EnergyError"), 0, 0.02 * serial.total("CarriedEnergy"));
    const auto bondsOf = [](const Outcome& outcome) {
      return static_cast<double>(outcome.rows.at("BondForce").size()) +
             outcome.total("BrokenBonds");
    };
    EXPECT_EQ(bondsOf(divided), bondsOf(serial));
    EXPECT_THAT(misfits(divided, runOn(3, start, {}, divided.checkpoints), 1e-6),
                testing::IsEmpty());
  }
}

TEST(OnRanks, AQuasiStaticRunKeepsTheSerialPace) {
  Model model = inTray(2, {block({0.2, 0, 0}, {0.8, 0.2, 0}, elastic(1e6, 0.3, 1000), {0, 0, 0})});
  dem::Settings settings = demSettings(0.05);
  settings.quasiStatic = true;
  const Starter start = starterOf(model, settings);
  const Outcome serial = runOn(1, start, {0.02});
  const Outcome divided = runOn(2, start, {0.02});
  EXPECT_EQ(divided.total("Steps"), serial.total("Steps"));
  EXPECT_NEAR(divided.total("ElasticEnergy") / serial.total("ElasticEnergy"), 1, 1e-4);
}

TEST(OnRanks, ThoseWithoutParticlesAreFine) {
  Model model = inTray(3, {pointBody({{0.5, 0.11, 0}}, rigid(1e6, 0.05))});
  model.bodies[0].velocity.y() = -1;
  for (const Starter& start :
       {starterOf(model, demSettings(0.1)), starterOf(model, mpmSettings(0.1))}) {
    EXPECT_THAT(misfits(runOn(1, start, {0.1}), runOn(4, start, {0.1}), 1e-9), testing::IsEmpty());
  }
}

TEST(OnRanks, AnErrorOrAStopOnOneReachesAll) {
  for (const int culprit : {0, 2}) {
    const auto errors = onRanks(3, [&](const Ranks& ranks) {
      dem::Settings settings;
      settings.threads = 1;
      settings.ranks = ranks;
      const auto simulation = dem::simulate(classroomBeam(), settings);
      int steps = 0;
      EXPECT_FALSE(
          simulation->advanceTo(1, [&] { return ++steps < 5 || ranks.rank() != culprit; }));
      EXPECT_EQ(steps, 5);
      about("Stepping", [&] {
        simulation->advanceTo(
            1, [&] { return ranks.rank() != culprit ? true : throw Error("It broke."); });
      });
    });
    EXPECT_THAT(errors, testing::Each("Stepping: It broke."));
  }
}

TEST(OnRanks, AHostileValueEndsAllAlike) {
  for (int seed = 0; seed < 100; ++seed) {
    RandomScene scene(seed);
    scene.addConstraints();
    scene.spoil();
    const auto errors = onRanks(3, [&](const Ranks& ranks) {
      RunSettings run{0, 1};
      run.ranks = ranks;
      const auto simulation = scene.start(run);
      int steps = 0;
      if (simulation->advanceTo(0.002, [&] { return ++steps < 10; })) {
        EXPECT_TRUE(simulation->frame().positions.allFinite()) << seed;
      }
    });
    EXPECT_THAT(errors, testing::Each(errors[0])) << seed;
  }
}

}  // namespace
}  // namespace pm::test
