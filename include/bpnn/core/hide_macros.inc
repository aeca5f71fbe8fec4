// <windows.h> defines macros that would break std::min and std::max, here and in xtensor. Each header
// that the manual names hides them with this file, and ends with restore_macros.inc.

#pragma push_macro("min")
#undef min
#pragma push_macro("max")
#undef max
