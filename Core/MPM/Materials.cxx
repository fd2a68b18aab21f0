#include "Core/MPM/Materials.h"

#include "Core/MPM/Particles/PointState.h"
#include "Core/Materials/Registry.h"
#include "Core/Model/Error.h"

namespace pm::mpm {
namespace {

template <int D, class Law>
void describe(const double* numbers, const Matrix3& rate, PlaneState plane, ParticleState& state) {
  constexpr int stateCount = pointStateCount<Law, D>;
  static_assert(stateCount + Law::constantCount <= mostLawNumbers);
  materials::Response<double, D> response = Law::respond(
      numbers, numbers + stateCount, makeMat<double, D>([&](int a, int b) { return rate(a, b); }));
  if constexpr (Law::traits.has(materials::Breaks)) {
    Law::amendIfStored(numbers, numbers + stateCount, response);
  }

  const bool isPlate =
      D == 2 && Law::traits.has(materials::ThinsElastically) && plane == PlaneState::Stress;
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

void nameState(MaterialLaw& law, int dimension) {
  const std::vector<const char*> components[2][4] = {
      {{""}, {"X", "Y"}, {"XX", "YY", "XY"}, {""}},
      {{""}, {"X", "Y", "Z"}, {"XX", "YY", "ZZ", "XY", "XZ", "YZ"}, {}}};
  std::vector<materials::StateColumn> columns = law.columns;
  if (law.has(materials::Locks)) {
    columns.insert(columns.end(), sharingColumns.begin(), sharingColumns.end());
  }
  for (const materials::StateColumn& column : columns) {
    if (column.isOutput) {
      law.outputs.push_back({column.name, static_cast<int>(law.stateNames.size()), column.neutral,
                             column.neutralParameter});
    }
    for (const char* component : components[dimension - 2][column.shape]) {
      law.stateNames.push_back(text(column.name, component));
    }
  }
}

template <int D, class Law>
MaterialLaw lawFrom(const MaterialType& type) {
  MaterialLaw law{};
  static_cast<MaterialType&>(law) = type;
  if constexpr (materials::hasLaw<Law>) {
    law.stateCount = pointStateCount<Law, D>;
    law.constantCount = Law::constantCount;
    law.describe = describe<D, Law>;
    law.resume = resume<D, Law>;
  }
  if constexpr (Law::traits.has(materials::Breaks)) {
    law.damageIndex = Law::Damage;
  }
  nameState(law, D);
  return law;
}

template <int D, class... Law>
std::vector<MaterialLaw> tabulate(materials::List<Law...> /*registry*/) {
  return {lawFrom<D, Law>(typeOf({Law::name, {}}))...};
}

}  // namespace

const MaterialLaw& lawOf(const Material& material, int dimension) {
  static const std::array tables = {tabulate<2>(materials::Registry()),
                                    tabulate<3>(materials::Registry())};
  const MaterialType& type = typeOf(material);
  if (!type.hasLaw) {
    throw Error("MPM Solver has no material ", material.name, ". Choose ",
                materialsThat([](const MaterialType& one) { return one.hasLaw; }),
                otherSolverFor(type, false));
  }
  return tables[dimension - 2][type.number];
}

}  // namespace pm::mpm
