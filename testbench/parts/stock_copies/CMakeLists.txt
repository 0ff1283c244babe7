# This folder is a project of its own: copy it anywhere, and build it against an installed warpsim.
cmake_minimum_required(VERSION 3.25)
project(stock_copies LANGUAGES CXX)

if(PROJECT_IS_TOP_LEVEL)
  find_package(warpsim 0.1 REQUIRED)
endif()

add_library(stock_copies MODULE scheduler.cpp register_file.cpp lanes.cpp)
target_link_libraries(stock_copies PRIVATE warpsim::parts)
