#pragma once

#include <vtkObject.h>

#include <exception>
#include <new>

namespace pm {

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
