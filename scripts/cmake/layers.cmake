# warpsim_layer(FOLDER [USES layer...] [LINKS library...] [TYPE type] [SYSTEMC] [OPTIMISE level])
#
# Makes the target warpsim_NAME of a folder's sources, where NAME is the folder's last part. The build
# fails if they include any folder but their own, those that it USES and those that these use, or
# SystemC without SYSTEMC. OPTIMISE lowers a release build's level, for code that is little or no part
# of a simulation's time.
function(warpsim_layer folder)
  cmake_parse_arguments(PARSE_ARGV 1 layer "SYSTEMC" "TYPE;OPTIMISE" "USES;LINKS")
  cmake_path(ABSOLUTE_PATH folder NORMALIZE)
  string(REGEX REPLACE "/$" "" folder "${folder}")
  cmake_path(GET folder FILENAME name)
  set(target warpsim_${name})
  if(NOT layer_TYPE)
    set(layer_TYPE STATIC)
  endif()
  list(TRANSFORM layer_USES PREPEND warpsim_)

  file(GLOB_RECURSE files CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} ${folder}/*.cpp ${folder}/*.h)
  # CUDA's headers and programs, and the wrapper that is built with each RTL lane.
  list(FILTER files EXCLUDE REGEX "cudart/include/|validation/h100/|/verilated/")
  list(TRANSFORM files PREPEND ${PROJECT_SOURCE_DIR}/)
  add_library(${target} ${layer_TYPE} ${files})
  target_include_directories(${target} PUBLIC
    "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/model;${PROJECT_SOURCE_DIR}/model/include;${PROJECT_SOURCE_DIR}/testbench;${PROJECT_SOURCE_DIR}>")
  target_link_libraries(${target} PUBLIC ${layer_USES} ${layer_LINKS})
  if(layer_OPTIMISE)
    warpsim_optimise(${target} ${layer_OPTIMISE})
    target_precompile_headers(${target} REUSE_FROM warpsim_light_headers)
  elseif(layer_SYSTEMC)
    target_precompile_headers(${target} REUSE_FROM warpsim_systemc_headers)
  else()
    target_precompile_headers(${target} REUSE_FROM warpsim_standard_headers)
  endif()

  cmake_path(RELATIVE_PATH folder BASE_DIRECTORY ${PROJECT_SOURCE_DIR} OUTPUT_VARIABLE reach)
  foreach(used IN LISTS layer_USES)
    get_target_property(further ${used} WARPSIM_REACH)
    list(APPEND reach ${further})
  endforeach()
  list(REMOVE_DUPLICATES reach)
  set_target_properties(${target} PROPERTIES WARPSIM_REACH "${reach}")
  set(check ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/check_includes.cmake)
  set(stamp ${CMAKE_CURRENT_BINARY_DIR}/${name}_includes.stamp)
  add_custom_command(OUTPUT ${stamp}
    COMMAND ${CMAKE_COMMAND} "-DFILES=${files}" "-DREACH=${reach}" -DSYSTEMC=${layer_SYSTEMC}
            -DROOT=${PROJECT_SOURCE_DIR} -P ${check}
    COMMAND ${CMAKE_COMMAND} -E touch ${stamp}
    DEPENDS ${files} ${check} COMMENT "Checking what ${name} includes" VERBATIM)
  # As one of the layer's own steps it would wait for the layers above to be built, and so would they all.
  add_custom_target(${target}_includes DEPENDS ${stamp})
  add_dependencies(${target} ${target}_includes)
endfunction()
