#pragma once

#include "Core/Stepping/Backend.h"

namespace pm::test {

/// The CUDA back end's own code, with the host in the place of a GPU of 1 GiB.
const device::Backend& hostBackend();

}  // namespace pm::test
