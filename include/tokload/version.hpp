// The one place that holds the version number. CMake reads it from here.
#pragma once

#define TOKLOAD_VERSION "0.4.0"
#define TOKLOAD_VERSION_NAMESPACE v0_4
