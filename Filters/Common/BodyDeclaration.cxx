#include "Filters/Common/BodyDeclaration.h"

#include "Core/Materials/HardeningCurve.h"
#include "Core/Materials/MaterialType.h"
#include "Filters/Common/DeclaredValues.h"

namespace pm {
namespace {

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

Declaration defaultsForBody(const Declaration& declaration) {
  return {{"Name", ""},
          {"BondToTouching", false},
          {"Copies", 0},
          {"Stream", false},
          {"RandomSeed", 1},
          {"Material", defaultsOf(declaration.at("Material").at("Kind")).parameters}};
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

Body readBody(const Declaration& stored) {
  const Declaration declaration = completed(stored);
  Body body;
  body.name = declaration.at("Name");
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

Box boundsOfRegion(const Insertion& insertion) {
  return Box(-Vector3::Ones(), Vector3::Ones()).transformed(insertion.placement);
}

void turnToModel(Insertion& insertion, const Orientation& orientation) {
  for (auto column : insertion.placement.affine().colwise()) {
    column = orientation.vectorToModel(column);
  }
}

}  // namespace pm
