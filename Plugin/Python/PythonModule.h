#pragma once

namespace pm {

/// Lets ParaView's Python import `particlemechanics`, whose source the plugin carries.
void registerPythonModule();

}  // namespace pm
