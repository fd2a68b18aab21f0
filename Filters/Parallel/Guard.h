#pragma once

#include <vtkAlgorithm.h>

#include <exception>
#include <new>
#include <string>
#include <vector>

#include "Core/Model/Error.h"
#include "Filters/Parallel/MpiRanks.h"
#include "Filters/Parallel/RankExecutive.h"

// Among several ranks, the first speaks for all.
namespace pm {

inline void warn(vtkObject* filter, const Ranks& ranks, const std::vector<std::string>& warnings) {
  for (std::size_t i = 0; i < warnings.size() && ranks.isFirst(); ++i) {
    vtkWarningWithObjectMacro(filter, << warnings[i]);
  }
}

/// Runs a filter's work. An exception must not reach ParaView, so it becomes the filter's error,
/// and the result is false on all ranks.
template <class Work>
bool guarded(vtkAlgorithm* filter, const Ranks& ranks, const Work& work) {
  std::string message;
  try {
    ranks.together([&] {
      if (hasUpstreamFailed(filter)) {
        throw Error("A filter before this one has failed on rank ", ranks.rank(),
                    ". Mend its error.");
      }
      work();
    });
    return true;
  } catch (const std::bad_alloc&) {
    message = "Out of memory. Use a coarser resolution, or lower CacheSize.";
  } catch (const std::exception& error) {
    message = error.what();
  }
  if (ranks.isFirst()) {
    vtkErrorWithObjectMacro(filter, << message);
  }
  return false;
}

}  // namespace pm
