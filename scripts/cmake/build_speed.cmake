# What shortens a build. None of it changes what is built.

# Most compile time goes on library headers, so each target reads them once.
option(CMAKE_UNITY_BUILD "Compile the files of each target together" ON)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)

find_program(WARPSIM_CCACHE ccache)
if(WARPSIM_CCACHE AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
  # Relative paths let checkouts share the cache, and the sloppiness lets it take precompiled headers.
  set(CMAKE_CXX_COMPILER_LAUNCHER env CCACHE_BASEDIR=${PROJECT_SOURCE_DIR}
      CCACHE_SLOPPINESS=pch_defines,time_macros ${WARPSIM_CCACHE})
  add_compile_options("$<$<CXX_COMPILER_ID:Clang>:SHELL:-Xclang -fno-pch-timestamp>")
endif()

# For the programs that are linked again after every change.
include(CheckLinkerFlag)
check_linker_flag(CXX -fuse-ld=mold WARPSIM_HAS_MOLD)
function(warpsim_link_quickly target)
  if(WARPSIM_HAS_MOLD)
    # Otherwise mold 1.10 makes a program that cannot load if its code ends just short of a page's end.
    target_link_options(${target} PRIVATE -fuse-ld=mold LINKER:-z,separate-loadable-segments)
  endif()
endfunction()

function(warpsim_optimise target level)
  if(NOT WARPSIM_SANITIZE)
    target_compile_options(${target} PRIVATE $<$<CONFIG:Release>:${level}>)
  endif()
endfunction()

# Sets of precompiled headers, of which warpsim_layer picks one.
set(WARPSIM_STANDARD_HEADERS <algorithm> <array> <bit> <cmath> <filesystem> <fstream> <functional> <map>
    <memory> <optional> <set> <span> <sstream> <string> <unordered_map> <vector> <fmt/format.h>)
function(warpsim_header_set name)
  cmake_parse_arguments(PARSE_ARGV 1 set "" "" "HEADERS;LINKS")
  set(target warpsim_${name}_headers)
  file(CONFIGURE OUTPUT no_code.cpp CONTENT "")
  add_library(${target} OBJECT EXCLUDE_FROM_ALL ${CMAKE_CURRENT_BINARY_DIR}/no_code.cpp)
  target_precompile_headers(${target} PRIVATE ${WARPSIM_STANDARD_HEADERS} ${set_HEADERS})
  target_link_libraries(${target} PRIVATE fmt::fmt ${set_LINKS})
  set_target_properties(${target} PROPERTIES UNITY_BUILD OFF)
endfunction()
