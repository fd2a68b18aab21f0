#include "Core/Stepping/SurfaceSample.h"

#include <Eigen/Eigenvalues>
#include <Eigen/LU>

namespace pm {
namespace {

// The least stress that puts the tractions on a sample's faces. At an edge, where the two may ask
// for different shear, it has their mean.
Matrix3 stressOfTractions(const SurfaceSample& sample, const Matrix3& cofactors) {
  Matrix3 normals = Matrix3::Zero();
  Matrix3 moments = Matrix3::Zero();
  for (const auto& [rest, load] :
       {std::pair(sample.normal, sample.traction), {sample.otherNormal, sample.otherTraction}}) {
    if (const Vector3 area = cofactors * rest; !area.isZero(0)) {
      const Vector3 normal = area.normalized();
      const Vector3 traction = sample.followsSurface != 0 ? Vector3(load.dot(rest) * normal)
                                                          : Vector3(load / area.norm());
      normals += normal * normal.transpose();
      moments += traction * normal.transpose() + normal * traction.transpose();
    }
  }
  Eigen::SelfAdjointEigenSolver<Matrix3> principal;
  principal.computeDirect(normals);
  const Matrix3& axes = principal.eigenvectors();
  const Eigen::Array33d values = principal.eigenvalues().replicate<1, 3>();
  const Eigen::Array33d sums = values + values.transpose();
  const Matrix3 inAxes =
      (sums > 1e-3).select((axes.transpose() * moments * axes).array() / sums, 0);
  return axes * inAxes * axes.transpose();
}

}  // namespace

SurfaceSample nearestMaterialPoint(const Solid& solid, const Vector3& inside, const Vector3& place,
                                   double reach) {
  // Faces that turn by less belong to one curve.
  constexpr double sameFace = 0.75;
  SurfaceSample found{0, place};
  if (!solid.contains(inside)) {
    // The middle of the material falls in a hollow.
    found.point = solid.nearestOnSurface(inside, 2 * reach).value_or(place);
    return found;
  }
  // Seen from the material, so that the far side of a gap does not count. At a corner it takes one
  // round for each face.
  for (int round = 0; round < solid.dimension(); ++round) {
    const Vector3 beyond = found.point + 1e-3 * (found.point - inside) -
                           3e-3 * reach * (found.normal + found.otherNormal);
    const auto hit = solid.firstHit(inside, beyond);
    if (!hit) {
      break;
    }
    const Vector3 normal = std::copysign(1.0, hit->normal.dot(beyond - inside)) * hit->normal;
    found.point -= normal.dot(found.point - hit->point) * normal;
    (round == 0 || normal.dot(found.normal) > sameFace ? found.normal : found.otherNormal) = normal;
  }
  return found;
}

void matchTractions(const SurfaceSample& sample, const std::vector<double>& loadFactors,
                    const Matrix3& deformation, const Lame& moduli, int dimension,
                    ParticleState& state) {
  if (sample.normal.isZero(0)) {
    return;
  }
  const double mu = moduli.mu;
  const double lambda = moduli.lambda;
  const Matrix3 unit = Vector3(1, 1, dimension - 2).asDiagonal();
  const Matrix3 turn = deformation.inverse().transpose();
  Matrix3 stress = unit * state.stress * unit;
  if (sample.load >= 0) {
    stress -= loadFactors[sample.load] * stressOfTractions(sample, state.volumeRatio * turn);
  }
  const Vector3 normal = (turn * sample.normal).normalized();
  Matrix3 relieved = Matrix3::Zero();
  if (sample.otherNormal.isZero(0)) {
    const Matrix3 along = unit - normal * normal.transpose();
    relieved =
        along * stress * along - lambda / (lambda + 2 * mu) * normal.dot(stress * normal) * along;
  } else if (dimension == 3) {
    const Vector3 edge = normal.cross(turn * sample.otherNormal).normalized();
    const double pull = edge.dot(stress * edge);
    relieved =
        (pull - lambda / (2 * (lambda + mu)) * (stress.trace() - pull)) * edge * edge.transpose();
  }
  const Matrix3 change = relieved - stress;
  const double dilation = change.trace() / (dimension * lambda + 2 * mu);
  state.stress += change;
  state.strain += (change - lambda * dilation * unit) / (2 * mu);
  state.stress(2, 2) += (3 - dimension) * moduli.thicknessStress * dilation;
  state.strain(2, 2) -= (3 - dimension) * moduli.thinning * dilation;
}

}  // namespace pm
