#pragma once

#include <vtkObject.h>

#include <exception>
#include <new>
#include <string>
#include <vector>

namespace pm {

inline void warn(vtkObject* filter, const std::vector<std::string>& warnings) {
  for (const std::string& warning : warnings) {
    vtkWarningWithObjectMacro(filter, << warning);
  }
}

/// Runs a filter's work. An exception must not reach ParaView, so it becomes the filter's error,
/// and the result is false.
template <class Work>
bool guarded(vtkObject* filter, const Work& work) {
  try {
    work();
    return true;
  } catch (const std::bad_alloc&) {
    vtkErrorWithObjectMacro(filter, "Out of memory. Use a coarser resolution, or lower CacheSize.");
  } catch (const std::exception& error) {
    vtkErrorWithObjectMacro(filter, << error.what());
  }
  return false;
}

}  // namespace pm
