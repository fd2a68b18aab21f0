#include "Core/Analysis/BeamSections.h"

#include <map>

#include "Core/Model/Error.h"

namespace pm {
namespace {

// A grain, as a part of its slice's section.
struct Fibre {
  int layer;
  Eigen::Vector2d place;  ///< Across, and sideways.
  double axial;           ///< E times its area.
  double shear;           ///< G times its area.
};

BeamSections::Slice sliceOf(const std::vector<Fibre>& fibres, const Vector3& step) {
  double axial = 0;
  Eigen::Vector2d centre = Eigen::Vector2d::Zero();
  for (const Fibre& fibre : fibres) {
    axial += fibre.axial;
    centre += fibre.axial * fibre.place;
  }
  centre /= axial;
  Eigen::Matrix2d moments = (axial / 12 * step.tail<2>().cwiseAbs2()).asDiagonal();
  std::map<int, Eigen::Vector2d> layers;  // First moment, and shear stiffness.
  for (const Fibre& fibre : fibres) {
    const Eigen::Vector2d arm = fibre.place - centre;
    moments += fibre.axial * arm * arm.transpose();
    layers.try_emplace(fibre.layer, 0, 0).first->second +=
        Eigen::Vector2d(fibre.axial * arm.x(), fibre.shear);
  }
  double flow = 0;
  double compliance = 0;
  for (const auto& [layer, sums] : layers) {
    compliance += std::pow((flow + sums.x() / 2) * step.y() / moments(0, 0), 2) / sums.y();
    flow += sums.x();
  }
  // An unsymmetric section is free to bend sideways too.
  const double bending = moments(0, 0) - moments(0, 1) * moments(0, 1) / moments(1, 1);
  return {bending, 1 / compliance, centre.x(),
          step.y() * (layers.rbegin()->first - layers.begin()->first + 1)};
}

}  // namespace

BeamSections::BeamSections(const std::vector<Seed>& seeds, const Vector3& along,
                           const Vector3& across, int dimension) {
  frame_ << along.transpose(), across.transpose(), along.cross(across).transpose();
  std::vector<Solid> solids;
  Box bounds;
  for (const Seed& seed : seeds) {
    if (!seed.solid || !seed.type().has(materials::Hookean)) {
      throw Error(
          "Body ", solids.size(),
          " is not an Elastic body with a shape, so it has no section. Turn BeamTheory off.");
    }
    std::vector<Facet> facets = seed.solid->boundary();
    for (Facet& facet : facets) {
      for (Vector3& corner : facet) {
        corner = (frame_ * corner).cwiseProduct(Vector3(1, 1, dimension - 2));
      }
    }
    bounds.extend(solids.emplace_back(Shape{std::move(facets), {}}, dimension).bounds());
  }
  tiling_ = {bounds.min(),
             bounds.sizes().cwiseQuotient(dimension == 2 ? Vector3(sliceCount, 96, 1)
                                                         : Vector3(sliceCount, 48, 12))};
  tiling_.step.z() = dimension == 2 ? 1 : tiling_.step.z();

  std::vector<std::vector<Fibre>> fibres(sliceCount);
  for (int index = 0; index < static_cast<int>(seeds.size()); ++index) {
    const Body& body = seeds[index].body;
    const std::vector<CutCell> cells = cutCells(solids[index], tiling_, 1);
    Points places;
    for (const CutCell& cell : cells) {
      places.emplace_back(frame_.transpose() * cell.centroid);
    }
    const Eigen::ArrayXd youngs = parameterAt(body, "YoungsModulus", places);
    const Eigen::ArrayXd poissons = parameterAt(body, "PoissonsRatio", places);
    const Eigen::ArrayXd densities = parameterAt(body, "Density", places);
    const bool isHeldFlat = dimension == 2 && body.planeState == PlaneState::Strain;
    for (Eigen::Index i = 0; i < youngs.size(); ++i) {
      const CutCell& cell = cells[i];
      const double area = cell.share * seeds[index].depth * tiling_.step.tail<2>().prod();
      grains.push_back({index, places[i], densities[i] * area * sliceLength()});
      fibres[std::min(cell.index.x(), sliceCount - 1)].push_back(
          {cell.index.y(), cell.centroid.tail<2>(),
           area * youngs[i] / (isHeldFlat ? 1 - poissons[i] * poissons[i] : 1),
           area * youngs[i] / (2 + 2 * poissons[i])});
    }
  }
  for (const std::vector<Fibre>& section : fibres) {
    if (section.empty()) {
      throw Error(
          "The bodies leave a gap along the line, so they are not one beam. Turn BeamTheory off.");
    }
    slices.push_back(sliceOf(section, tiling_.step));
  }
}

}  // namespace pm
