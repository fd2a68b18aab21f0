#include "Core/FEA/InputDeck.h"

#include <iomanip>
#include <map>
#include <numeric>
#include <set>

#include "Core/FEA/Constraints.h"
#include "Core/FEA/ContactPairs.h"
#include "Core/FEA/Ground.h"
#include "Core/Implicit/Knots.h"
#include "Core/Materials/HardeningCurve.h"

namespace pm::fea {
namespace {

class DeckWriter {
 public:
  DeckWriter(const Scene& scene, const statics::Structure& structure, const Settings& settings,
             std::ostream& deck)
      : scene_(scene),
        model_(scene.model),
        structure_(structure),
        settings_(settings),
        deck_(deck),
        joints_(jointsOf(scene)),
        isTimed_(settings.analysis == Analysis::Equilibrium ||
                 settings.analysis == Analysis::Dynamic),
        endTime_(isTimed_ ? std::max(settings.endTime(), settings.frameInterval) : 1) {}

  void write() {
    if (hasSoil(scene_) || model_.waterTable || settings_.isSettled) {
      throw Error("An input deck cannot state soil, a water table or InitialState Settled, since ",
                  "CalculiX 2.20 has none of them. Use Elastic or Metal, unstressed and dry.");
    }
    deck_ << std::setprecision(12) << "*HEADING\nWritten by ParticleMechanics\n*NODE, NSET=NALL\n";
    for (int node = 0; node < static_cast<int>(joints_.size()); ++node) {
      if (joints_[node] == node) {
        writeNode(node + 1, scene_.mesh.nodes[node]);
      }
    }
    for (int body = 0; body < static_cast<int>(scene_.seeds.size()); ++body) {
      writeBody(body);
    }
    if (structure_.canTouch()) {
      writeContact(ContactPairs(scene_, true, 1));
    }
    writeSetsAndAmplitudes();
    writeSteps();
  }

 private:
  template <class First, class... Rest>
  void line(const First& first, const Rest&... rest) {
    deck_ << first;
    ((deck_ << ", " << rest), ...);
    deck_ << '\n';
  }
  void writeNode(int number, const Vector3& place) {
    line(number, model_.isAxisymmetric() ? std::max(place.x(), 0.0) : place.x(), place.y(),
         place.z());
  }
  int numberOf(int node) const { return joints_[node] + 1; }
  int sideOf(const Face& face) const {
    return model_.dimension == 2 ? (face.opposite + 1) % 3 + 1
                                 : std::array{3, 4, 2, 1}[face.opposite];
  }
  std::string typeOf(const Body& body, int nodes) const {
    return text(model_.dimension == 3
                    ? "C3D"
                    : std::array{"CPS", "CPE", "CAX"}[static_cast<int>(body.planeState)],
                nodes);
  }
  void writeSection(const std::string& name, const Body& body) {
    deck_ << "*SOLID SECTION, ELSET=" << name << ", MATERIAL=" << name << '\n';
    if (model_.dimension == 2 && !model_.isAxisymmetric()) {
      line(body.thickness);
    }
  }

  // Cells of a graded body get a material for each set of values.
  void writeBody(int index) {
    const Body& body = model_.bodies[index];
    const std::vector<int> cells = scene_.cellsOf(index);
    const Points centres = scene_.centresOf(cells);
    const bool yields = isTimed_ && scene_.seeds[index].type().has(materials::Yields);
    std::vector<Eigen::ArrayXd> values;
    for (const char* name :
         {"YoungsModulus", "PoissonsRatio", "Density", "YieldStress", "HardeningModulus"}) {
      values.push_back(parameterAt(body, name, centres, 0));
    }
    deck_ << "*ELEMENT, TYPE=" << typeOf(body, static_cast<int>(scene_.mesh.cells.rows()))
          << ", ELSET=EALL\n";
    std::map<std::array<double, 5>, std::vector<int>> kinds;
    for (Eigen::Index i = 0; i < values[0].size(); ++i) {
      deck_ << cells[i] + 1;
      for (const int node : scene_.mesh.cells.col(cells[i])) {
        deck_ << ", " << numberOf(node);
      }
      deck_ << '\n';
      kinds[{values[0][i], values[1][i], values[2][i], values[3][i], values[4][i]}].push_back(
          cells[i]);
    }
    int kind = 0;
    for (const auto& [own, members] : kinds) {
      const std::string name = text("BODY", index, "_", kind++);
      deck_ << "*ELSET, ELSET=" << name << '\n';
      for (const int cell : members) {
        line(cell + 1);
      }
      deck_ << "*MATERIAL, NAME=" << name << "\n*ELASTIC\n";
      line(own[0], own[1]);
      deck_ << "*DENSITY\n" << own[2] << '\n';
      if (yields) {
        constexpr double farStrain = 10;
        std::vector<materials::Knot> knots = materials::knotsOf(body.material);
        knots.resize(std::max<std::size_t>(knots.size(), 1), {0, 1});
        deck_ << "*PLASTIC\n";
        for (const auto [strain, ratio] : knots) {
          line(own[3] * ratio, strain);
        }
        line(own[3] * knots.back().stressRatio + farStrain * own[4],
             knots.back().plasticStrain + farStrain);
      }
      writeSection(name, body);
    }
  }

