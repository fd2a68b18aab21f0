#include "Filters/Common/Declaration.h"

#include <vtkDataObjectTree.h>
#include <vtkDataObjectTreeRange.h>
#include <vtkFieldData.h>
#include <vtkNew.h>
#include <vtkStringArray.h>

#include <algorithm>

#include "Core/Materials/HardeningCurve.h"
#include "Core/Materials/MaterialType.h"
#include "Core/Model/Error.h"

namespace pm {
namespace {

constexpr const char* arrayName = "ParticleMechanics";
constexpr int formatVersion = 1;

vtkStringArray* arrayOf(vtkDataObject* data) {
  vtkFieldData* fields = data->GetFieldData();
  return fields == nullptr ? nullptr
                           : vtkStringArray::SafeDownCast(fields->GetAbstractArray(arrayName));
}

Declaration parsed(const std::string& stored) {
  const auto require = [](bool isSound) {
    if (!isSound) {
      throw Error("The field array ", arrayName, " is damaged. Remove it with Pass Arrays, and ",
                  "apply the set-up filters again.");
    }
    return true;
  };
  // A copy takes stack for each level of nesting.
  const auto isShallow = [&](int depth, auto /*event*/, auto& /*value*/) {
    return require(depth < 32);
  };
  Declaration declaration = Declaration::parse(stored, isShallow, false);
  require(declaration.is_object() && declaration["Version"].is_number_integer());
  if (declaration["Version"] > formatVersion) {
    throw Error("The set-up has format version ", declaration["Version"].dump(),
                ", and this release reads up to ", formatVersion, ". Update ParticleMechanics.");
  }
  require(declaration["Declares"].is_string() &&
          (!declaration.contains("Level") || declaration["Level"].is_number_integer()));
  return declaration;
}

// How many levels of declarations lie below a composite's own.
int levelOf(vtkDataObject* data) {  // NOLINT(misc-no-recursion)
  int level = 0;
  for (vtkDataObject* block : blocksOf(data)) {
    level = std::max(level, levelOf(block) + (arrayOf(block) != nullptr ? 1 : 0));
  }
  return level;
}

double numberAt(const Declaration& object, const char* name, const Range& range = anyFinite) {
  const double value = object.at(name);
  checkParameter(name, value, range);
  return value;
}

Vector3 vectorAt(const Declaration& object, const char* name, int first = 0, int stride = 1) {
  Vector3 vector;
  for (int i = 0; i < 3; ++i) {
    vector[i] = object.at(name).at(first + i * stride);
    checkParameter(name, vector[i]);
  }
  return vector;
}

Declaration completed(const Declaration& declaration) {
  Declaration whole = defaultsFor(declaration);
  whole.update(declaration);
  return whole;
}

void readSchedule(const Declaration& declaration, Schedule& schedule) {
  if (!declaration.at("Schedule").empty()) {
    schedule = Schedule(declaration.at("Schedule").get<std::vector<double>>());
  }
}

// As ParaView's box widget places it: scaled, turned about y, x and z, then moved.
std::pair<Box, Eigen::Isometry3d> readBox(const Declaration& box) {
  const Vector3 length = vectorAt(box, "Length");
  const bool scalesBounds = numberAt(box, "UseReferenceBounds") != 0;
  Box extent(scalesBounds ? Vector3(vectorAt(box, "Bounds", 0, 2).cwiseProduct(length))
                          : Vector3::Zero());
  extent.extend(scalesBounds ? Vector3(vectorAt(box, "Bounds", 1, 2).cwiseProduct(length))
                             : length);
  const Vector3 angles = vectorAt(box, "Rotation") * M_PI / 180;
  return {extent, Eigen::Translation3d(vectorAt(box, "Position")) *
                      Eigen::AngleAxisd(angles.z(), Vector3::UnitZ()) *
                      Eigen::AngleAxisd(angles.x(), Vector3::UnitX()) *
                      Eigen::AngleAxisd(angles.y(), Vector3::UnitY())};
}

Insertion readInsertion(const Declaration& declaration) {
  Insertion insertion;
  insertion.copies = declaration.at("Copies");
  insertion.seed = declaration.at("RandomSeed");
  insertion.streams = declaration.at("Stream");
  if (insertion.addsMaterial()) {
    insertion.rate = numberAt(declaration, "InsertionRate", notNegative);
    insertion.start = numberAt(declaration, "InsertionStart", notNegative);
  }
  if (insertion.streams) {
    insertion.duration = numberAt(declaration, "StreamDuration", notNegative);
  }
  check(insertion);
  if (insertion.copies == 0) {
    return insertion;
  }
  insertion.turns = declaration.at("RandomRotation");
  about("InsertionRegion", [&] {
    const Declaration& region = declaration.at("InsertionRegion");
    insertion.isRound = region.is_object() && region.at("Kind") == "Sphere";
    if (insertion.isRound) {
      insertion.placement = Eigen::Translation3d(vectorAt(region, "Center")) *
                            Eigen::Scaling(numberAt(region, "Radius"));
    } else if (region.is_object() && region.at("Kind") == "Box") {
      const auto [extent, placement] = readBox(region);
      insertion.placement = placement * Eigen::Translation3d(extent.center()) *
                            Eigen::Scaling(Vector3(extent.sizes() / 2));
    } else {
      throw Error("Copies need a region. Choose Box or Sphere.");
    }
  });
  return insertion;
}

}  // namespace

std::vector<Declaration> declarationsOf(vtkDataObject* data) {
  std::vector<Declaration> declarations;
  vtkStringArray* array = arrayOf(data);
  for (vtkIdType i = 0; array != nullptr && i < array->GetNumberOfValues(); ++i) {
    Declaration declaration = parsed(array->GetValue(i));
    // A group comes with a copy of its first block's field data, which is not about the group.
    if (declaration.value("Level", 0) >= levelOf(data)) {
      declarations.push_back(std::move(declaration));
    }
  }
  return declarations;
}

void declare(vtkDataObject* data, Declaration declaration) {
  declaration["Version"] = formatVersion;
  declaration["Level"] = levelOf(data);
  vtkNew<vtkStringArray> array;
  if (vtkStringArray* earlier = arrayOf(data)) {
    array->DeepCopy(earlier);
  }
  array->SetName(arrayName);
  array->InsertNextValue(declaration.dump(-1, ' ', true));
  vtkNew<vtkFieldData> fields;
  fields->ShallowCopy(data->GetFieldData());
  fields->AddArray(array);
  data->SetFieldData(fields);
}

Declaration defaultsFor(const Declaration& declaration) {
  if (declares(declaration, "Body")) {
    return {{"BondToTouching", false},
            {"Copies", 0},
            {"Stream", false},
            {"RandomSeed", 1},
            {"Material", defaultsOf(declaration.at("Material").at("Kind")).parameters}};
  }
  if (declares(declaration, "Wall")) {
    return {{"Restitution", 1}, {"Outlet", false}};
  }
  return Declaration::object();
}

void migrateStrength(const Declaration& stored, Body& body) {
  const Declaration& material = stored.at("Material");
  if (!material.contains("TensileStrength") || material.contains("CompressiveStrength")) {
    return;
  }
  body.material.parameters["CompressiveStrength"] = 0;
  if (material.at("TensileStrength") == unusedStrength &&
      (material.value("FractureEnergy", 0.0) > 0 || body.fields.count("FractureEnergy") != 0)) {
    body.material.parameters["TensileStrength"] = 0;
  }
}

bool declares(const Declaration& declaration, const char* kind) {
  return declaration.at("Declares") == kind;
}

std::vector<vtkDataObject*> blocksOf(vtkDataObject* data) {
  std::vector<vtkDataObject*> blocks;
  if (auto* tree = vtkDataObjectTree::SafeDownCast(data)) {
    for (vtkDataObject* block : vtk::Range(tree, vtk::DataObjectTreeOptions::SkipEmptyNodes)) {
      blocks.push_back(block);
    }
  }
  return blocks;
}

bool arePiecesOfOne(vtkDataObject* data) {
  // Group Datasets can make partitions of several bodies, but no pieces.
  return data->IsA("vtkMultiPieceDataSet") != 0 ||
         (data->IsA("vtkPartitionedDataSet") != 0 && !blocksHaveDeclarations(data));
}

bool blocksHaveDeclarations(vtkDataObject* data) { return levelOf(data) > 0; }

Body readBody(const Declaration& stored) {
  const Declaration declaration = completed(stored);
  Body body;
  const Declaration& material = declaration.at("Material");
  body.material = {material.at("Kind"), {}};
  for (const auto& entry : material.items()) {
    if (entry.key() != "Kind" && entry.key() != "HardeningCurve") {
      body.material.parameters[entry.key()] = entry.value();
    }
  }
  if (const auto curve = material.find("HardeningCurve"); curve != material.end()) {
    setHardeningCurve(body.material, curve->is_array() ? curve->get<std::vector<double>>()
                                                       : std::vector{curve->get<double>()});
  }
  check(body.material);
  body.thickness = numberAt(declaration, "Thickness", positive);
  const Declaration& plane = declaration.at("PlaneState");
  body.planeState = plane == "Strain"         ? PlaneState::Strain
                    : plane == "Axisymmetric" ? PlaneState::Axisymmetric
                                              : PlaneState::Stress;
  body.bondsToTouching = declaration.at("BondToTouching");
  body.velocity = vectorAt(declaration, "InitialVelocity");
  body.angularVelocity = vectorAt(declaration, "InitialAngularVelocity");
  body.insertion = readInsertion(declaration);
  return body;
}

Support readSupport(const Declaration& declaration) {
  Support support;
  support.fixedAxes = declaration.at("FixedAxes");
  support.displacement = vectorAt(declaration, "Displacement");
  readSchedule(declaration, support.schedule);
  check(support);
  return support;
}

Load readLoad(const Declaration& declaration) {
  Load load;
  const std::string type = declaration.at("Type");
  if (type == "Force") {
    load.force = vectorAt(declaration, "Force");
  } else if (type == "Pressure") {
    load.type = LoadType::Pressure;
    load.pressure = numberAt(declaration, "Pressure");
  } else if (type == "Acceleration") {
    load.type = LoadType::Acceleration;
    load.acceleration = vectorAt(declaration, "Acceleration");
  } else if (type == "Attractor") {
    load.type = LoadType::Attractor;
    load.centre = vectorAt(declaration, "Center");
    load.strength = numberAt(declaration, "Strength");
    load.softening = numberAt(declaration, "Softening");
  } else {
    throw Error("Type is ", type, ". It must be Force, Pressure, Acceleration or Attractor.");
  }
  readSchedule(declaration, load.schedule);
  check(load);
  return load;
}

Wall readWall(const Declaration& stored) {
  const Declaration declaration = completed(stored);
  Wall wall;
  wall.friction = numberAt(declaration, "Friction", notNegative);
  wall.sticky = declaration.at("Sticky");
  wall.restitution = numberAt(declaration, "Restitution", zeroToOne);
  wall.outlet = declaration.at("Outlet");
  wall.pivot = vectorAt(declaration, "Pivot");
  if (declaration.contains("Path")) {
    return wall;
  }
  wall.velocity = vectorAt(declaration, "Velocity");
  wall.angularVelocity = vectorAt(declaration, "AngularVelocity");
  readSchedule(declaration, wall.schedule);
  return wall;
}

WaterTable readWaterTable(const Declaration& declaration) {
  return {{}, numberAt(declaration, "Density", positive)};
}

std::vector<Path::Leg> readPath(const Declaration& declaration) {
  std::vector<Path::Leg> legs;
  for (const Declaration& row : declaration.value("Path", Declaration::array())) {
    const Declaration named = {{"Path", row}};
    legs.push_back({row.at(0), vectorAt(named, "Path", 1), vectorAt(named, "Path", 4)});
  }
  return legs;
}

Region readRegion(const Declaration& declaration) {
  const Declaration& region = declaration.at("Region");
  const std::string kind = region.at("Kind");
  return about("Region", [&]() -> Region {
    if (kind == "Box") {
      const auto [extent, placement] = readBox(region);
      return boxRegion(extent, placement);
    }
    if (kind == "Sphere") {
      return sphereRegion(vectorAt(region, "Center"), numberAt(region, "Radius"));
    }
    if (kind == "Plane") {
      const Vector3 normal = vectorAt(region, "Normal");
      return halfSpaceRegion(
          vectorAt(region, "Origin") + numberAt(region, "Offset") * normal.normalized(), normal);
    }
    if (kind == "Cylinder") {
      return cylinderRegion(vectorAt(region, "Center"), vectorAt(region, "Axis"),
                            numberAt(region, "Radius"));
    }
    if (kind == "WholeBody") {
      return everywhere();
    }
    if (kind != "ArrayRange") {
      throw Error("There is no kind of region named ", kind, ". Choose it again.");
    }
    if (numberAt(region, "Minimum") > numberAt(region, "Maximum")) {
      throw Error("Minimum is above Maximum. Swap them.");
    }
    return {};
  });
}

}  // namespace pm
