# Lets a cross-compiler use Debian's header-only packages. They share /usr/include with the host's C
# library, so that folder must be searched after the cross-compiler's own. Once it is among the
# compiler's implicit folders, CMake does not put it first again.
set(CMAKE_CXX_FLAGS_INIT "-idirafter /usr/include")

file(GLOB host_packages /usr/lib/*/cmake/xtensor)
list(APPEND CMAKE_PREFIX_PATH ${host_packages} /usr)
set(CMAKE_FIND_ROOT_PATH_MODE_PACKAGE BOTH)
