#pragma once

#include <vtkGenericCell.h>
#include <vtkUnstructuredGrid.h>

#include <Eigen/Core>

// Cells with more nodes than corners, for which VTK's own splitting and derivatives are not sound.
namespace pm {

bool isBezier(int type);
bool isLagrangeOrBezier(int type);

/// Throws for cells whose shape functions VTK lacks.
void requireSoundCells(vtkDataSet* data);

/// Parametric places that span the cell: its nodes, or at least its corners.
Eigen::Matrix3Xd parametricHullOf(vtkGenericCell* cell);

/// The slopes of the shape functions, a row for each node. `slopes` has that size.
void findSlopes(vtkGenericCell* cell, Eigen::Vector3d parametric, Eigen::MatrixX3d& slopes);

/// The cells of that dimension as quadratic triangles or tetrahedra that meet face to face. Their
/// corners are those of the cells, and their middle nodes lie where the cells put them.
vtkSmartPointer<vtkUnstructuredGrid> quadraticSimplicesOf(vtkUnstructuredGrid* grid, int dimension);

}  // namespace pm
