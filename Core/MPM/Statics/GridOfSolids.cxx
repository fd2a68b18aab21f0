
#include "Core/MPM/Statics/GridSupports.h"
#include "Core/Materials/Grading.h"
#include "Core/Platform/Threads.h"
#include "Core/Seeding/Moduli.h"
#include "Core/Seeding/OwnAxes.h"
#include "Core/Seeding/Resolution.h"
#include "Core/Seeding/ThinParts.h"
#include "Core/Stepping/SurfaceConditions.h"

namespace pm::mpm {
namespace {

class SolidGridBuilder {
 public:
  SolidGridBuilder(const Model& model, const Settings& settings, double bytesPerParticle,
                   int threads)
      : model_(model),
        threads_(threads),
        alongCell_(particlesAlongCell(settings.particlesPerCell, model.dimension)),
        seeds_(seedsOf(model)),
        grid_(model.dimension, settings) {
    alignGroups(seeds_, {}, &model);
    grid_.cellSize = chooseSize(settings.cellSize, seeds_, ruleFor(settings, bytesPerParticle));
    grid_.stabiliser = 1e-4;
    seams_ = seamsOf(seeds_, grid_.cellSize / 2, grid_.warnings);
    if (!seams_.empty()) {
      alignGroups(seeds_, seams_, &model);
    }
    cells_.emplace(model, seeds_, seams_, grid_, threads);
  }

  StaticGrid build() {
    conditions_.emplace(model_, seeds_, seams_, grid_.cellSize);
    for (int body = 0; body < static_cast<int>(seeds_.size()); ++body) {
      about(text("Body ", body), [&] { addParticles(body); });
      for (std::string& warning : thinPartWarning(seeds_[body], body, grid_.cellSize / alongCell_,
                                                  "CellSize", grid_.cellSize, threads_)) {
        grid_.warnings.push_back(std::move(warning));
      }
    }
    grid_.constraints = NodalConstraints(
        model_, {},
        [&](const Support& support) {
          return addAnchors(model_, static_cast<int>(&support - model_.supports.data()), seeds_,
                            seams_, *cells_, grid_);
        },
        [&](const Load& load) { return pushesOf(load); });
    for (int index = 0; index < static_cast<int>(model_.loads.size()); ++index) {
      const Load& load = model_.loads[index];
      for (std::size_t i = 0; i < load.targets.size() && load.type == LoadType::Pressure; ++i) {
        const int body = load.targets[i].body;
        grid_.constraints.pressed.add(seeds_[body], load.targets[i].region, load, index,
                                      grid_.cellSize,
                                      [&](const Vector3& point, const Vector3& inside) {
                                        return sharesAt(body, point, inside);
                                      });
      }
    }
    return std::move(grid_);
  }

 private:
  ResolutionRule ruleFor(const Settings& settings, double bytesPerParticle) const {
    const int dimension = model_.dimension;
    const bool flat = dimension == 2;
    ResolutionRule rule{"CellSize",       dimension,        alongCell_,
                        flat ? 1e4 : 4e4, bytesPerParticle, settings.memory};
    const double cells = (flat ? 1e5 : 5e4) / (settings.cubic ? std::pow(2, dimension) : 1);
    rule.affordableParticles = cells * std::pow(alongCell_, dimension);
    rule.wantedInRadius = (flat ? 8 : 4) * alongCell_;
    rule.wantedInWall = (flat ? 4 : 3) * alongCell_;
    return rule;
  }

  std::vector<Share> sharesAt(int body, const Vector3& point, const Vector3& inside) const {
    const auto location = cells_->locate(body, point, inside);
    return location ? grid_.sharesAt(location->cell, location->offset) : std::vector<Share>();
  }

  // The outermost lie on the surface, where the stress has its peaks. A seam is no surface.
  SurfaceSample placeOfParticle(int body, const Vector3& centroid, double reach) const {
    const Solid& solid = *seeds_[body].solid;
    const auto nearest = solid.nearestOnSurface(centroid, reach);
    if (!nearest || std::any_of(seams_.begin(), seams_.end(), [&](const Seam& seam) {
          return seam.body == body &&
                 seeds_[seam.other].solid->contains(*nearest + 0.2 * (*nearest - centroid));
        })) {
      return {0, centroid};
    }
    // One at an edge goes onto the edge.
    const Vector3 normal = (*nearest - centroid).normalized();
    Vector3 aside = Vector3::Zero();
    for (int way = 0; way < 2 * model_.dimension; ++way) {
      Vector3 along = (way % 2 == 0 ? reach : -reach) * seeds_[body].axes.col(way / 2);
      along -= along.dot(normal) * normal;
      const auto hit = solid.firstHit(centroid, centroid + along);
      if (hit && std::abs(hit->normal.dot(normal)) < 0.5 &&
          (aside.isZero(0) || (hit->point - centroid).norm() < aside.norm())) {
        aside = hit->point - centroid;
      }
    }
    SurfaceSample sample = nearestMaterialPoint(
        solid, centroid, *nearest + 1.1 * aside + 0.01 * reach * normal, reach);
    conditions_->applyTo(body, sample);
    // Just inside, so that it is clear which side of a crack it is on.
    sample.point += 1e-3 * (centroid - sample.point);
    return sample;
  }