  // A layer of held elements behind each facet, as seen from the nearest cell.
  void writeWall(int index, const BoxTree& tree, const Points& centres, double thickness) {
    const Wall& wall = model_.walls[index];
    if (!wall.angularVelocity.isZero(0) || wall.path.topSpeed() > 0 || wall.sticky) {
      throw Error("Wall ", index, " turns, follows its input or is Sticky, which an input deck ",
                  "cannot state. Move it by Velocity alone, and turn Sticky off.");
    }
    const int dimension = model_.dimension;
    const std::string name = text("WALL", index);
    std::map<std::array<double, 3>, int> known;
    std::ostringstream elements;
    deck_ << "*NODE, NSET=" << name << '\n';
    const auto numberAt = [&](const Vector3& place) {
      const auto [entry, isNew] =
          known.try_emplace({place.x(), place.y(), place.z()}, lastNode_ + 1);
      if (isNew) {
        writeNode(++lastNode_, place);
      }
      return entry->second;
    };
    for (Facet facet : wall.facets) {
      const Vector3 middle = centreOf(facet, dimension);
      const bool isBeyondAxis =
          model_.isAxisymmetric() && std::max(facet[0].x(), facet[1].x()) <= 0;
      if (areaVector(facet, dimension).isZero(0) || isBeyondAxis) {
        continue;
      }
      if (areaVector(facet, dimension).dot(centres[tree.nearest(middle, 1).front().item] - middle) <
          0) {
        std::swap(facet[0], facet[1]);
      }
      const Vector3 back = -thickness * areaVector(facet, dimension).normalized();
      elements << ++lastElement_;
      for (const Vector3& corner :
           dimension == 2 ? Points{facet[0], facet[1], facet[1] + back, facet[0] + back}
                          : Points{facet[0] + back, facet[1] + back, facet[2] + back, facet[0],
                                   facet[1], facet[2]}) {
        elements << ", " << numberAt(corner);
      }
      elements << '\n';
    }
    const Body& body = model_.bodies.front();
    deck_ << "*ELEMENT, TYPE=" << typeOf(body, 2 * dimension) << ", ELSET=" << name << '\n'
          << elements.str();
    deck_ << "*MATERIAL, NAME=" << name << "\n*ELASTIC\n"
          << 2 * scene_.moduli.front().mu << ", 0\n*DENSITY\n"
          << 1e-9 * scene_.densities.front() << '\n';
    writeSection(name, body);
    deck_ << "*SURFACE, NAME=S" << name << '\n' << name << ", S" << dimension - 1 << '\n';
  }

  void writeContact(const ContactPairs& pairs) {
    const int bodyCount = static_cast<int>(model_.bodies.size());
    std::vector<double> stiffnesses(bodyCount);
    double finest = HUGE_VAL;
    for (int body = 0; body < bodyCount; ++body) {
      deck_ << "*SURFACE, NAME=SBODY" << body << '\n';
      for (const OuterFace& face : pairs.faces()) {
        if (face.body == body) {
          line(face.face.cell + 1, text("S", sideOf(face.face)));
          // CalculiX's contact chatters at our own stiffness.
          stiffnesses[body] = std::max(stiffnesses[body], pairs.stiffnessOf(face) / 12);
          finest = std::min(finest, face.size);
        }
      }
    }
    std::vector<int> cells(scene_.bodies.size());
    std::iota(cells.begin(), cells.end(), 0);
    const Points centres = scene_.centresOf(cells);
    const BoxTree tree(centres);
    for (int wall = 0; wall < static_cast<int>(model_.walls.size()); ++wall) {
      writeWall(wall, tree, centres, finest);
    }
    int count = 0;
    const auto writePair = [&](int body, const std::string& other, double friction) {
      deck_ << "*SURFACE INTERACTION, NAME=PAIR" << count
            << "\n*SURFACE BEHAVIOR, PRESSURE-OVERCLOSURE=LINEAR\n"
            << stiffnesses[body] << '\n';
      if (friction > 0) {
        deck_ << "*FRICTION\n" << friction << ", " << stiffnesses[body] / 5 << '\n';
      }
      deck_ << "*CONTACT PAIR, INTERACTION=PAIR" << count++ << ", TYPE=SURFACE TO SURFACE\nSBODY"
            << body << ", " << other << '\n';
    };
    for (int body = 0; body < bodyCount; ++body) {
      for (std::size_t wall = 0; wall < model_.walls.size(); ++wall) {
        writePair(body, text("SWALL", wall), model_.walls[wall].friction);
      }
      for (int other = 0; other < bodyCount; ++other) {
        if (pairs.castsRaysAt(body, other)) {
          writePair(body, text("SBODY", other), pairs.frictionBetween(body, other));
        }
      }
    }
  }

