# This folder is a project of its own: copy it anywhere, and build it against an installed warpsim.
cmake_minimum_required(VERSION 3.25)
project(register_cache LANGUAGES CXX)

if(PROJECT_IS_TOP_LEVEL)
  find_package(warpsim 0.1 REQUIRED)
endif()

add_library(register_cache MODULE register_cache.cpp)
target_link_libraries(register_cache PRIVATE warpsim::parts)
