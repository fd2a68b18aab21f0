#pragma once

#include "Core/DEM/Solver.h"
#include "Core/FEA/Solver.h"
#include "Core/MPM/Solver.h"
#include "Core/Materials/MaterialType.h"

// Shapes, materials and models that tests and benchmarks share.
namespace pm::test {

/// A box's 12 triangles, or its 4 sides if it is flat in z.
std::vector<Facet> boxFacets(const Vector3& low, const Vector3& high);
std::vector<Facet> polygonFacets(const Points& corners);
std::vector<Facet> transformed(std::vector<Facet> facets, const Eigen::Affine3d& transform);

Material elastic(double youngsModulus, double poissonsRatio, double density);
Material springs(double stiffness, double particleMass);
Material liquid(double bulkModulus, double viscosity, double density);
Material snow();
Material sand();
Material metal();
Material softJohnsonCook();
Material rigid(double youngsModulus, double radius);
Material brittle(double youngsModulus, double tensileStrength);

/// The materials of the registry for which `holds` does, with their defaults but for the values
/// of a sample that has their name.
std::vector<Material> everyMaterial(const std::function<bool(const MaterialType&)>& holds,
                                    const std::vector<Material>& samples);

/// The same surface, with each triangle cut into cuts² of them.
std::vector<Facet> subdivided(const std::vector<Facet>& triangles, int cuts);

Body solidBody(std::vector<Facet> boundary, Material material);
Body pointBody(Points points, Material material);
Model modelOf(int dimension, std::vector<Body> bodies);

/// Body 0 where x is at most, or at least, `x`.
std::vector<Target> upTo(double x);
std::vector<Target> from(double x);

Field fieldOf(const std::function<Eigen::VectorXd(const Vector3&)>& value);

/// 40 × 7 points with 747 springs, clamped at one end, with 1 N on the other.
Model classroomBeam();

/// Liquid, jelly and snow in a unit square, from the points of Data/README.md.
Model threeBlocks(int pointsInBlock = 3000);

dem::Settings demSettings(double spacing, double timeStep = 0);
mpm::Settings mpmSettings(double cellSize, double timeStep = 0);

dem::Settings equilibriumSettings(double spacing);
fea::Settings feaSettings(double elementSize, bool largeDeflection = true);

Frame frameAt(Simulation& simulation, double time);
std::shared_ptr<Start> startFrom(Frame frame);
double total(const Frame& frame, const std::string& name);
Vector3 totalVector(const Frame& frame, const std::string& name);
const Eigen::MatrixXd& values(const Frame& frame, std::string_view name);
Vector3 centreOfMass(const Frame& frame, int body = 0);

/// The names of the arrays that are not equal in every bit.
std::vector<std::string> differences(const Frame& a, const Frame& b);

/// The particle that started nearest to `place`.
int particleFrom(const Frame& frame, const Vector3& place);

/// The message of the Error that `work` throws, or "no error".
std::string errorOf(const std::function<void()>& work);

}  // namespace pm::test
