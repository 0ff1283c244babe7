# The version scripts below choose what is exported.
set(CMAKE_CXX_VISIBILITY_PRESET default)

warpsim_layer(. TYPE OBJECT OPTIMISE -O1 USES host LINKS ${CMAKE_DL_LIBS})
target_include_directories(warpsim_cudart PRIVATE include)
# They were precompiled for hidden visibility.
set_target_properties(warpsim_cudart PROPERTIES DISABLE_PRECOMPILE_HEADERS ON)

# From the list of entry points: a refusing body for each, and a declaration of those that the headers lack.
set(prototypes include/cuda_runtime_api.h include/warpsim/graph_calls.h)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS entry_points.txt ${prototypes}
             include/warpsim/old_names.h)
file(STRINGS entry_points.txt entries REGEX "^[_c]")
foreach(header IN LISTS prototypes)
  file(READ ${header} text)
  string(APPEND declared "${text}")
endforeach()
file(READ include/warpsim/old_names.h renamed)
set(per_thread_names "#pragma redefine_extname __cudaPushCallConfiguration __cudaPushCallConfiguration_ptsz\n")
foreach(entry IN LISTS entries)
  string(REPLACE " " ";" suffix "${entry}")
  list(POP_FRONT suffix name)
  string(APPEND refusals "WARPSIM_REFUSE(${name})\n")
  if(NOT "${declared}${renamed}" MATCHES "[ *]${name}[( ]" AND NOT name MATCHES "^__")
    string(APPEND declarations "extern \"C\" cudaError_t ${name}(...);\n")
  elseif(suffix AND declared MATCHES "\ncudaError_t ${name}\\(")
    string(APPEND per_thread_names "#pragma redefine_extname ${name} ${name}${suffix}\n")
  endif()
endforeach()
file(CONFIGURE OUTPUT refusals.cpp CONTENT "#include \"cudart/unsupported.h\"\n${refusals}")

# CUDA 13 gave these the arguments of what 12 calls a later version.
set(versioned cudaMemAdvise cudaMemPrefetchAsync cudaGraphAddDependencies cudaGraphRemoveDependencies cudaGraphGetEdges
    cudaGraphNodeGetDependencies cudaGraphNodeGetDependentNodes cudaGraphAddNode cudaStreamUpdateCaptureDependencies
    cudaStreamGetCaptureInfo)

# Sets `arguments` to the names in a list of parameters.
function(warpsim_arguments_for parameters)
  string(REGEX REPLACE "[^,]*[ *]([a-z_]+)(,|$)" "\\1\\2" arguments "${parameters}")
  return(PROPAGATE arguments)
endfunction()

# Writes what the plain names mean in a major version, and the twin of each call for a per-thread default stream.
function(warpsim_name_calls major)
  set(meaning___cudaLaunchKernel cudaLaunchKernel)
  foreach(name IN LISTS versioned)
    if(major EQUAL 12)
      set(meaning_${name} ${name}_v1)
    elseif(declared MATCHES "${name}_v3")
      set(meaning_${name} ${name}_v3)
    else()
      set(meaning_${name} ${name}_v2)
    endif()
    string(APPEND aliases "${name} = ${meaning_${name}};\n")
  endforeach()
  foreach(entry IN LISTS entries)
    string(REPLACE " " ";" suffix "${entry}")
    list(POP_FRONT suffix name)
    set(called ${name})
    if(DEFINED meaning_${name})
      set(called ${meaning_${name}})
    endif()
    if(suffix AND declared MATCHES "\ncudaError_t ${called}\\(([^)]*)\\)")
      string(REGEX REPLACE " = [^,]*" "" parameters "${CMAKE_MATCH_1}")
      warpsim_arguments_for("${parameters}")
      string(APPEND twins "WARPSIM_PER_THREAD(${name}${suffix}(${parameters}), ${called}(${arguments}))\n")
    elseif(suffix)
      string(APPEND aliases "${name}${suffix} = ${name};\n")
    endif()
  endforeach()
  file(CONFIGURE OUTPUT aliases${major}.ld CONTENT "${aliases}")
  file(CONFIGURE OUTPUT twins${major}.cpp CONTENT "#include \"cudart/default_stream.h\"\n${twins}")
endfunction()

# The command finds both the headers and the libraries relative to itself.
set(headers ${PROJECT_BINARY_DIR}/share/warpsim/include)
file(CONFIGURE OUTPUT ${headers}/warpsim/other_calls.h CONTENT "#pragma once\n${declarations}")
file(CONFIGURE OUTPUT ${headers}/warpsim/per_thread_calls.h CONTENT "#pragma once\n${per_thread_names}")
file(GLOB_RECURSE header_files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/include include/*.h)
foreach(header IN LISTS header_files)
  configure_file(include/${header} ${headers}/${header} COPYONLY)
endforeach()

# A program asks for its own major version by soname, and again in every symbol's version.
foreach(major 12 13)
  configure_file(version.cpp.in version${major}.cpp @ONLY)
  warpsim_name_calls(${major})
  file(CONFIGURE OUTPUT exports${major}.map
       CONTENT "libcudart.so.${major} { global: cuda*; __cuda*; sc_main; local: *; };\n")
  add_library(warpsim_cudart${major} SHARED ${CMAKE_CURRENT_BINARY_DIR}/version${major}.cpp
                                            ${CMAKE_CURRENT_BINARY_DIR}/twins${major}.cpp
                                            ${CMAKE_CURRENT_BINARY_DIR}/refusals.cpp)
  target_include_directories(warpsim_cudart${major} PRIVATE include)
  target_link_libraries(warpsim_cudart${major} PRIVATE warpsim_cudart ${CMAKE_CURRENT_BINARY_DIR}/aliases${major}.ld)
  target_link_options(warpsim_cudart${major} PRIVATE LINKER:-Bsymbolic,--no-undefined
                      LINKER:--version-script=${CMAKE_CURRENT_BINARY_DIR}/exports${major}.map)
  set_target_properties(warpsim_cudart${major} PROPERTIES
    UNITY_BUILD OFF OUTPUT_NAME cudart SUFFIX .so.${major} LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/warpsim)
endforeach()

set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS driver/entry_points.txt include/warpsim/driver_calls.h)
file(STRINGS driver/entry_points.txt entries REGEX "^cu")
file(READ include/warpsim/driver_calls.h declared)
foreach(entry IN LISTS entries)
  string(REPLACE " " ";" suffixes "${entry}")
  list(POP_FRONT suffixes name)
  foreach(suffix "" ${suffixes})
    if(declared MATCHES "\nCUresult ${name}\\(([^)]*)\\)")
      set(parameters "${CMAKE_MATCH_1}")
      warpsim_arguments_for("${parameters}")
      string(APPEND driver_calls "WARPSIM_FORWARD_DRIVER(${name}, ${suffix}, (${parameters}), (${arguments}))\n")
    else()
      string(APPEND driver_calls "WARPSIM_REFUSE_DRIVER(${name}${suffix})\n")
    endif()
  endforeach()
endforeach()
file(CONFIGURE OUTPUT driver_calls.cpp CONTENT "#include \"cudart/driver/library.h\"\n${driver_calls}")
add_library(warpsim_driver_guard SHARED ${CMAKE_CURRENT_BINARY_DIR}/driver_calls.cpp)
target_include_directories(warpsim_driver_guard PRIVATE .. include)
set_target_properties(warpsim_driver_guard PROPERTIES
  OUTPUT_NAME cuda SUFFIX .so.1 LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/warpsim)
