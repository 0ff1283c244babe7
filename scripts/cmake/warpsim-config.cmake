# Read by find_package(warpsim). It defines warpsim::model, warpsim::parts, warpsim::policy and warpsim_add_lane.
include(CMakeFindDependencyMacro)

# Debian's SystemC has no CMake package.
find_dependency(PkgConfig)
pkg_check_modules(WarpsimSystemC QUIET IMPORTED_TARGET systemc)
if(NOT WarpsimSystemC_FOUND)
  set(warpsim_FOUND FALSE)
  set(warpsim_NOT_FOUND_MESSAGE "pkg-config cannot find systemc; on Debian, install libsystemc-dev")
  return()
endif()

include(${CMAKE_CURRENT_LIST_DIR}/warpsim-targets.cmake)
cmake_path(SET warpsim_RTL_DIR NORMALIZE ${CMAKE_CURRENT_LIST_DIR}/../../../share/warpsim/rtl)
include(${warpsim_RTL_DIR}/cmake/add_lane.cmake)
