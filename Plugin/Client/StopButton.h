#pragma once

namespace pm {

/// Lets the window's abort button, and Escape, stop a solver in the middle of a frame.
void installStopButton();

}  // namespace pm
