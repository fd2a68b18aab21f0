#include "Core/Stepping/FreeSurface.h"

#include <Eigen/LU>

namespace pm {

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

void keepNormalsIfFree(const Model& model, const std::vector<Seed>& seeds,
                       const std::vector<Seam>& seams, int body, double spacing,
                       SurfaceSample& sample) {
  const auto reaches = [&](const std::vector<Target>& targets) {
    return std::any_of(targets.begin(), targets.end(), [&](const Target& target) {
      return target.body == body && target.region(sample.point) < spacing / 2;
    });
  };
  const auto isGlued = [&](const Seam& seam) {
    return seam.body == body && seeds[seam.other].solid->hasFacetWithin(sample.point, spacing / 2);
  };
  const bool isLoaded = std::any_of(model.loads.begin(), model.loads.end(),
                                    [&](const Load& load) {
                                      return load.actsOnSurface() && reaches(load.targets);
                                    }) ||
                        std::any_of(seams.begin(), seams.end(), isGlued);
  for (Vector3* normal : {&sample.normal, &sample.otherNormal}) {
    // A roller leaves a face free that meets its own at right angles, as at a plane of symmetry.
    const auto holds = [&](const Support& support) {
      const Vector3 fixed =
          Vector3::NullaryExpr([&](Eigen::Index a) { return support.fixedAxes[a] ? 1 : 0; });
      return fixed.dot(normal->cwiseAbs2()) > 0.01 && reaches(support.targets);
    };
    if (isLoaded || std::any_of(model.supports.begin(), model.supports.end(), holds)) {
      normal->setZero();
    }
  }
  if (sample.normal.isZero(0)) {
    std::swap(sample.normal, sample.otherNormal);
  }
}

void relieveFreeFaces(const SurfaceSample& sample, const Matrix3& deformation, const Lame& moduli,
                      int dimension, ParticleState& state) {
  if (sample.normal.isZero(0)) {
    return;
  }
  const double mu = moduli.mu;
  const double lambda = moduli.lambda;
  const Matrix3 unit = Vector3(1, 1, dimension - 2).asDiagonal();
  const Matrix3 stress = unit * state.stress * unit;
  const Matrix3 turn = deformation.inverse().transpose();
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
