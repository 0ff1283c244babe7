# This folder is a project of its own: copy it anywhere, and build it against an installed warpsim.
cmake_minimum_required(VERSION 3.25)
project(rtl_scheduler LANGUAGES CXX)

find_package(warpsim 0.1 REQUIRED)
find_package(verilator REQUIRED HINTS $ENV{VERILATOR_ROOT})

add_library(rtl_scheduler MODULE rtl_scheduler.cpp)
target_link_libraries(rtl_scheduler PRIVATE warpsim::parts)
verilate(rtl_scheduler SOURCES round_robin.sv)
