#include "Core/MPM/Materials.h"

#include "Core/Model/Error.h"

namespace pm::mpm {
namespace {

template <int D, class Law>
void describe(const ParticleStore& store, int slot, PlaneState plane, ParticleState& state) {
  constexpr Layout layout{D};
  constexpr int stateCount = Law::template stateCount<D>;
  const auto numbers = makeVec<double, stateCount + Law::constantCount>(
      [&](int i) { return store.at(layout.lawRow() + i, slot); });
  const auto rate = makeMat<double, D>(
      [&](int a, int b) { return store.at(layout.rateRow() + a * D + b, slot); });
  const Response<double, D> response = Law::respond(numbers.at, numbers.at + stateCount, rate);

  const bool isPlate = D == 2 && Law::hasPlaneStress && plane == PlaneState::Stress;
  const double thickness =
      isPlate ? thicknessStretch(response.thinning, determinantExcess(response.strain)) : 1;
  state.volumeRatio = response.volumeRatio * thickness;
  state.stress =
      embed(response.kirchhoff, isPlate ? 0 : response.thicknessStress) / state.volumeRatio;
  state.strain = embed(response.strain, thickness - 1);
  state.elasticEnergy = response.energy;
}

template <int D, class... Law>
std::vector<MaterialLaw> tabulate(LawList<Law...> /*laws*/) {
  int number = 0;
  return {{number++,
           Law::name,
           {Law::inputs.begin(), Law::inputs.end()},
           {Law::outputs.begin(), Law::outputs.end()},
           Law::template stateCount<D>,
           Law::constantCount,
           Law::prepare,
           describe<D, Law>}...};
}

}  // namespace

const MaterialLaw& lawNamed(const std::string& material, int dimension) {
  static const std::array tables = {tabulate<2>(Laws()), tabulate<3>(Laws())};
  std::string names;
  for (const MaterialLaw& law : tables[dimension - 2]) {
    if (law.name == material) {
      return law;
    }
    names += (names.empty() ? "" : ", ") + law.name;
  }
  throw Error("MPM Solver has no material ", material, ". Choose one of ", names,
              ", or use DEM Solver.");
}

}  // namespace pm::mpm
