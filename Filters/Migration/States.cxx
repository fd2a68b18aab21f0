// What each solver stored in formats 1 and 2, in its order, and the columns that that becomes.
// Neighbour lists and partitions are left behind, so a run goes on to within rounding.

#include <numeric>
#include <set>
#include <sstream>

#include "Core/Model/Error.h"
#include "Core/State/Archive.h"
#include "Filters/Migration/Records.h"
#include "Filters/Timeline/EarlierFormats.h"

namespace pm::migration {
namespace {

const std::string sphere =
    "d3 Position d3 Velocity d3 Spin d Radius d InverseMass f Softness f ExcessDensity i Id "
    "i Piece i Surface b Role";
const std::string wallLoad = "d3 Force d3 Torque d Power d LossyPower";

// The bodies that have a table of their own in today's format.
std::set<int> bodiesWith(const std::string& table, const std::string& column, const Model& model,
                         const Checkpoint& start) {
  std::set<int> bodies;
  for (int body = 0; body < static_cast<int>(model.bodies.size()); ++body) {
    if (start.count(text(table, body, "/", column)) != 0) {
      bodies.insert(body);
    }
  }
  return bodies;
}

// Between slots.
struct Touch {
  int first;
  int second;
  std::array<float, 8> memory;
};

std::vector<Touch> readTouches(Reader& reader) {
  constexpr int constantRows = 11;
  constexpr int group = 16;
  const int listed = reader.one("i Count").get<int>("Count");
  const int chunkSize = std::clamp(listed / 16, 128, 2048);
  std::vector<Touch> touches;
  for (int chunk = 0; 1L * chunk * chunkSize < listed; ++chunk) {
    const Records range = reader.one("i First i End b Rolls");
    const Records foreign = reader.list("i Slot");
    const Records ends = reader.list("i First i Second");
    reader.skip(constantRows);
    const Records memory = reader.list("f Number");
    const int first = range.get<int>("First");
    const int own = range.get<int>("End") - first;
    const auto slotOf = [&](int ball) {
      return ball < own ? first + ball : foreign.get<int>("Slot", ball - own - 2);
    };
    const int rows = range.get<char>("Rolls") != 0 ? 8 : 5;
    for (int pair = 0; pair < ends.count(); ++pair) {
      Touch touch{ends.get<int>("First", pair), ends.get<int>("Second", pair), {}};
      for (int row = 0; row < rows; ++row) {
        touch.memory[row] =
            memory.get<float>("Number", (pair / group * rows + row) * group + pair % group);
      }
      // A pair across two chunks is in both lists, and its first sphere is in one.
      if (touch.first < own && touch.memory[0] >= 0) {
        touches.push_back({slotOf(touch.first), slotOf(touch.second), touch.memory});
      }
    }
  }
  return touches;
}

class DemMigration {
 public:
  DemMigration(Reader& reader, Checkpoint& columns, const Model& model, const Checkpoint& start)
      : reader_(reader), columns_(columns), model_(model), start_(start) {}

  void read(const Entries& entries, bool hasRanks) {
    // Several ranks named their particles by index, and stored the global ids near the end.
    if (hasRanks) {
      findGlobalIds(entries);
    }
    const Records run = reader_.one(
        "d Work/External d Work/Dissipated d Lattices/FreeTravel d Walls/ImpulseDuration "
        "b Lattices/HasNewCracks b - d - i Step/GoverningLimit i Step/GoverningBody");
    run.copyTo(columns_, "");
    columns_.at("Work/External").scope = columns_.at("Work/Dissipated").scope = Scope::Total;
    reader_.list(wallLoad).copyTo(columns_, "WallImpulses", Scope::Total);
    reader_.one("d Speed d RecentSpeed d PeakSpeed d CriticalRate i CriticalId b CriticalByDamping")
        .copyTo(columns_, "Step");
    readParticles();
    readContacts();
    const Records clumps = reader_.list(
        "i Id i Size d Mass d3 RestCentre d9 InverseInertia d3 Centre d3 Velocity q Turn "
        "d3 AngularMomentum d3 Spin d3 Force d3 Torque i Contacts d2 -");
    copyRows(clumps.where([&](int row) { return clumps.get<int>("Size", row) > 0; }), "Clumps");
    if (start_.count("Lattices/Origin") != 0) {
      readLattices();
    }
  }

