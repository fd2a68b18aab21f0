// The walls and contacts of a FrameOutput, as their ports show them.

#include <vtkCellArray.h>
#include <vtkCellData.h>
#include <vtkDoubleArray.h>
#include <vtkIdList.h>
#include <vtkIntArray.h>
#include <vtkPointData.h>
#include <vtkUnsignedCharArray.h>

#include "Filters/Results/FrameOutput.h"

namespace pm {
namespace {

// With a copy of each outer contact's particle after its own tuples.
vtkSmartPointer<vtkDataArray> withOuterEnds(vtkDataArray* own,
                                            const std::vector<OuterContact>& outer) {
  const vtkIdType count = own->GetNumberOfTuples();
  auto array = vtk::TakeSmartPointer(own->NewInstance());
  array->SetName(own->GetName());
  array->SetNumberOfComponents(own->GetNumberOfComponents());
  if (!array->SetNumberOfValues((count + static_cast<vtkIdType>(outer.size())) *
                                own->GetNumberOfComponents())) {
    throw std::bad_alloc();
  }
  array->InsertTuples(0, count, 0, own);
  vtkIdType next = count;
  for (const OuterContact& contact : outer) {
    array->SetTuple(next++, contact.particle, own);
  }
  return array;
}

// The outer ends are marked as copies, so that other filters count each particle once.
void setEnds(vtkPointSet* particles, const std::vector<OuterContact>& outer, vtkPolyData* lines) {
  vtkNew<vtkPoints> points;
  points->SetData(withOuterEnds(particles->GetPoints()->GetData(), outer));
  lines->SetPoints(points);
  for (int i = 0; i < particles->GetPointData()->GetNumberOfArrays(); ++i) {
    lines->GetPointData()->AddArray(withOuterEnds(particles->GetPointData()->GetArray(i), outer));
  }
  vtkUnsignedCharArray* marks = lines->AllocatePointGhostArray();
  vtkIdType next = particles->GetNumberOfPoints();
  for (const OuterContact& contact : outer) {
    points->SetPoint(next, contact.end.data());
    marks->SetValue(next++, vtkDataSetAttributes::DUPLICATEPOINT);
  }
}

}  // namespace

vtkSmartPointer<vtkPolyData> existingWallsOf(const FrameOutput& output) {
  const std::vector<bool>& exist = output.wallsExist;
  if (std::find(exist.begin(), exist.end(), false) == exist.end()) {
    return output.walls;
  }
  auto* wallIds = vtkIntArray::SafeDownCast(output.walls->GetCellData()->GetArray("WallId"));
  vtkNew<vtkIdList> kept;
  for (vtkIdType cell = 0; cell < output.walls->GetNumberOfCells(); ++cell) {
    if (exist[wallIds->GetValue(cell)]) {
      kept->InsertNextId(cell);
    }
  }
  vtkNew<vtkPoints> points;
  points->SetDataTypeToDouble();
  auto walls = vtkSmartPointer<vtkPolyData>::New();
  walls->SetPoints(points);
  walls->AllocateCopy(output.walls);
  walls->GetCellData()->CopyAllocate(output.walls->GetCellData());
  walls->CopyCells(output.walls, kept);
  return walls;
}

vtkSmartPointer<vtkPolyData> allContactsOf(const FrameOutput& output) {
  vtkPolyData* inner = output.contacts;
  const vtkIdType innerCount = inner->GetNumberOfLines();
  if (!output.outerContacts && inner->GetCellData()->GetNumberOfArrays() == 0) {
    return inner;
  }
  auto lines = vtkSmartPointer<vtkPolyData>::New();
  vtkNew<vtkIntArray> wallIds;
  wallIds->SetName("WallId");
  wallIds->SetNumberOfValues(innerCount);
  wallIds->FillValue(-1);
  if (!output.outerContacts) {
    lines->ShallowCopy(inner);
    lines->GetCellData()->AddArray(wallIds);
    return lines;
  }
  const std::vector<OuterContact>& outer = *output.outerContacts;
  setEnds(output.ends, outer, lines);
  lines->GetFieldData()->ShallowCopy(inner->GetFieldData());
  vtkNew<vtkCellArray> cells;
  cells->DeepCopy(inner->GetLines());
  vtkIdType end = output.ends->GetNumberOfPoints();
  for (const OuterContact& contact : outer) {
    cells->InsertNextCell({contact.particle, end++});
    wallIds->InsertNextValue(contact.wall);
  }
  lines->SetLines(cells);
  for (const auto& [name, member] : {std::pair("NormalForce", &OuterContact::normalForce),
                                     std::pair("ShearForce", &OuterContact::shearForce)}) {
    vtkNew<vtkDoubleArray> forces;
    forces->DeepCopy(inner->GetCellData()->GetArray(name));
    forces->SetName(name);
    for (const OuterContact& contact : outer) {
      forces->InsertNextValue(contact.*member);
    }
    lines->GetCellData()->AddArray(forces);
  }
  lines->GetCellData()->AddArray(wallIds);
  return lines;
}

}  // namespace pm
