# warpsim_add_lane(TARGET FOLDER [ALL_NETS] [EXCLUDE_FROM_ALL])
#
# Makes the module library TARGET.so, for --rtl-lane, of the SystemVerilog in FOLDER. With ALL_NETS,
# a wave has every net of it.
function(warpsim_add_lane target folder)
  cmake_parse_arguments(PARSE_ARGV 2 lane "ALL_NETS;EXCLUDE_FROM_ALL" "" "")
  if(lane_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "warpsim_add_lane does not know '${lane_UNPARSED_ARGUMENTS}'")
  endif()
  cmake_path(GET CMAKE_CURRENT_FUNCTION_LIST_DIR PARENT_PATH rtl)
  file(REAL_PATH ${folder} folder EXPAND_TILDE)
  file(GLOB inputs CONFIGURE_DEPENDS ${folder}/*.sv ${folder}/*.v ${folder}/lane.f)
  if(NOT inputs)
    message(FATAL_ERROR "The lane ${folder} is not a folder with .sv or .v files, or a lane.f")
  endif()
  warpsim_add_verilator_runtime()

  # The list makes it run again when a file is gone, or an older one has come.
  set(output ${CMAKE_CURRENT_BINARY_DIR}/${target})
  file(CONFIGURE OUTPUT ${output}.files CONTENT "${inputs}" @ONLY)
  add_custom_command(
    OUTPUT ${output}/model.cpp ${output}/Vsp_lane.h
    COMMAND ${CMAKE_COMMAND} -DVERILATOR=${WARPSIM_VERILATOR} -DFOLDER=${folder} -DOUTPUT=${output}
            -DALL_NETS=${lane_ALL_NETS} -P ${rtl}/cmake/verilate.cmake
    DEPENDS ${output}.files ${inputs} ${rtl}/cmake/verilate.cmake ${rtl}/cosim/verilated/options.f
            ${rtl}/cosim/verilated/signals.vlt
    DEPFILE ${output}/model.d COMMENT "Verilating ${target}" VERBATIM)

  add_library(${target} MODULE ${rtl}/cosim/verilated/lane.cpp ${output}/model.cpp)
  # Verilator's signed multiply counts on overflow to wrap.
  set_source_files_properties(${output}/model.cpp PROPERTIES COMPILE_OPTIONS "-w;-O2;-fwrapv")
  target_compile_definitions(${target} PRIVATE $<$<BOOL:${lane_ALL_NETS}>:WARPSIM_ALL_NETS>)
  target_include_directories(${target} SYSTEM PRIVATE ${output})
  target_link_libraries(${target} PRIVATE warpsim_verilated)
  target_link_options(${target} PRIVATE LINKER:--no-undefined)
  set_target_properties(${target} PROPERTIES UNITY_BUILD OFF PREFIX "" CXX_VISIBILITY_PRESET hidden
                        EXCLUDE_FROM_ALL ${lane_EXCLUDE_FROM_ALL})
endfunction()

# The target warpsim_verilated, which all of a project's lanes share.
function(warpsim_add_verilator_runtime)
  if(TARGET warpsim_verilated)
    return()
  endif()
  find_program(WARPSIM_VERILATOR verilator HINTS ENV VERILATOR_ROOT PATH_SUFFIXES bin REQUIRED)
  find_package(Threads REQUIRED)
  execute_process(COMMAND ${WARPSIM_VERILATOR} --getenv VERILATOR_ROOT OUTPUT_VARIABLE root
                  OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
  cmake_path(GET CMAKE_CURRENT_FUNCTION_LIST_DIR PARENT_PATH rtl)
  add_library(warpsim_verilated STATIC EXCLUDE_FROM_ALL ${rtl}/cosim/verilated/runtime.cpp)
  target_compile_features(warpsim_verilated PUBLIC cxx_std_20)
  target_include_directories(warpsim_verilated PUBLIC ${rtl}/..)
  target_include_directories(warpsim_verilated SYSTEM PUBLIC ${root}/include ${root}/include/vltstd)
  # With clang, its checks of atomics are library calls.
  target_link_libraries(warpsim_verilated PUBLIC Threads::Threads $<$<CXX_COMPILER_ID:Clang>:atomic>)
  set_target_properties(warpsim_verilated PROPERTIES COMPILE_OPTIONS "-w;-O1" UNITY_BUILD OFF
                        POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden)
endfunction()
