# Cross-compiles for 64-bit Arm with Debian's packages, and runs the tests under qemu-user.
set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR aarch64)
set(CMAKE_C_COMPILER aarch64-linux-gnu-gcc)
set(CMAKE_CXX_COMPILER aarch64-linux-gnu-g++)
set(CMAKE_CROSSCOMPILING_EMULATOR qemu-aarch64)

# Debian files the header-only packages under the host's architecture.
file(GLOB host_packages /usr/lib/*/cmake/x*)
list(APPEND CMAKE_PREFIX_PATH ${host_packages})
