option(WARPSIM_RTL "Build the SP lane for --rtl, if Verilator is installed" ON)
set(WARPSIM_RTL_LANE "" CACHE STRING "Folders that each hold a lane of your own: see docs/reference/rtl.md")

# --rtl-lane FOLDER finds these relative to the command. They need no Verilator until then.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share/warpsim)
file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR} ${PROJECT_BINARY_DIR}/share/warpsim/rtl SYMBOLIC)
install(DIRECTORY cmake examples replay sv DESTINATION share/warpsim/rtl)
install(DIRECTORY cosim/verilated DESTINATION share/warpsim/rtl/cosim)
install(FILES cosim/lane.h DESTINATION share/warpsim/rtl/cosim)

include(cmake/add_lane.cmake)
add_custom_target(warpsim_lanes)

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
  message(STATUS "No Verilator, or WARPSIM_RTL is off: there will be no stock lane for --rtl")
  return()
endif()

function(warpsim_add_named_lane name folder)
  warpsim_add_lane(warpsim_lane_${name} ${folder} EXCLUDE_FROM_ALL)
  set_target_properties(warpsim_lane_${name} PROPERTIES OUTPUT_NAME ${name} LIBRARY_OUTPUT_DIRECTORY ${lanes})
  add_dependencies(warpsim_lanes warpsim_lane_${name})
endfunction()

warpsim_add_named_lane(stock sv)
foreach(folder IN LISTS WARPSIM_RTL_LANE)
  file(REAL_PATH ${folder} folder BASE_DIRECTORY ${PROJECT_SOURCE_DIR} EXPAND_TILDE)
  cmake_path(GET folder FILENAME name)
  if(TARGET warpsim_lane_${name} OR NOT name MATCHES "^[A-Za-z0-9_-]+$")
    message(FATAL_ERROR "WARPSIM_RTL_LANE: a lane is named after its folder, and '${name}' is taken "
                        "or has more than letters, digits, _ and -")
  endif()
  warpsim_add_named_lane(${name} ${folder})
endforeach()
install(DIRECTORY ${lanes} DESTINATION lib/warpsim)
