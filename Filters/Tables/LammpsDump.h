#pragma once

#include <vtkSmartPointer.h>
#include <vtkTable.h>

#include <ios>
#include <string>
#include <vector>

// The text dumps of LAMMPS and LIGGGHTS.
namespace pm {

struct DumpSnapshot {
  double time;  ///< The number of its step, unless the dump states a time.
  std::streamoff start;
};

/// In rising order of time; none if the file is no dump.
std::vector<DumpSnapshot> snapshotsIn(const std::string& file);

/// Its atoms in order of id, with true coordinates as x, y and z. Throws if it is incomplete.
vtkSmartPointer<vtkTable> atomsIn(const std::string& file, const DumpSnapshot& snapshot);

}  // namespace pm