 private:
  // After them come the ghosts, the migrants' 8 entries, a list for each body after their count,
  // and the partition's 2.
  void findGlobalIds(const Entries& entries) {
    Reader tail(entries);
    tail.skip(std::max(tail.left() - 13 - static_cast<int>(model_.bodies.size()), 0));
    globalIds_ = tail.list("i Id");
    ghosts_ = tail.list("i Id i - i -");
  }
  int globalId(int index) const { return globalIds_ ? globalIds_->get<int>("Id", index) : index; }
  void copyRows(const Records& records, const std::string& table) {
    records.mapped("Id", [&](int index) { return globalId(index); })
        .copyTo(columns_, table, Scope::Rows);
  }
  void writeIds(const std::string& table, const std::vector<int>& indices) {
    Archive::writing(columns_).rows(table).write("Id", indices.size(),
                                                 [&](int row) { return globalId(indices[row]); });
  }

  void readParticles() {
    reader_.one("i Removed d RemovedMass d Energy").copyTo(columns_, "Throughput", Scope::Total);
    const std::vector<char>& presence = reader_.next();
    for (int index = 0; index < static_cast<int>(presence.size()); ++index) {
      if (presence[index] != 0) {
        present_.push_back(index);
      }
    }
    writeIds("Particles", present_);
    copyRows(reader_.list(sphere + " d Time"), "FreeFalls");
    const std::set<int> inserted = bodiesWith("Inserter", "Inserted", model_, start_);
    for (const int body : inserted) {
      const Records inserter = reader_.one("l313 Words i Inserted");
      std::string random;
      for (const std::uint64_t word : inserter.get<std::array<std::uint64_t, 313>>("Words")) {
        random += std::to_string(word) + ' ';
      }
      int count = inserter.get<int>("Inserted");
      const Table table = Archive::writing(columns_).shared(text("Inserter", body));
      table("Random", random);
      table("Inserted", count);
    }
    const std::vector<int> placed = inserted.empty() ? std::vector<int>() : present_;
    Records(inserted.empty() ? std::vector<char>() : reader_.next(), "d3 RestPosition")
        .rows(placed)
        .copyTo(columns_, "Copies", Scope::Rows);
    writeIds("Copies", placed);
  }

  void readContacts() {
    const Records state = reader_.one("d18 - i - b2 - b HasLiquid");
    state.copyTo(columns_, "Contacts");
    const Records spheres = reader_.list(sphere);
    const Records loads =
        reader_.list("d3 Force d3 Torque f3 LossyForce f Stiffness f Damping i Contacts");
    const int slotCount = reader_.one("i Slots i -").get<int>("Slots");
    requireWithin(slotCount, spheres.count() + 1);
    std::vector<int> slots(slotCount);
    std::iota(slots.begin(), slots.end(), 0);
    const auto idAt = [&](int slot) {
      return slot < slotCount || !ghosts_ ? globalId(spheres.get<int>("Id", slot))
                                          : ghosts_->get<int>("Id", slot - slotCount);
    };
    copyRows(spheres.rows(slots), "Spheres");
    loads.rows(slots).copyTo(columns_, "Spheres", Scope::Rows);
    reader_.skip(2);
    reader_.list(wallLoad).copyTo(columns_, "WallLoads", Scope::Total);
    const Records leaving = reader_.list("i Id");
    std::set<int> atOutlet;
    for (int row = 0; row < leaving.count(); ++row) {
      atOutlet.insert(leaving.get<int>("Id", row));
    }
    Archive::writing(columns_).rows("Spheres").write("TouchesOutlet", slotCount, [&](int slot) {
      return static_cast<char>(atOutlet.count(spheres.get<int>("Id", slot)));
    });
    reader_.one("d UnitLength d UnitMass d UnitTime").copyTo(columns_, "Contacts");

    const std::vector<Touch> touches = readTouches(reader_);
    const auto* first = reinterpret_cast<const char*>(touches.data());
    Records({first, first + touches.size() * sizeof(Touch)},
            "i Id i OtherId f ForgivenOverlap f ClosingSpeed f3 Shear f3 Rolling")
        .mapped("Id", idAt)
        .mapped("OtherId", idAt)
        .copyTo(columns_, "PairContacts", Scope::Rows);
    reader_.joined("b -");
    reader_.joined("b -");
    reader_
        .joined("i Id i Wall d3 Normal d Gap d ForgivenOverlap d ClosingSpeed d3 Shear d3 Rolling")
        .mapped("Id", idAt)
        .copyTo(columns_, "WallContacts", Scope::Rows);
    reader_.skip(1);
    reader_.joined("b -");
    std::vector<char> liquid = reader_.next();
    liquid.resize(std::max(liquid.size(), slots.size() * 4 * sizeof(double)));
    Records(liquid, "d LiquidCompression d LiquidPush d LiquidDamper d LiquidViscosity")
        .rows(slots)
        .copyTo(columns_, "Spheres", Scope::Rows);
  }

