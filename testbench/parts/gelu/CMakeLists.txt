# This folder is a project of its own: copy it anywhere, and build it against an installed warpsim.
cmake_minimum_required(VERSION 3.25)
project(gelu LANGUAGES CXX)

if(PROJECT_IS_TOP_LEVEL)
  find_package(warpsim 0.1 REQUIRED)
endif()

add_library(gelu MODULE gelu.cpp)
target_link_libraries(gelu PRIVATE warpsim::parts)
