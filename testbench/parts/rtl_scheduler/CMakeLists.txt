# This folder is a project of its own: copy it anywhere, and build it against an installed warpsim.
cmake_minimum_required(VERSION 3.25)
project(rtl_scheduler LANGUAGES CXX)

if(PROJECT_IS_TOP_LEVEL)
  find_package(warpsim 0.1 REQUIRED)
endif()

# Verilator's own runtime, as the target warpsim_verilated.
warpsim_add_verilator_runtime()
set(verilated ${CMAKE_CURRENT_BINARY_DIR}/verilated)
add_custom_command(
  OUTPUT ${verilated}/Vround_robin__ALL.a ${verilated}/Vround_robin.h
  COMMAND ${WARPSIM_VERILATOR} --cc --build -CFLAGS -fPIC --Mdir ${verilated} round_robin.sv
  DEPENDS round_robin.sv WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR} VERBATIM)

add_library(rtl_scheduler MODULE rtl_scheduler.cpp ${verilated}/Vround_robin.h)
target_include_directories(rtl_scheduler SYSTEM PRIVATE ${verilated})
target_link_libraries(rtl_scheduler PRIVATE ${verilated}/Vround_robin__ALL.a warpsim_verilated warpsim::parts)
