#include "Filters/Results/FractureOutput.h"

#include <vtkCellArray.h>
#include <vtkPointData.h>
#include <vtkPoints.h>

#include <map>

#include "Core/Analysis/CrackSurface.h"
#include "Core/Model/Error.h"
#include "Filters/Results/FrameOutput.h"
#include "Filters/Results/ParticleArrays.h"

namespace pm {
namespace {

Eigen::MatrixXd required(vtkDataSet* particles, const char* name, int components = 1) {
  Eigen::MatrixXd values = pointValues(particles, name, {});
  if (values.rows() != components) {
    throw Error("Input has no point array ", name, ". Connect the Particles of DEM Solver or MPM ",
                "Solver, from a run that is not an equilibrium.");
  }
  return values;
}

Points positionsOf(vtkDataSet* particles) {
  Points positions(particles->GetNumberOfPoints());
  for (vtkIdType point = 0; point < particles->GetNumberOfPoints(); ++point) {
    particles->GetPoint(point, positions[point].data());
    if (!positions[point].allFinite()) {
      throw Error("Point ", point, " of Input is not finite. Take it out, or mend its source.");
    }
  }
  return positions;
}

vtkSmartPointer<vtkPolyData> polyDataOf(const CrackSurface& surface, const Orientation& orientation,
                                        bool undeformed) {
  const auto count = static_cast<Eigen::Index>(surface.vertices.size());
  Eigen::MatrixXd values(8, count);
  for (Eigen::Index i = 0; i < count; ++i) {
    const auto& [place, move, opening, damage] = surface.vertices[i];
    values.col(i) << orientation.pointToWorld(undeformed ? place : Vector3(place + move)),
        orientation.vectorToWorld(move), opening, damage;
  }
  auto cracks = vtkSmartPointer<vtkPolyData>::New();
  vtkNew<vtkPoints> points;
  points->SetData(arrayOf({"Points", values.topRows(3)}));
  cracks->SetPoints(points);
  cracks->GetPointData()->AddArray(arrayOf({"Displacement", values.middleRows(3, 3)}));
  cracks->GetPointData()->SetScalars(arrayOf({"Opening", values.row(6)}));
  cracks->GetPointData()->AddArray(arrayOf({"Damage", values.row(7)}));
  vtkNew<vtkCellArray> cells;
  for (const std::vector<int>& facet : surface.facets) {
    const std::vector<vtkIdType> ids(facet.begin(), facet.end());
    cells->InsertNextCell(static_cast<vtkIdType>(ids.size()), ids.data());
  }
  orientation.dimension == 2 ? cracks->SetLines(cells) : cracks->SetPolys(cells);
  return cracks;
}

struct Fragment {
  double body = 0;
  double particles = 0;
  double mass = 0;
  double volume = 0;
  Vector3 moment = Vector3::Zero();
  Vector3 momentum = Vector3::Zero();
};

}  // namespace

vtkSmartPointer<vtkPolyData> cracksOf(vtkDataSet* particles, const ResultOrigin* origin,
                                      double leastDamage, bool undeformed,
                                      std::vector<std::string>& warnings) {
  const Points positions = positionsOf(particles);
  const Orientation orientation = recordedOrientationOf(particles, boundsOf(positions), {});
  const Eigen::MatrixXd damage = pointValues(particles, "Damage", {});
  if (damage.rows() != 1) {
    return polyDataOf({}, orientation, undeformed);
  }
  const Eigen::MatrixXd moves = required(particles, "Displacement", 3);
  const Eigen::MatrixXd bodyIds = required(particles, "BodyId");
  const Eigen::MatrixXd radii = required(particles, "Radius");
  std::map<double, std::pair<DamagedParticles, double>> bodies;  // With their largest radius.
  for (Eigen::Index i = 0; i < moves.cols(); ++i) {
    auto& [own, radius] = bodies[bodyIds(i)];
    own.restPositions.push_back(orientation.pointToModel(positions[i] - moves.col(i)));
    own.displacements.push_back(orientation.vectorToModel(moves.col(i)));
    own.damage.push_back(damage(i));
    radius = std::max(radius, radii(i));
  }
  CrackSurface surface;
  for (const auto& [id, body] : bodies) {
    const auto& [own, radius] = body;
    // Copies that enter one after the other start in the same room, and cannot be told apart.
    if (origin != nullptr && id >= 0 && id < static_cast<double>(origin->model.bodies.size())) {
      const Insertion& insertion = origin->model.bodies[static_cast<int>(id)].insertion;
      if (insertion.copies > 1 && insertion.rate + insertion.massRate > 0 &&
          *std::max_element(own.damage.begin(), own.damage.end()) > 0) {
        warnings.push_back(text("Body ", id, " has Copies that enter at a rate, whose cracks are ",
                                "not drawn. Colour its particles by Damage."));
        continue;
      }
    }
    const double length = std::max(fieldValue(particles, "CellSize", 0), 2 * radius);
    if (!(boundsOf(own.restPositions).sizes().maxCoeff() < 1e8 * length)) {
      throw Error("Radius is far too small for the size of body ", id, ". Mend that array.");
    }
    addCracks(own, orientation.dimension, length, leastDamage, surface);
  }
  return polyDataOf(surface, orientation, undeformed);
}

vtkSmartPointer<vtkTable> fragmentsOf(vtkDataSet* particles) {
  const Points positions = positionsOf(particles);
  const Eigen::MatrixXd bodyIds = required(particles, "BodyId");
  const Eigen::MatrixXd masses = required(particles, "Mass");
  const Eigen::MatrixXd volumes = required(particles, "Volume");
  const Eigen::MatrixXd velocities = required(particles, "Velocity", 3);
  Eigen::MatrixXd ids = pointValues(particles, "FragmentId", {});
  ids = ids.rows() == 1 ? ids : bodyIds;
  std::map<double, Fragment> byId;
  for (Eigen::Index i = 0; i < ids.cols(); ++i) {
    Fragment& fragment = byId[ids(i)];
    fragment.body = fragment.particles++ == 0 ? bodyIds(i) : fragment.body;
    fragment.mass += masses(i);
    fragment.volume += volumes(i);
    fragment.moment += masses(i) * positions[i];
    fragment.momentum += masses(i) * velocities.col(i);
  }
  std::vector<std::pair<double, Fragment>> sorted(byId.begin(), byId.end());
  std::stable_sort(sorted.begin(), sorted.end(),
                   [](const auto& a, const auto& b) { return a.second.mass > b.second.mass; });
  Eigen::MatrixXd rows(12, sorted.size());
  const double total = std::max(masses.sum(), 1e-300);
  double passing = 0;
  for (Eigen::Index row = rows.cols() - 1; row >= 0; --row) {
    const auto& [id, own] = sorted[row];
    const double mass = std::max(own.mass, 1e-300);
    passing += own.mass / total;
    rows.col(row) << id, own.body, own.particles, own.mass, own.volume, passing, own.moment / mass,
        own.momentum / mass;
  }
  return tableOf({{"FragmentId", rows.row(0)},
                  {"BodyId", rows.row(1)},
                  {"Particles", rows.row(2)},
                  {"Mass", rows.row(3)},
                  {"Volume", rows.row(4)},
                  {"MassPassing", rows.row(5)},
                  {"Center", rows.middleRows(6, 3)},
                  {"Velocity", rows.middleRows(9, 3)}},
                 rows.cols(), {});
}

}  // namespace pm
