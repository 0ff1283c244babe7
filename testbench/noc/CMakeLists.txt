# This folder is a project of its own: copy it anywhere, and build it against an installed warpsim.
cmake_minimum_required(VERSION 3.25)
project(example_noc LANGUAGES CXX)

if(PROJECT_IS_TOP_LEVEL)
  find_package(warpsim 0.1 REQUIRED)
endif()

add_library(example_noc MODULE banked_memory.cpp mesh.cpp noc_platform.cpp)
target_link_libraries(example_noc PRIVATE warpsim::model)
set_target_properties(example_noc PROPERTIES PREFIX "")
