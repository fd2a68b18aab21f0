#include "Core/MPM/Materials.h"

#include "Core/Materials/Registry.h"
#include "Core/Model/Error.h"

namespace pm::mpm {
namespace {

template <int D, class Law>
void describe(const double* numbers, const Matrix3& rate, PlaneState plane, ParticleState& state) {
  constexpr int stateCount = Law::template stateCount<D>;
  static_assert(stateCount + Law::constantCount <= mostLawNumbers);
  const Response<double, D> response = Law::respond(
      numbers, numbers + stateCount, makeMat<double, D>([&](int a, int b) { return rate(a, b); }));

  const bool isPlate = D == 2 && Law::thinsElastically && plane == PlaneState::Stress;
  const double thickness =
      isPlate ? thicknessStretch(response.thinning, determinantExcess(response.strain)) : 1;
  state.volumeRatio = response.volumeRatio * thickness;
  state.stress =
      embed(response.kirchhoff, isPlate ? 0 : response.thicknessStress) / state.volumeRatio;
  state.strain = embed(response.strain, response.thicknessStrain + thickness - 1);
  state.elasticEnergy = response.energy;
}

template <int D, class Law>
void resume(const double* strain, double* state) {
  const auto entry = [&](int a, int b) { return strain[a == b ? a : b == a + 1 ? 3 + a : 5]; };
  Law::resume(state, makeSymmetric<double, D>(entry), strain[2]);
}

template <int D, class... Law>
std::vector<MaterialLaw> tabulate(LawList<Law...> /*laws*/) {
  int number = 0;
  return {{number++,
           Law::name,
           Law::contactKind,
           Law::sharesPressure,
           {Law::inputs.begin(), Law::inputs.end()},
           {Law::outputs.begin(), Law::outputs.end()},
           Law::template stateCount<D>,
           Law::constantCount,
           Law::prepare,
           describe<D, Law>,
           resume<D, Law>}...};
}

}  // namespace

const MaterialLaw& lawNamed(std::string_view material, int dimension) {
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
