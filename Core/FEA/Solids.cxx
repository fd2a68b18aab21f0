#include "Core/FEA/Solids.h"

#include "Core/Materials/StVenantKirchhoff.h"

namespace pm::fea {

template <int D>
Solids<D>::Solids(const Scene& scene, const Physics& physics)
    : scene_(scene), isLinear_(physics.isLinear) {
  for (const Seed& seed : scene.seeds) {
    const int body = static_cast<int>(knots_.size());
    const bool isMetal = physics.yields && seed.type().has(materials::Yields);
    const bool isSoil = physics.yields && seed.type().has(materials::IsSoil);
    knots_.push_back(materials::knotsOf(seed.body.material));
    bodiesWithState_.push_back(isMetal || isSoil || physics.prestress);
    if (bodiesWithState_.back()) {
      metals_.resize(scene.bodies.size());
      states_.resize((D + 1) * scene.bodies.size());
    }
    if (isMetal) {
      scene.forInputsOfCells(body, [&](int cell, const materials::Inputs& inputs) {
        materials::Metal::prepare(inputs, metals_[cell].data());
      });
    }
    if (isSoil && !soils_) {
      soils_.emplace(scene, physics.reducesStrength, [this](int cell, const Points& displacements) {
        return elementAt(cell, displacements);
      });
    }
  }
  if (physics.prestress) {
    states_ = physics.prestress->states;
  }
}

template <int D>
CellLaw Solids<D>::lawOf(int cell) const {
  const Seed& seed = scene_.seeds[scene_.bodies[cell]];
  CellLaw law{scene_.moduli[cell], D == 2 ? seed.body.planeState : PlaneState::Strain, seed.depth,
              isLinear_};
  if (hasState(cell)) {
    law.metal = metals_[cell][materials::Metal::Mu] > 0 ? metals_[cell].data() : nullptr;
    law.curve = materials::curveOf(knots_[scene_.bodies[cell]]);
    law.states = &states_[(D + 1) * static_cast<std::size_t>(cell)];
  }
  if (soils_) {
    soils_->complete(cell, law);
  }
  return law;
}

// Such a cell needs no principal axes, and is several times as fast.
template <int D>
bool Solids<D>::isPlain(int cell) const {
  const Lame& moduli = scene_.moduli[cell];
  return !hasState(cell) && !scene_.seeds.front().isRing &&
         moduli.lambda <= (mostPointwiseLambda + 1e-9) * moduli.mu;
}

template <int D>
bool Solids<D>::isNearlyIncompressible() const {
  return std::any_of(scene_.moduli.begin(), scene_.moduli.end(),
                     [](const Lame& moduli) { return moduli.lambda > 60 * moduli.mu; });
}

// Calls visit(Gauss point, the shape functions' gradients, its volume, its material).
template <int D>
template <class Visit>
void Solids<D>::forEachPlainPoint(int cell, const Points& displacements, const Visit& visit) const {
  const Element<D> element(scene_.mesh, cell);
  const auto moved = element.relative(displacements);
  for (int point = 0; point <= D; ++point) {
    const auto local = element.at(Element<D>::gaussPoint(point));
    visit(point, local.gradients, scene_.seeds[scene_.bodies[cell]].depth * local.volume / (D + 1),
          materials::StVenantKirchhoff<D>(
              scene_.moduli[cell], moved.lazyProduct(local.gradients.transpose()), isLinear_));
  }
}

template <int D>
void Solids<D>::respond(int cell, const Points& displacements, statics::Response& response) const {
  if (!isPlain(cell)) {
    MixedElement<D>({scene_.mesh, cell}, displacements, lawOf(cell), response.tangent.size() > 0)
        .addTo(response);
    return;
  }
  forEachPlainPoint(cell, displacements,
                    [&](int, const auto& gradients, double volume, const auto& law) {
                      response.energy += volume * law.energy();
                      law.addForces(gradients, volume, response.gradient, response.tangent);
                    });
}

template <int D>
void Solids<D>::stiffenByStress(int cell, const Points& displacements,
                                Eigen::MatrixXd& tangent) const {
  const MixedElement<D> element = elementAt(cell, displacements);
  for (int point = 0; point <= D; ++point) {
    element.stiffen(point, element.resultAt(point).stress, tangent);
  }
}

template <int D>
typename Solids<D>::Results Solids<D>::resultsOf(int cell, const Points& displacements) const {
  Results results;
  if (isPlain(cell)) {
    forEachPlainPoint(
        cell, displacements, [&](int point, const auto&, double volume, const auto& law) {
          const auto [stress, strain, volumeRatio] = law.output();
          results[point] = {stress, strain, volumeRatio, volume, volume * law.energy()};
        });
    return results;
  }
  const MixedElement<D> element = elementAt(cell, displacements);
  for (int point = 0; point <= D; ++point) {
    results[point] = element.resultAt(point);
  }
  return results;
}

template <int D>
bool Solids<D>::hasYielded() const {
  return soils_ || std::any_of(states_.begin(), states_.end(),
                               [](const PlasticState& state) { return state.plasticStrain > 0; });
}

template <int D>
void Solids<D>::commit(const Points& displacements) {
  for (int cell = 0; cell < static_cast<int>(metals_.size()); ++cell) {
    if (hasState(cell)) {
      const MixedElement<D> element = elementAt(cell, displacements);
      for (int point = 0; point <= D; ++point) {
        states_[(D + 1) * static_cast<std::size_t>(cell) + point] = element.stateAt(point);
      }
    }
  }
  if (soils_) {
    soils_->commit();
  }
}

template <int D>
std::vector<PlasticState> Solids<D>::restingStates(const Points& displacements,
                                                   bool isLinear) const {
  std::vector<PlasticState> states;
  for (int cell = 0; cell < static_cast<int>(scene_.bodies.size()); ++cell) {
    const MixedElement<D> element = elementAt(cell, displacements);
    for (int point = 0; point <= D; ++point) {
      states.push_back(element.restingStateAt(point, isLinear));
    }
  }
  return states;
}

template <int D>
void Solids<D>::transferState(const Archive& archive) {
  if (hasHistory()) {
    archive.rows("GaussPoints").fixed("", states_);
  }
  if (soils_) {
    soils_->transferState(archive);
  }
}

template class Solids<2>;
template class Solids<3>;

}  // namespace pm::fea