  void readLattices() {
    constexpr int padding = 8;
    columns_["Lattices/Origin"] = start_.at("Lattices/Origin");
    reader_.one("d SquaredSpeed d Stiffening d -").copyTo(columns_, "Lattices");
    reader_.skip(1);
    const Records inverseMasses = reader_.list("d Number");
    std::vector<int> sites;
    std::copy_if(present_.begin(), present_.end(), std::back_inserter(sites), [&](int index) {
      return index + padding < inverseMasses.count() &&
             inverseMasses.get<double>("Number", index + padding) > 0;
    });
    Points positions(sites.size(), Vector3::Zero());
    Points velocities = positions;
    for (int axis = 0; axis < model_.dimension; ++axis) {
      for (Points* vectors : {&positions, &velocities}) {
        const Records values = reader_.list("d Number");
        for (std::size_t row = 0; row < sites.size(); ++row) {
          (*vectors)[row][axis] = values.get<double>("Number", sites[row] + padding);
        }
      }
    }
    writeIds("Sites", sites);
    Archive::writing(columns_).rows("Sites")("Position", positions);
    Archive::writing(columns_).rows("Sites")("Velocity", velocities);
    reader_.one("d Energy i -").copyTo(columns_, "Cracks", Scope::Total);
    copyRows(reader_.list("l - i Id i OtherId d3 - d IntactShare d SpentEnergy")
                 .mapped("OtherId", [&](int index) { return globalId(index); }),
             "DamagedBonds");
  }

