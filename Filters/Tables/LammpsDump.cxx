#include "Filters/Tables/LammpsDump.h"

#include <vtkDoubleArray.h>

#include <fstream>
#include <numeric>

#include "Core/Math/Geometry.h"
#include "Core/Model/Error.h"
#include "Filters/Tables/DelimitedText.h"

namespace pm {
namespace {

bool startsItem(const std::string& line, const std::string& name) {
  return line.rfind("ITEM: " + name, 0) == 0;
}

// From the unit cube. The bounds of a triclinic box are those of its corners.
Eigen::Affine3d boxIn(std::istream& dump, bool isTriclinic) {
  Matrix3 rows = Matrix3::Zero();
  for (auto row : rows.rowwise()) {
    for (int i = 0; i < (isTriclinic ? 3 : 2); ++i) {
      dump >> row[i];
    }
  }
  const double xy = rows(0, 2);
  const double xz = rows(1, 2);
  const double yz = rows(2, 2);
  const Vector3 low = rows.col(0) - Vector3(std::min({0.0, xy, xz, xy + xz}), std::min(0.0, yz), 0);
  const Vector3 high =
      rows.col(1) - Vector3(std::max({0.0, xy, xz, xy + xz}), std::max(0.0, yz), 0);
  Eigen::Affine3d box(Eigen::Translation3d{low});
  box.linear() << high.x() - low.x(), xy, xz, 0, high.y() - low.y(), yz, 0, 0, high.z() - low.z();
  return box;
}

void addTrueCoordinates(vtkTable* atoms, const Eigen::Affine3d& box) {
  for (const std::string suffix : {"", "u", "s", "su"}) {
    const auto columnOf = [&](int axis) {
      return atoms->GetColumnByName(("xyz"[axis] + suffix).c_str());
    };
    if (columnOf(0) == nullptr) {
      continue;
    }
    const int dimension = columnOf(2) != nullptr ? 3 : 2;
    Eigen::Matrix3Xd places = Eigen::Matrix3Xd::Zero(3, atoms->GetNumberOfRows());
    for (int axis = 0; axis < dimension; ++axis) {
      auto* column = vtkDataArray::SafeDownCast(columnOf(axis));
      if (column == nullptr) {
        throw Error("Its column ", "xyz"[axis], suffix,
                    " is missing, or not all numbers. Dump the ", "atoms again with x, y and z.");
      }
      for (vtkIdType atom = 0; atom < places.cols(); ++atom) {
        places(axis, atom) = column->GetComponent(atom, 0);
      }
    }
    places = suffix.find('s') == 0 ? box * places : places;
    if (!places.allFinite()) {
      throw Error("Its box is too large for any number to hold. Check its BOX BOUNDS.");
    }
    for (int axis = 0; axis < dimension && !suffix.empty(); ++axis) {
      vtkNew<vtkDoubleArray> column;
      column->SetName(std::string(1, "xyz"[axis]).c_str());
      for (const double value : places.row(axis)) {
        column->InsertNextValue(value);
      }
      atoms->AddColumn(column);
    }
    return;
  }
}

// Ranks write their atoms in any order.
void sortById(vtkTable* atoms) {
  auto* ids = vtkDataArray::SafeDownCast(atoms->GetColumnByName("id"));
  if (ids == nullptr) {
    return;
  }
  vtkNew<vtkIdList> order;
  order->SetNumberOfIds(atoms->GetNumberOfRows());
  std::iota(order->begin(), order->end(), 0);
  std::stable_sort(order->begin(), order->end(), [&](vtkIdType a, vtkIdType b) {
    return ids->GetComponent(a, 0) < ids->GetComponent(b, 0);
  });
  for (vtkIdType i = 0; i < atoms->GetNumberOfColumns(); ++i) {
    const auto unsorted = vtk::TakeSmartPointer(atoms->GetColumn(i)->NewInstance());
    unsorted->DeepCopy(atoms->GetColumn(i));
    unsorted->GetTuples(order, atoms->GetColumn(i));
  }
}

}  // namespace

std::vector<DumpSnapshot> snapshotsIn(const std::string& file) {
  std::ifstream dump(file, std::ios::binary);
  std::vector<DumpSnapshot> snapshots;
  std::string line;
  if (!std::getline(dump, line) || !startsItem(line, "")) {
    return snapshots;
  }
  std::optional<double> time;
  do {
    // The time, if there is one, comes just before the step.
    if (line[0] == 'I' && startsItem(line, "TIME")) {
      const bool isStep = startsItem(line, "TIMESTEP");
      std::getline(dump, line);
      time = time ? time : numberIn(line);
      if (isStep && time) {
        // A run that was restarted writes some steps again.
        while (!snapshots.empty() && snapshots.back().time >= *time) {
          snapshots.pop_back();
        }
        snapshots.push_back({*time, dump.tellg()});
        time.reset();
      }
    }
  } while (std::getline(dump, line));
  return snapshots;
}

vtkSmartPointer<vtkTable> atomsIn(const std::string& file, const DumpSnapshot& snapshot) {
  std::ifstream dump(file, std::ios::binary);
  dump.seekg(snapshot.start);
  vtkIdType count = 0;
  Eigen::Affine3d box = Eigen::Affine3d::Identity();
  std::string line;
  while (std::getline(dump, line) && !startsItem(line, "ATOMS ")) {
    if (startsItem(line, "NUMBER OF ATOMS")) {
      dump >> count;
    } else if (startsItem(line, "BOX BOUNDS")) {
      if (line.find("abc") != std::string::npos) {
        throw Error("Its box is a general triclinic one. Dump it without triclinic/general.");
      }
      box = boxIn(dump, line.find("xy") != std::string::npos);
    }
  }
  std::string rows = dump ? line.substr(std::string("ITEM: ATOMS ").size()) : "";
  vtkIdType found = 0;
  for (; std::getline(dump, line) && !startsItem(line, "") && !trimmed(line).empty(); ++found) {
    rows += "\n" + line;
  }
  if (rows.empty() || found != count) {
    throw Error("Its snapshot at ", snapshot.time, " lists ", found, " of ", count,
                " atoms. Choose another time, or dump the atoms again in the style custom.");
  }
  if (count == 0) {
    return vtkSmartPointer<vtkTable>::New();
  }
  vtkSmartPointer<vtkTable> atoms = tableIn(rows);
  addTrueCoordinates(atoms, box);
  sortById(atoms);
  return atoms;
}

}  // namespace pm
