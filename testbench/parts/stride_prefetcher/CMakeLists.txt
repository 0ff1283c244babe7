# This folder is a project of its own: copy it anywhere, and build it against an installed warpsim.
cmake_minimum_required(VERSION 3.25)
project(stride_prefetcher LANGUAGES CXX)

if(PROJECT_IS_TOP_LEVEL)
  find_package(warpsim 0.1 REQUIRED)
endif()

add_library(stride_prefetcher MODULE stride_prefetcher.cpp)
target_link_libraries(stride_prefetcher PRIVATE warpsim::policy)
