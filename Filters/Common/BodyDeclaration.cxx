#include "Filters/Common/BodyDeclaration.h"

#include "Core/Materials/HardeningCurve.h"
#include "Core/Materials/SieveCurve.h"
#include "Filters/Common/DeclaredValues.h"

namespace pm {
namespace {

std::vector<double> listOf(const Declaration& values) {
  return values.is_array() ? values.get<std::vector<double>>() : std::vector{values.get<double>()};
}

// A mass stands for one copy until a solver has counted them.
void readAmount(const Declaration& declaration, Insertion& insertion) {
  const double duration = numberAt(declaration, "StreamDuration", notNegative);
  if (duration > 0 && insertion.massRate == 0) {
    throw Error("StreamDuration needs a MassRate. Set that, or set StreamDuration to 0.");
  }
  const std::array amounts = {1.0 * insertion.copies, insertion.mass, duration};
  if (const auto unset = std::count(amounts.begin(), amounts.end(), 0); unset != 2) {
    throw Error(unset == 3 ? "MassRate has no amount to feed. Set one"
                           : "The amount to feed is given twice. Set just one",
                " of Copies, InsertionMass and StreamDuration.");
  }
  insertion.mass += duration * insertion.massRate;
  insertion.copies = insertion.mass > 0 ? 1 : insertion.copies;
}

std::vector<Facet> readFacets(const Declaration& region) {
  const std::size_t count = region.at("Corners").size();
  if (count == 0 || count % 9 != 0) {
    throw Error("Its Corners are damaged. Apply Particle Body again.");
  }
  std::vector<Facet> facets(count / 9);
  for (int corner = 0; corner < static_cast<int>(count / 3); ++corner) {
    facets[corner / 3][corner % 3] = vectorAt(region, "Corners", 3 * corner);
  }
  return facets;
}

Insertion readInsertion(const Declaration& declaration) {
  Insertion insertion;
  insertion.copies = declaration.at("Copies");
  insertion.seed = declaration.at("RandomSeed");
  insertion.streams = declaration.at("Stream");
  insertion.massRate = numberAt(declaration, "MassRate", notNegative);
  insertion.mass = numberAt(declaration, "InsertionMass", notNegative);
  if (!insertion.streams && (insertion.massRate > 0 || insertion.mass > 0)) {
    readAmount(declaration, insertion);
  }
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
    } else if (region.is_object() && region.at("Kind") == "Geometry") {
      setRegion(insertion, readFacets(region));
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
          {"MassRate", 0},
          {"InsertionMass", 0},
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
    if (entry.key() != "Kind" && entry.key() != "HardeningCurve" &&
        entry.key() != "SizeDistribution") {
      body.material.parameters[entry.key()] = entry.value();
    }
  }
  if (material.contains("HardeningCurve")) {
    setHardeningCurve(body.material, listOf(material.at("HardeningCurve")));
  }
  if (material.contains("SizeDistribution")) {
    setSizeDistribution(body.material, listOf(material.at("SizeDistribution")));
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

void setRegion(Insertion& insertion, std::vector<Facet> facets) {
  const Box bounds = boundsOf(Shape{facets, {}});
  insertion.placement =
      Eigen::Translation3d(bounds.center()) * Eigen::Scaling(Vector3(bounds.sizes() / 2));
  insertion.facets = std::move(facets);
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