  Reader& reader_;
  Checkpoint& columns_;
  const Model& model_;
  const Checkpoint& start_;
  std::optional<Records> globalIds_;
  std::optional<Records> ghosts_;
  std::vector<int> present_;
};

// The names of a law's rows, in their order then.
std::vector<std::string> stateNames(const std::string& law, int dimension) {
  const std::map<std::string, std::string> names = {
      {"Elastic", "LeftCauchyGreen##"},
      {"Snow", "PlasticVolumeRatio LeftCauchyGreen##"},
      {"Sand", "PlasticStrain Gap ElasticStrain##"},
      {"Brittle", "Damage Gap ElasticStrain##"},
      {"Metal", dimension == 2 ? "PlasticStrain ElasticStrain## ThicknessStrain"
                               : "PlasticStrain ElasticStrain##"},
      {"Liquid", "Dilation DilationGradient#"},
      {"Rigid", ""},
      {"Points", "Anchor# Travel# Velocity# RateX# RateY# " +
                     std::string(dimension == 2 ? "" : "RateZ# ") + "Mass"}};
  const std::array<std::string, 3> endings = {"", dimension == 2 ? "X Y" : "X Y Z",
                                              dimension == 2 ? "XX YY XY" : "XX YY ZZ XY XZ YZ"};
  requireFit(names.count(law) != 0);
  std::vector<std::string> rows;
  std::istringstream words(names.at(law));
  for (std::string word; words >> word;) {
    const std::string stem = word.substr(0, word.find('#'));
    std::istringstream parts(endings[word.size() - stem.size()]);
    std::string part;
    parts >> part;
    do {
      rows.push_back(stem + part);
    } while (parts >> part);
  }
  return rows;
}

void readPoints(Reader& reader, bool hasRanks, Checkpoint& columns, const Model& model,
                const Checkpoint& start) {
  for (const char* name : {"Grid/CellSize", "Grid/Origin", "Grid/MassUnit", "Kinds/Body"}) {
    columns[name] = start.at(name);
  }
  const std::set<int> rigid = bodiesWith("RigidBody", "Centre", model, start);
  std::vector<const std::vector<char>*> rows;
  while (reader.left() > 8 + static_cast<int>(rigid.size()) + (hasRanks ? 2 : 0)) {
    rows.push_back(&reader.next());
  }
  const Records ids = reader.list("i Id");
  const Records runs = reader.list("l Key i Field i - i Kind i First i Count");
  runs.copyTo(columns, "Runs", Scope::Rows);
  Archive::writing(columns).rows("Runs").write("Block", runs.count(), [&](int run) {
    const auto key = runs.get<std::int64_t>("Key", run);
    const auto along = [&](int axis) {
      return static_cast<int>((key >> (21 * axis)) % (1 << 21)) - (1 << 20);
    };
    return std::array{along(0), along(1), along(2)};
  });

  const std::vector<int> bodies = Archive::reading(start).shared("Kinds").read<int>("Body");
  std::map<std::string, std::vector<int>> slots = {{"Points", {}}};
  for (const Body& body : model.bodies) {
    slots[body.material.name];
  }
  for (int run = 0; run < runs.count(); ++run) {
    const int kind = runs.get<int>("Kind", run);
    const int first = runs.get<int>("First", run);
    requireWithin(kind, bodies.size());
    requireWithin(first, ids.count());
    requireWithin(runs.get<int>("Count", run), ids.count() - first + 1);
    for (int slot = first; slot < first + runs.get<int>("Count", run); ++slot) {
      slots.at("Points").push_back(slot);
      slots.at(model.bodies[bodies[kind]].material.name).push_back(slot);
    }
  }
  ids.rows(slots.at("Points")).copyTo(columns, "Points", Scope::Rows);
  for (const auto& [table, own] : slots) {
    std::size_t row = table == "Points" ? 0 : stateNames("Points", model.dimension).size();
    for (const std::string& name : stateNames(table, model.dimension)) {
      requireFit(row < rows.size());
      Records(*rows[row++], "f " + name).rows(own).copyTo(columns, table, Scope::Rows);
    }
  }

  for (const int body : rigid) {
    const std::string table = text("RigidBody", body);
    reader.one("d3 Centre q Turn d3 Momentum d3 AngularMomentum d3 Velocity d3 Spin")
        .copyTo(columns, table);
    for (const char* name : {"/Mass", "/RestCentre", "/InverseInertia"}) {
      columns[table + name] = start.at(table + name);
    }
  }
  reader.one("l BrokenPoints").copyTo(columns, "Pieces");
  reader.one("f SquaredSpeed f SignalSpeed f Stray").copyTo(columns, "Step");
  reader.skip(2);
  reader.list("d3 Force").copyTo(columns, "Walls", Scope::Total);
  reader.list("d3 Reaction").copyTo(columns, "Supports", Scope::Total);
}

void readEquilibrium(Reader& reader, Checkpoint& columns, int dimension, const Checkpoint& start) {
  columns["Joints/RestPosition"] = start.at("Joints/RestPosition");
  for (const char* name : {"Displacement", "LastChange", "Reaction"}) {
    reader.list(text("d", dimension, " ", name)).copyTo(columns, "Joints", Scope::Rows);
  }
  reader.one("d Residual").copyTo(columns, "Newton");
  reader.one("d ForceScale").copyTo(columns, "Newton");
}

}  // namespace

Checkpoint stateOf(const Entries& state, int rankCount, const Model& model,
                   const Checkpoint& start) {
  Reader reader(state);
  Checkpoint columns;
  reader.one("d Time d LastStep l Steps").copyTo(columns, "Clock");
  if (start.count("Joints/RestPosition") != 0) {
    readEquilibrium(reader, columns, model.dimension, start);
  } else if (start.count("Grid/CellSize") != 0) {
    readPoints(reader, rankCount > 1, columns, model, start);
  } else {
    DemMigration(reader, columns, model, start).read(state, rankCount > 1);
  }
  return columns;
}

}  // namespace pm::migration