  void writeAmplitude(const std::string& name, const std::function<double(double)>& factorAt) {
    // A wall's way is quadratic between the knots.
    constexpr int samples = 40;
    std::set<double> times;
    for (int i = 0; i <= samples; ++i) {
      times.insert(endTime_ * i / samples);
    }
    for (const double knot : statics::knotsOf(model_)) {
      const auto near = times.lower_bound(knot - 1e-9 * endTime_);
      if (knot > 0 && near != times.end() && *near > knot + 1e-9 * endTime_) {
        times.insert(knot);
      }
    }
    deck_ << "*AMPLITUDE, NAME=" << name << '\n';
    for (const double time : times) {
      line(time, factorAt(time));
    }
  }

  double factorOf(const Load& load, double time) const {
    return settings_.analysis == Analysis::Dynamic ? load.schedule.factor(time)
                                                   : load.staticFactor(time);
  }

  void writeSetsAndAmplitudes() {
    for (int index = 0; index < static_cast<int>(model_.supports.size()); ++index) {
      deck_ << "*NSET, NSET=SUPPORT" << index << '\n';
      std::set<int> numbers;
      for (const Hold& hold : structure_.constraints().holds) {
        if (hold.support == index && numbers.insert(numberOf(hold.particle)).second) {
          line(numberOf(hold.particle));
        }
      }
      writeAmplitude(text("SUPPORT", index),
                     [&](double time) { return model_.supports[index].schedule.factor(time); });
    }
    for (std::size_t index = 0; index < model_.loads.size(); ++index) {
      writeAmplitude(text("LOAD", index),
                     [&](double time) { return factorOf(model_.loads[index], time); });
    }
    for (std::size_t index = 0; index < model_.walls.size(); ++index) {
      writeAmplitude(text("WALL", index),
                     [&](double time) { return model_.walls[index].schedule.integral(time); });
    }
    if (isTimed_) {
      deck_ << "*TIME POINTS, NAME=FRAMES\n";
      for (long frame = 1; frame <= std::lround(endTime_ / settings_.frameInterval); ++frame) {
        line(std::min(static_cast<double>(frame) * settings_.frameInterval, endTime_));
      }
    }
    const Points velocities = structure_.initialVelocities();
    if (settings_.analysis == Analysis::Dynamic &&
        !boundsOf(velocities).extend(Vector3::Zero()).sizes().isZero(0)) {
      deck_ << "*INITIAL CONDITIONS, TYPE=VELOCITY\n";
      for (int node = 0; node < static_cast<int>(joints_.size()); ++node) {
        for (int axis = 0; axis < model_.dimension && joints_[node] == node; ++axis) {
          line(node + 1, axis + 1, velocities[node][axis]);
        }
      }
    }
  }

  void keyword(const char* word, const char* kind, std::size_t index) {
    deck_ << word << (isTimed_ ? text(", AMPLITUDE=", kind, index) : "") << '\n';
  }

