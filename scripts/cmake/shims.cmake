# libcudart and libcuda are shims, which pass each call on to the one library that holds the device.
#
# An entry_points.txt has a line for each name that a shim exports. These words may follow the name:
#   =TARGET        the function that does its work, if not the one of the same name
#   12=TARGET      the same, for that version of the runtime alone
#   _ptsz, _ptds   the suffix of its twin, for which the null stream is the thread's own
#   context        it needs a current context
#   11040          the version of CUDA from which cuGetProcAddress gives it
# A name whose target no header declares is refused when it is called.

function(warpsim_read_lines file variable)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
  file(STRINGS ${file} ${variable} REGEX "^[^#]")
  return(PROPAGATE ${variable})
endfunction()

# Sets result_of_NAME and parameters_of_NAME for each function that the headers declare.
function(warpsim_read_prototypes)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${ARGN})
  set(pattern "\n([A-Za-z][A-Za-z_* ]*) (_*cu[A-Za-z0-9_]+)\\(([^)]*)\\)")
  foreach(header IN LISTS ARGN)
    file(READ ${header} text)
    string(REGEX MATCHALL "${pattern}" prototypes "${text}")
    list(FILTER prototypes EXCLUDE REGEX "^\ninline ")
    foreach(prototype IN LISTS prototypes)
      string(REGEX MATCH "${pattern}" prototype "${prototype}")
      set(name ${CMAKE_MATCH_2})
      set(result_of_${name} "${CMAKE_MATCH_1}" PARENT_SCOPE)
      string(REGEX REPLACE " = [^,]*|^void$" "" parameters "${CMAKE_MATCH_3}")
      set(parameters_of_${name} "${parameters}" PARENT_SCOPE)
    endforeach()
  endforeach()
endfunction()

# Sets name, target, suffix, since and needs_context. The target of a refused name is empty.
function(warpsim_parse_entry entry major)
  string(REPLACE " " ";" words "${entry}")
  list(POP_FRONT words name)
  set(target "")
  if(DEFINED result_of_${name})
    set(target ${name})
  endif()
  set(suffix "")
  set(since 0)
  set(needs_context false)
  foreach(word IN LISTS words)
    if(word MATCHES "^(${major})?=(.+)")
      set(target ${CMAKE_MATCH_2})
      if(NOT DEFINED result_of_${target})
        message(FATAL_ERROR "${name} goes to ${target}, which no header declares")
      endif()
    elseif(word MATCHES "^_")
      set(suffix ${word})
    elseif(word MATCHES "^[0-9]+$")
      set(since ${word})
    elseif(word STREQUAL context)
      set(needs_context true)
    endif()
  endforeach()
  return(PROPAGATE name target suffix since needs_context)
endfunction()

# Makes the library `file` of the entries, and adds what it calls to the list `forwarded`. `api` is one of
# cudart/convention.h. The runtime's programs ask for each symbol with a version, which is the file's name.
function(warpsim_add_shim library file api entries)
  string(REGEX MATCH "[0-9]+$" major ${file})
  foreach(entry IN LISTS entries)
    warpsim_parse_entry("${entry}" ${major})
    string(REGEX REPLACE "[^,]*[ *]([a-z_]+)(,|$)" "\\1\\2" arguments "${parameters_of_${target}}")
    set(per_thread false)
    foreach(ending "" ${suffix})
      set(start "${name}${ending}, (Api::${api}, ${per_thread}, ${needs_context})")
      if(target)
        string(APPEND code "WARPSIM_FORWARD(${start}, ${result_of_${target}}, ${target}, "
                           "(${parameters_of_${target}}), (${arguments}))\n")
      else()
        string(APPEND code "WARPSIM_REFUSE(${start})\n")
      endif()
      set(per_thread true)
    endforeach()
    list(APPEND forwarded ${target})
  endforeach()
  file(CONFIGURE OUTPUT ${library}.cpp CONTENT "#include \"cuda/shim.h\"\n${code}")

  add_library(${library} SHARED ${CMAKE_CURRENT_BINARY_DIR}/${library}.cpp)
  target_include_directories(${library} PRIVATE ${PROJECT_SOURCE_DIR}/testbench ${WARPSIM_CUDA_HEADERS})
  # Nothing in it is worth optimising, or checking.
  target_compile_options(${library} PRIVATE -O0 -fno-sanitize=all)
  target_link_libraries(${library} PRIVATE warpsim_device)
  warpsim_name_library(${library} ${file})
  set_target_properties(${library} PROPERTIES INSTALL_RPATH $ORIGIN BUILD_WITH_INSTALL_RPATH ON)
  if(NOT api STREQUAL kDriver)
    file(CONFIGURE OUTPUT ${library}.map CONTENT "${file} { global: *; };\n")
    target_link_options(${library} PRIVATE LINKER:--version-script=${CMAKE_CURRENT_BINARY_DIR}/${library}.map)
  endif()
  return(PROPAGATE forwarded)
endfunction()

# For a layer that defines CUDA's functions. The precompiled headers were made for hidden ones.
function(warpsim_make_exportable layer)
  set_target_properties(${layer} PROPERTIES CXX_VISIBILITY_PRESET default DISABLE_PRECOMPILE_HEADERS ON)
endfunction()

# Puts a library that programs load in lib/warpsim. The device's threads never end, so none may be unloaded.
function(warpsim_name_library library file)
  set_target_properties(${library} PROPERTIES PREFIX "" OUTPUT_NAME ${file} SUFFIX "" UNITY_BUILD OFF
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/warpsim)
  target_link_options(${library} PRIVATE LINKER:--no-undefined,-z,nodelete)
  install(TARGETS ${library} DESTINATION lib/warpsim)
  add_dependencies(warpsim_libraries ${library})
endfunction()