  void addParticles(int body) {
    const Seed& seed = seeds_[body];
    const int dimension = model_.dimension;
    const Tiling tiling =
        fittedTiling(seed.aligned().bounds(), grid_.cellSize / alongCell_, dimension);
    const std::vector<CutCell> boxes = seed.cut(tiling, threads_, AtGaps::Split);
    std::vector<SurfaceSample> places(boxes.size());
    std::vector<std::optional<FiniteCells::Location>> locations(boxes.size());
    parallelForEach(static_cast<int>(boxes.size()), threads_, [&](int i) {
      places[i] = placeOfParticle(body, seed.axes * boxes[i].centroid,
                                  0.51 * tiling.step.head(dimension).maxCoeff());
      locations[i] = cells_->locate(body, places[i].point, places[i].point);
    });

    SeededBody seeded;
    std::vector<double> sizes;
    const std::size_t first = grid_.particlePoints.size();
    for (std::size_t i = 0; i < boxes.size(); ++i) {
      // The finer boxes may have missed a speck.
      if (locations[i]) {
        places[i].particle = static_cast<int>(grid_.particlePoints.size());
        if (!places[i].normal.isZero(0)) {
          grid_.surfaceSamples.push_back(places[i]);
        }
        seeded.positions.push_back(places[i].point);
        sizes.push_back(boxes[i].share * tiling.step.prod());
        grid_.particlePoints.push_back(
            {locations[i]->cell, locations[i]->offset, seed.depth * sizes.back(), 0, 0});
      }
    }
    seeded.volumes = Eigen::ArrayXd::Map(sizes.data(), seeded.count());
    seeded.radii = seeded.volumes.pow(1.0 / dimension) / 2;
    seeded.volumes *= seed.depth;
    seeded.masses = massesAt(seed.body, seeded.positions, seeded.volumes);
    grid_.particles.append(seeded, body);
    const std::vector<Lame> moduli = moduliAt(seed.body, seeded.positions, dimension);
    for (int i = 0; i < seeded.count(); ++i) {
      grid_.particlePoints[first + i].mu = moduli[i].mu;
      grid_.particlePoints[first + i].lambda = moduli[i].lambda;
    }
  }

  // Returns whether the load has a surface to act on.
  bool addOnSurface(const Load& load, PushSums& sums) const {
    std::vector<SurfacePatch> patches;
    std::vector<int> bodies;
    for (const Target& target : load.targets) {
      const Seed& seed = seeds_[target.body];
      std::vector<SurfacePatch> own =
          surfaceIn(*seed.solid, target.region, seed.body.shape.rounding, grid_.cellSize / 2);
      gradePressure(seed.body, load, own);
      for (SurfacePatch& patch : own) {
        patch.area *= seed.depth;
        patches.push_back(patch);
      }
      bodies.resize(patches.size(), target.body);
    }
    const Points forces = forcesOn(patches, load);
    for (std::size_t i = 0; i < patches.size(); ++i) {
      const Vector3 inside = patches[i].centre - 0.003 * grid_.cellSize * patches[i].normal;
      const std::vector<Share> shares = sharesAt(bodies[i], patches[i].centre, inside);
      if (shares.empty()) {
        throw Error("It acts near ", seeds_[bodies[i]].body.shape.nameOf(inside),
                    ", on a part that is too thin for this resolution. Lower CellSize.");
      }
      sums.add(shares, forces[i], 0);
    }
    return !patches.empty();
  }

  std::vector<Push> pushesOf(const Load& load) const {
    PushSums sums;
    if (load.actsOnSurface() && addOnSurface(load, sums)) {
      return sums.list();
    }
    std::vector<const FiniteCells::Portion*> inside;
    double volume = 0;
    for (const Target& target : load.targets) {
      for (const FiniteCells::Portion& portion : cells_->portions()) {
        if (portion.body == target.body && target.region(portion.place) <= 0) {
          inside.push_back(&portion);
          volume += portion.volume;
        }
      }
    }
    if (inside.empty()) {
      throw Error(
          "Its Region selects nothing. Move or enlarge it until it holds part of the body.");
    }
    for (const FiniteCells::Portion* portion : inside) {
      sums.add(grid_.sharesAt(portion->location.cell, portion->location.offset),
               portion->volume / volume * load.force, portion->mass);
    }
    return sums.list();
  }

  const Model& model_;
  int threads_;
  double alongCell_;
  std::vector<Seed> seeds_;
  std::vector<Seam> seams_;
  StaticGrid grid_;
  std::optional<FiniteCells> cells_;
  std::optional<SurfaceConditions> conditions_;
};

}  // namespace

StaticGrid gridOfSolids(const Model& model, const Settings& settings, double bytesPerParticle,
                        int threads) {
  return SolidGridBuilder(model, settings, bytesPerParticle, threads).build();
}

}  // namespace pm::mpm