  void writeSupports(bool move) {
    for (std::size_t index = 0; index < model_.supports.size(); ++index) {
      const Support& support = model_.supports[index];
      const Vector3 way = !move      ? Vector3::Zero()
                          : isTimed_ ? support.displacement
                                     : support.displacementAt(1);
      keyword("*BOUNDARY", "SUPPORT", index);
      for (const auto [node, axis, holder] : structure_.constraints().holds) {
        if (holder == static_cast<int>(index) && joints_[node] == node) {
          line(node + 1, axis + 1, axis + 1, way[axis]);
        }
      }
    }
    for (std::size_t index = 0; index < model_.walls.size(); ++index) {
      keyword("*BOUNDARY", "WALL", index);
      for (int axis = 0; axis < model_.dimension; ++axis) {
        line(text("WALL", index), axis + 1, axis + 1, model_.walls[index].velocity[axis]);
      }
    }
    const std::vector<int> onAxis = structure_.nodesOnAxis();
    deck_ << (onAxis.empty() ? "" : "*BOUNDARY\n");
    for (const int node : onAxis) {
      line(numberOf(node), 1, 1, 0);
    }
  }

  void writeGravity() {
    if (const Vector3 down = model_.gravity.normalized(); !down.isZero(0)) {
      deck_ << "*DLOAD\n";
      line("EALL", "GRAV", model_.gravity.norm(), down.x(), down.y(), down.z());
    }
  }

  void writeLoads() {
    for (std::size_t index = 0; index < model_.loads.size(); ++index) {
      const Load& load = model_.loads[index];
      const double scale = isTimed_ ? 1 : factorOf(load, 1);
      if (load.type == LoadType::Pressure) {
        keyword("*DLOAD", "LOAD", index);
        for (const auto& [face, pressure] : facePressuresOf(scene_, load)) {
          line(face.cell + 1, text("P", sideOf(face)), scale * pressure);
        }
        continue;
      }
      keyword("*CLOAD", "LOAD", index);
      for (const Push& push : structure_.constraints().pushes) {
        const Vector3 force =
            scale * push.forceAt(model_.loads[push.load], scene_.mesh.nodes[push.particle]);
        for (int axis = 0; axis < model_.dimension && push.load == static_cast<int>(index);
             ++axis) {
          if (force[axis] != 0) {
            line(numberOf(push.particle), axis + 1, force[axis]);
          }
        }
      }
    }
  }

  void writeSteps() {
    if (settings_.analysis == Analysis::Modes) {
      deck_ << "*STEP\n*FREQUENCY\n" << settings_.modeCount << '\n';
      writeSupports(false);
    } else if (settings_.analysis == Analysis::Buckling) {
      const bool isPreloaded = !model_.gravity.isZero(0) && !model_.loads.empty();
      if (isPreloaded) {
        deck_ << "*STEP\n*STATIC\n";
        writeSupports(false);
        writeGravity();
        deck_ << "*END STEP\n";
      }
      deck_ << "*STEP" << (isPreloaded ? ", PERTURBATION" : "") << "\n*BUCKLE\n"
            << settings_.modeCount << ", 1e-6\n";
      writeSupports(true);
      isPreloaded || !model_.loads.empty() ? writeLoads() : writeGravity();
    } else {
      const bool isDynamic = settings_.analysis == Analysis::Dynamic;
      const double step = !isDynamic ? settings_.frameInterval
                          : settings_.timeStep > 0
                              ? std::min(settings_.timeStep, settings_.frameInterval)
                              : settings_.frameInterval / 4;
      deck_ << "*STEP, INC=1000000" << (settings_.largeDeflection ? ", NLGEOM" : "")
            << (isDynamic ? "\n*DYNAMIC\n" : "\n*STATIC\n");
      line(step, endTime_, 1e-5 * step, step);
      writeSupports(true);
      writeGravity();
      writeLoads();
    }
    const char* const when = isTimed_ ? ", TIME POINTS=FRAMES" : "";
    deck_ << "*NODE FILE" << when << "\nU\n*EL FILE" << when << "\nS"
          << (structure_.hasHistory() ? ", PEEQ\n" : "\n");
    for (std::size_t index = 0; index < model_.supports.size() && isTimed_; ++index) {
      deck_ << "*NODE PRINT, NSET=SUPPORT" << index << ", TOTALS=ONLY" << when << "\nRF\n";
    }
    deck_ << "*END STEP\n";
  }

  const Scene& scene_;
  const Model& model_;
  const statics::Structure& structure_;
  const Settings& settings_;
  std::ostream& deck_;
  std::vector<int> joints_;
  bool isTimed_;
  double endTime_;
  int lastNode_ = static_cast<int>(scene_.mesh.nodes.size());
  int lastElement_ = static_cast<int>(scene_.bodies.size());
};

}  // namespace

void writeInputDeck(const Scene& scene, const statics::Structure& structure,
                    const Settings& settings, std::ostream& deck) {
  DeckWriter(scene, structure, settings, deck).write();
}

}  // namespace pm::fea
