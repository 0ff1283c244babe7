option(WARPSIM_RTL "Build the SP lane for --rtl, if Verilator is installed" ON)
set(WARPSIM_RTL_LANE "" CACHE STRING "Folders that each hold a lane of your own: see docs/your-own-parts.md")

add_custom_target(warpsim_lanes)

# Builds the lane of a folder into DESTINATION/NAME.so.
function(warpsim_add_lane target name folder destination)
  set(here ${CMAKE_CURRENT_FUNCTION_LIST_DIR})
  set(output ${CMAKE_CURRENT_BINARY_DIR}/${target})
  file(GLOB_RECURSE inputs CONFIGURE_DEPENDS ${here}/sv/* ${folder}/*.sv ${folder}/*.svh ${folder}/*.v ${folder}/*.f)
  add_custom_command(
    OUTPUT ${output}/model.cpp ${output}/Vsp_lane.h
    COMMAND ${CMAKE_COMMAND} -DVERILATOR=${WARPSIM_VERILATOR} -DFOLDER=${folder} -DOUTPUT=${output}
            -P ${here}/cosim/verilated/verilate.cmake
    DEPENDS ${inputs} ${here}/cosim/verilated/verilate.cmake ${here}/cosim/verilated/signals.vlt
    COMMENT "Verilating the lane ${name}" VERBATIM)
  add_library(${target} MODULE EXCLUDE_FROM_ALL ${here}/cosim/verilated/lane.cpp ${output}/model.cpp)
  # Verilator's signed multiply counts on overflow to wrap.
  set_source_files_properties(${output}/model.cpp PROPERTIES COMPILE_OPTIONS "-w;-O2;-fwrapv")
  target_include_directories(${target} PRIVATE ${here}/..)
  target_include_directories(${target} SYSTEM PRIVATE ${output})
  target_link_libraries(${target} PRIVATE warpsim_verilated)
  target_link_options(${target} PRIVATE LINKER:--no-undefined)
  set_target_properties(${target} PROPERTIES UNITY_BUILD OFF PREFIX "" OUTPUT_NAME ${name}
                        LIBRARY_OUTPUT_DIRECTORY ${destination})
endfunction()

# A lane that is no longer asked for must not be found.
set(lanes ${PROJECT_BINARY_DIR}/lib/warpsim/lanes)
if(NOT "${WARPSIM_RTL};${WARPSIM_RTL_LANE}" STREQUAL "${WARPSIM_RTL_BEFORE}")
  file(REMOVE_RECURSE ${lanes})
  set(WARPSIM_RTL_BEFORE "${WARPSIM_RTL};${WARPSIM_RTL_LANE}" CACHE INTERNAL "")
endif()

if(WARPSIM_RTL)
  find_program(WARPSIM_VERILATOR verilator HINTS ENV VERILATOR_ROOT PATH_SUFFIXES bin)
endif()
if(NOT WARPSIM_RTL OR NOT WARPSIM_VERILATOR)
  if(WARPSIM_RTL_LANE)
    message(FATAL_ERROR "WARPSIM_RTL_LANE needs Verilator, and WARPSIM_RTL=ON")
  endif()
  message(STATUS "No Verilator, or WARPSIM_RTL is off: --rtl will be refused")
  return()
endif()

execute_process(COMMAND ${WARPSIM_VERILATOR} --getenv VERILATOR_ROOT OUTPUT_VARIABLE verilator_root
                OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
find_package(Threads REQUIRED)
add_library(warpsim_verilated STATIC ${verilator_root}/include/verilated.cpp
                                     ${verilator_root}/include/verilated_threads.cpp)
target_include_directories(warpsim_verilated SYSTEM PUBLIC ${verilator_root}/include
                                                           ${verilator_root}/include/vltstd)
# With clang, its checks of atomics are library calls.
target_link_libraries(warpsim_verilated PUBLIC Threads::Threads $<$<CXX_COMPILER_ID:Clang>:atomic>)
set_target_properties(warpsim_verilated PROPERTIES COMPILE_OPTIONS "-w;-O1" UNITY_BUILD OFF)

warpsim_add_lane(warpsim_lane_stock stock ${CMAKE_CURRENT_SOURCE_DIR}/sv ${lanes})
add_dependencies(warpsim_lanes warpsim_lane_stock)
foreach(folder IN LISTS WARPSIM_RTL_LANE)
  file(REAL_PATH ${folder} folder BASE_DIRECTORY ${PROJECT_SOURCE_DIR} EXPAND_TILDE)
  cmake_path(GET folder FILENAME name)
  file(GLOB files ${folder}/*.sv ${folder}/*.v ${folder}/lane.f)
  if(NOT files)
    message(FATAL_ERROR "WARPSIM_RTL_LANE: ${folder} is not a folder with .sv or .v files, or a lane.f")
  elseif(TARGET warpsim_lane_${name} OR NOT name MATCHES "^[A-Za-z0-9_-]+$")
    message(FATAL_ERROR "WARPSIM_RTL_LANE: a lane is named after its folder, and '${name}' is taken "
                        "or has more than letters, digits, _ and -")
  endif()
  warpsim_add_lane(warpsim_lane_${name} ${name} ${folder} ${lanes})
  add_dependencies(warpsim_lanes warpsim_lane_${name})
endforeach()
install(DIRECTORY ${lanes} DESTINATION lib/warpsim)
