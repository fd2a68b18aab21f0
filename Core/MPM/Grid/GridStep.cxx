#include "Core/MPM/Grid/GridStep.h"

#include "Core/Platform/Threads.h"

namespace pm::mpm {

GridStep::GridStep(const Model& model, bool isImplicit, const KernelTable& kernels, Scene& scene,
                   Grid& grid, WallBins& walls, Transfers& transfers)
    : model_(model),
      isImplicit_(isImplicit),
      kernels_(kernels),
      scene_(scene),
      grid_(grid),
      walls_(walls),
      transfers_(transfers) {}

void GridStep::learnFields() {
  constexpr double noSlip = 1e6;
  surfaces_.assign(grid_.blockCount(), {noSlip, -1, nullptr, true});
  groups_.assign(grid_.blockCount(), commonPiece);
  for (int block = 0; block < grid_.blockCount(); ++block) {
    if (const int body = scene_.bodyOfField(grid_.blocks()[block].field); body >= 0) {
      const Substance& substance = scene_.substances[body];
      surfaces_[block] = {substance.law->flows() ? noSlip : substance.friction,
                          substance.law->contactKind == ContactKind::Rigid ? body : -1,
                          scene_.rigidBodies.withSurface(body), substance.law->flows()};
      groups_[block] = substance.group;
    }
  }
  const std::size_t places = grid_.places().size();
  rigidContacts_.assign(places, {});
  gridContacts_ = GridContact::Everywhere(places);
  joinedNodes_ = std::vector<std::optional<JoinedNodes>>(places);
  ties_.assign(places + 1, {});
  speeds_.setZero(static_cast<Eigen::Index>(places) + 1);
  hasContact_ = scene_.globalIds.ranks().any(static_cast<int>(places) < grid_.blockCount());
}

GridStep::Outcome GridStep::take(double time, double step, int threads,
                                 std::vector<Vector3>& reactions) {
  scene_.constraints.push(model_, scene_.store, time, step, grid_);
  transfers_.fetchGhostTiles();
  return settle(scene_.store, true, time, step, threads, reactions);
}

GridStep::Outcome GridStep::settle(const ParticleStore& particles, bool addsUp, double time,
                                   double step, int threads, std::vector<Vector3>& reactions) {
  const std::vector<Grid::Place>& places = grid_.places();
  const int placeCount = static_cast<int>(places.size());
  const bool hasRigid = !scene_.rigidBodies.isEmpty();
  std::vector<Vector3> impulses(reactions.size(), Vector3::Zero());

  const auto forPlaces = [&](Duty least, const auto& work) {
    parallelFor(placeCount, threads, [&](int place) {
      if (places[place].duty >= least) {
        work(place);
      }
    });
  };
  const auto hold = [&](bool beforeContact) {
    return scene_.constraints.hold(
        {model_, particles, time, step, grid_, groups_, joinedNodes_, beforeContact}, impulses,
        beforeContact ? nullptr : tiesOf(placeCount));
  };
  const auto finish = [&](int place) {
    stopAtWalls(place, step);
    noteFill(places[place]);
    if (joinedNodes_[place]) {
      joinedNodes_[place]->split(tiesOf(place));
    }
  };
  // Contact looks at the neighbouring places, so it needs a pass of its own.
  if (hasContact_) {
    forPlaces(Duty::Surveyed, [&](int place) {
      if (addsUp) {
        addUp(places[place], step);
      }
      if (places[place].isShared()) {
        joinedNodes_[place].emplace(grid_, places[place], scene_.space, walls_, scene_.partLinks);
        gridContacts_[place].emplace(grid_, places[place], scene_.space, walls_, surfaces_);
      }
    });
    hold(true);
  }
  forPlaces(Duty::Used, [&](int place) {
    rigidContacts_[place].clear();
    ties_[place].clear();
    if (!hasContact_ && addsUp) {
      addUp(places[place], step);
    } else if (gridContacts_[place]) {
      gridContacts_[place]->resolve(gridContacts_, step, rigidContacts_[place], tiesOf(place));
    }
    if (!hasRigid) {
      finish(place);
    }
  });
  if (hasRigid) {
    scene_.rigidBodies.advance({model_, time, step, particles, grid_, walls_, surfaces_, threads},
                               rigidContacts_, impulses);
    forPlaces(Duty::Used, finish);
  }
  ties_.back().clear();
  const double heldSpeed = hold(false);
  bool isSolved = true;
  if (isImplicit_) {
    const auto stiffness = [&](const float* blocks) { transfers_.stiffen(blocks, threads); };
    isSolved = implicit_.solve(grid_, kernels_, stiffness, ties_, threads);
    parallelFor(placeCount, threads, [&](int place) { speeds_[place] = fastestIn(place); });
  }

  for (std::size_t support = 0; support < reactions.size(); ++support) {
    reactions[support] = -impulses[support] * scene_.space.momentumUnit() / step;
  }
  return {scene_.globalIds.ranks().largest(std::max<double>(speeds_.maxCoeff(), heldSpeed)),
          isSolved};
}

void GridStep::addUp(Grid::Place place, double step) {
  for (int block = place.first; block < place.end; ++block) {
    for (int layer = 0; layer < layerCount; ++layer) {
      if (grid_.block(block, layer) != nullptr) {
        SumTask task = grid_.sumTask(block, layer);
        if (layer == Motion) {
          Eigen::Vector3f::Map(task.addend) =
              (model_.gravity * step / scene_.space.cellSize).cast<float>();
        }
        kernels_.sum(task);
      }
    }
  }
}

void GridStep::noteFill(Grid::Place place) {
  using Nodes = Eigen::Map<Eigen::Array<float, 4, Layout{3}.blockNodes()>>;
  for (int block = place.first; block < place.end; ++block) {
    if (float* pressure = grid_.block(block, Pressure); pressure != nullptr) {
      Nodes liquid(pressure);
      float* shape = grid_.block(block, Shape);
      liquid.row(1) = Nodes(shape != nullptr ? shape : pressure).row(3) + liquid.row(2);
    }
  }
}

void GridStep::stopAtWalls(int place, double step) {
  struct Listening {
    std::vector<Tie>& ties;
    int firstNode;
    int dimension;
  };
  const auto tie = [](void* context, int node, WallFacet& facet, bool sticks) {
    const Listening& to = *static_cast<Listening*>(context);
    addTies(to.ties,
            {{{to.firstNode + node, 0}}, Eigen::Vector3f::Map(facet.plane.normal), facet.impulse},
            sticks, to.dimension);
  };
  const Layout layout = scene_.space.layout;
  for (int block = grid_.places()[place].first; block < grid_.places()[place].end; ++block) {
    if (const float* touch = grid_.block(block, Touch); touch != nullptr) {
      Listening listening{ties_[place], block * layout.blockNodes(), layout.dimension};
      WallSpan walls = walls_.near(block);
      std::vector<WallFacet> uncounted;
      if (grid_.dutyAt(block) != Duty::Counted) {
        uncounted.assign(walls.facets, walls.facets + walls.count);
        walls.facets = uncounted.data();
      }
      kernels_.stopNodes({grid_.block(block, Motion), touch, grid_.block(block, Bearing),
                          grid_.block(block, Strength), grid_.block(block, Pressure),
                          grid_.block(block, Shape), static_cast<float>(step), walls,
                          scene_.space.spline, isImplicit_ ? +tie : nullptr, &listening});
    }
  }
  speeds_[place] = fastestIn(place);
}

float GridStep::fastestIn(int place) {
  float speed = 0;
  for (int block = grid_.places()[place].first; block < grid_.places()[place].end; ++block) {
    speed = std::max(speed, kernels_.fastest(grid_.block(block, Motion)));
  }
  return speed;
}

}  // namespace pm::mpm
