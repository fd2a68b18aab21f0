#include "Core/Seeding/CopyCount.h"

#include "Core/Materials/SieveCurve.h"
#include "Core/Model/Error.h"
#include "Core/Seeding/Ball.h"

namespace pm {
namespace {

constexpr double mostCopies = 1e8;

// Over the volume of the largest, if all diameters down to 1/ratio of its own are equally likely.
double meanVolumeShare(double ratio, int dimension) {
  const double least = 1 / ratio;
  return dimension == 2 ? (1 + least + least * least) / 3 : (1 + least) * (1 + least * least) / 4;
}

// Over the bulk of a shape, and not just its surface.
double meanDensityOf(const Seed& seed) {
  if (!seed.solid || seed.body.fields.count("Density") == 0) {
    return parameterAt(seed.body, "Density", placesOn(seed.body.shape)).mean();
  }
  double mass = 0;
  double volume = 0;
  const std::vector<CutCell> cells = seed.cut(fineTiling(*seed.solid), 1);
  Points places(cells.size());
  std::transform(cells.begin(), cells.end(), places.begin(),
                 [](const CutCell& cell) { return cell.centroid; });
  const Eigen::ArrayXd densities = parameterAt(seed.body, "Density", places);
  for (Eigen::Index i = 0; i < densities.size(); ++i) {
    mass += cells[i].share * densities[i];
    volume += cells[i].share;
  }
  return mass / volume;
}

// Before any spread of sizes; 0 if it depends on the solver's resolution.
double massOfCopy(const Seed& seed, bool hasGrains, int dimension) {
  const Body& body = seed.body;
  if (parameterAt(body, "ParticleMass", placesOn(body.shape), 0).maxCoeff() > 0) {
    return 0;
  }
  if (seed.solid) {
    const auto ball = hasGrains && seed.type().isRigid() ? ballOf(seed) : std::nullopt;
    return meanDensityOf(seed) * seed.depth *
           (ball ? ballVolume(ball->radius, dimension) : volumeOf(*seed.solid, 1));
  }
  const Points& points = body.shape.points;
  const auto volumeOfGrain = [&](double radius) {
    return seed.depth * ballVolume(radius, dimension);
  };
  return massesAt(body, points,
                  hasGrains ? Eigen::ArrayXd(seed.grainRadii(points, 0).unaryExpr(volumeOfGrain))
                            : seed.barePoints(0, dimension).volumes)
      .sum();
}

double copiesFor(const Seed& seed, GrainForm form, int dimension) {
  const Body& body = seed.body;
  const bool hasGrains = form == GrainForm::Discrete && takesSieveCurve(seed.type()) &&
                         (!seed.solid || seed.type().isRigid());
  if (hasGrains && !body.material.sizeDistribution.empty()) {
    const double volume = body.insertion.mass / (meanDensityOf(seed) * seed.depth);
    return SieveCurve(body.material, dimension).countFor(volume) /
           std::max(static_cast<double>(body.shape.points.size()), 1.0);
  }
  const bool spreads =
      hasGrains && !(seed.type().hasGrains() && body.fields.count("GrainSize") != 0);
  const double mass =
      massOfCopy(seed, hasGrains, dimension) *
      (spreads ? meanVolumeShare(body.material.parameter("SizeRatio"), dimension) : 1);
  if (!(mass > 0)) {
    throw Error(
        "The mass of one copy depends on the solver's resolution, so it cannot be fed by ",
        "mass. Set Copies in place of InsertionMass or StreamDuration, or give it a shape, ",
        "a Radius or a GrainSize.");
  }
  return body.insertion.mass / mass;
}

}  // namespace

void countCopies(Model& model, GrainForm form) {
  for (std::size_t i = 0; i < model.bodies.size(); ++i) {
    Insertion& insertion = model.bodies[i].insertion;
    if (insertion.mass == 0) {
      continue;
    }
    about(text("Body ", i), [&] {
      const double copies = copiesFor({model.bodies[i], model.dimension}, form, model.dimension);
      if (!(copies >= 0.5 && copies <= mostCopies)) {
        throw Error("A mass of ", insertion.mass, " makes ", copies, " copies, and there must be ",
                    "from 1 to ", mostCopies, ". Change InsertionMass or StreamDuration, or the ",
                    "size of the copies.");
      }
      insertion.copies = static_cast<int>(std::lround(copies));
    });
  }
}

}  // namespace pm
