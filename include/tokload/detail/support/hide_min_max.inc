// <windows.h> makes macros of min and max, which break std::min(a, b). Each public header includes
// this file first and restore_min_max.inc last, so that a user may include <windows.h> before it.
#pragma push_macro("min")
#pragma push_macro("max")
#undef min
#undef max
