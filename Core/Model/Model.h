#pragma once

#include <array>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "Core/Model/Insertion.h"
#include "Core/Model/Interaction.h"
#include "Core/Model/Material.h"
#include "Core/Model/PeriodicDomain.h"
#include "Core/Model/Range.h"
#include "Core/Model/Region.h"
#include "Core/Model/Schedule.h"
#include "Core/Model/Wall.h"

// A problem as the user states it: independent of the solver and of its resolution.
// A 2D model lies in the plane z = 0.
namespace pm {

class Interior;
class Start;

std::string placeName(const Vector3& place);

/// Triangles or tetrahedra, a column each, with nodes in VTK's order: the corners, and then for
/// quadratic cells the middles of the edges 01, 12, 20, 03, 13, 23.
struct SimplexMesh {
  Points nodes;
  Eigen::MatrixXi cells;
};

/// Either the closed boundary of a solid, with facets facing any way, or bare points.
struct Shape {
  std::vector<Facet> boundary;
  Points points;
  double rounding = 0;  ///< How far a coordinate may be from the value that was meant.

  /// The user's own mesh of the solid, if there is one. It is made only if a solver asks.
  std::function<SimplexMesh()> mesh = {};

  /// A place in the user's own axes, for messages.
  std::function<std::string(const Vector3&)> nameOf = placeName;
  /// If the boundary was trimmed from solids that overlap: their exact inside, and for each facet
  /// the one that it was cut from.
  std::shared_ptr<const Interior> interior = nullptr;
  std::vector<Facet> uncutFacets = {};
  /// Slits of no width: the solid lies on both sides of these, and is not joined across them.
  std::vector<Facet> cracks = {};

  bool isBarePoints() const { return boundary.empty(); }
};

/// Values that vary over a body: given places in it, returns a column for each.
using Field = std::function<Eigen::MatrixXd(const Points&)>;

struct Body {
  Shape shape;
  Material material;
  double thickness = 1;  ///< 2D only.
  PlaneState planeState = PlaneState::Stress;
  Vector3 velocity = Vector3::Zero();
  Vector3 angularVelocity = Vector3::Zero();  ///< Radians per time, about the centre of mass.

  bool bondsToTouching = false;  ///< Glues it to the bodies that it touches at the start.

  Insertion insertion;

  /// Overrides, by the name of a material parameter or "Velocity"; for bare points also "Volume",
  /// "Mass" and "AngularVelocity".
  std::map<std::string, Field> fields;

  std::string name;
};

/// The part of one body that a support or load acts on.
struct Target {
  int body = 0;
  Region region = everywhere();
};

struct Support {
  std::vector<Target> targets;
  std::array<bool, 3> fixedAxes = {true, true, true};
  Vector3 displacement = Vector3::Zero();  ///< On the fixed axes, times the schedule.
  Schedule schedule{{0, 0, 1, 1}};

  Vector3 displacementAt(double time) const { return displacement * schedule.factor(time); }
};

enum class LoadType { Force, Pressure, Acceleration, Attractor };

struct Load {
  std::vector<Target> targets;
  LoadType type = LoadType::Force;
  Vector3 force = Vector3::Zero();  ///< The total over all targets.
  double pressure = 0;              ///< Pushes on the undeformed surface; negative pulls.
  Vector3 acceleration = Vector3::Zero();

  /// An attractor accelerates by strength·d/(softening + |d|), with d the way to its centre.
  Vector3 centre = Vector3::Zero();
  double strength = 0;
  double softening = 0.01;

  Schedule schedule;

  bool actsOnSurface() const { return type == LoadType::Force || type == LoadType::Pressure; }

  /// In an equilibrium, where time is the load factor, a load without a schedule grows with it.
  double staticFactor(double time) const {
    return schedule.isGiven() ? schedule.factor(time) : time;
  }

  /// For the types that act on mass, before the schedule.
  Vector3 accelerationAt(const Vector3& point) const;
  double peakAcceleration() const;
};

/// The level of still or seeping water, in the ground and above it.
struct WaterTable {
  std::vector<Facet> facets;
  double density;
};

/// Checkpoints of formats 1 and 2 do not hold their seeded model, so it is made again as it was.
enum class SeedingRules { Current, Formats1And2 };

struct Model {
  int dimension = 3;
  std::vector<Body> bodies;
  std::vector<Support> supports;
  std::vector<Load> loads;
  std::vector<Wall> walls;
  std::vector<Interaction> interactions;
  std::optional<PeriodicDomain> domain;
  std::optional<WaterTable> waterTable;
  Vector3 gravity = Vector3::Zero();
  std::shared_ptr<const Start> start;  ///< Null if the bodies start as they are given.
  SeedingRules seedingRules = SeedingRules::Current;

  bool isAxisymmetric() const {
    return dimension == 2 && bodies.front().planeState == PlaneState::Axisymmetric;
  }
  /// That of the thickest body in 2D, and 1 in 3D.
  double depth() const;
};

/// Each throws an Error for values that no solver could use. Materials have a check of their own.
void check(const Support& support);
void check(const Load& load);
void check(const Model& model);

/// Throws for a stream, which `what` does not have.
void refuseStreams(const Model& model, const char* what);

/// Throws for those, for inserted copies and for outlets, which `solver` does not have.
void refuseCopiesAndOutlets(const Model& model, const char* solver);

/// Throws for those and for walls, which `analysis` does not have.
void refuseContact(const Model& model, const char* analysis);

/// Throws for an axisymmetric model, which `what` cannot run. `mend` says what can.
void refuseRings(const Model& model, const std::string& what, const char* mend);

/// Throws for a servo wall and a periodic cell, which `what` does not have.
void refuseServosAndDomain(const Model& model, const char* what);

/// Throws for those and for all else that only the dynamic runs of DEM have.
void refuseBulkHandling(const Model& model, const char* what);

/// Throws for a water table, which `what` does not have.
void refuseWaterTable(const Model& model, const char* what);

/// With its loads at 0, and its bodies, supports and walls at rest.
Model withGravityAlone(Model model);

/// Drops from a 2D model the parts of its vectors that leave the plane, with a warning for each.
std::vector<std::string> confineToPlane(Model& model);

Box boundsOf(const Shape& shape);
Box boundsOfBodies(const Model& model);
/// Where they start.
Box boundsOfWalls(const Model& model);

/// The body's field of that name at each place. Throws unless it has these components and range.
Eigen::MatrixXd sampleField(const Body& body, const std::string& name, const Points& places,
                            int components, const Range& range = anyFinite);

/// The starting spin of a grain at each place, as columns.
Eigen::Matrix3Xd initialSpins(const Body& body, const Points& places);

/// The starting velocity at each place, as columns, given the body's centre of mass.
Eigen::Matrix3Xd initialVelocities(const Body& body, const Points& places, const Vector3& centre);

}  // namespace pm
