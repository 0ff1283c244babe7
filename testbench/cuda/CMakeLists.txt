warpsim_layer(. TYPE OBJECT OPTIMISE -Og USES cudart)
warpsim_make_exportable(warpsim_cuda)

set(runtime_headers ${WARPSIM_CUDA_HEADERS}/cuda_runtime_api.h ${WARPSIM_CUDA_HEADERS}/warpsim/graph_calls.h)
file(GLOB driver_headers CONFIGURE_DEPENDS ${WARPSIM_CUDA_HEADERS}/warpsim/driver/*.h)
warpsim_read_lines(../cudart/entry_points.txt runtime_entries)
warpsim_read_lines(entry_points.txt driver_entries)
warpsim_read_prototypes(${runtime_headers} ${driver_headers} undeclared_calls.h)
include(generated_headers.cmake)

warpsim_add_shim(warpsim_cudart12 libcudart.so.12 kRuntime12 "${runtime_entries}")
warpsim_add_shim(warpsim_cudart13 libcudart.so.13 kRuntime13 "${runtime_entries}")
warpsim_add_shim(warpsim_libcuda libcuda.so.1 kDriver "${driver_entries}")
# Some programs open the driver by the name that a linker looks for.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/lib/warpsim)
file(CREATE_LINK libcuda.so.1 ${PROJECT_BINARY_DIR}/lib/warpsim/libcuda.so SYMBOLIC)
install(FILES ${PROJECT_BINARY_DIR}/lib/warpsim/libcuda.so DESTINATION lib/warpsim)

# The device's library exports CUDA's names only with a prefix, which leaves the names to the shims.
list(REMOVE_DUPLICATES forwarded)
list(TRANSFORM forwarded REPLACE ".+" "warpsim_\\0 = \\0")
file(CONFIGURE OUTPUT aliases.ld CONTENT "${forwarded};\n")
file(CONFIGURE OUTPUT exports.map CONTENT "{ global: warpsim_*; sc_main; local: *; };\n")

foreach(entry IN LISTS driver_entries)
  warpsim_parse_entry("${entry}" 1)
  string(APPEND versions "    {\"${name}\", \"${suffix}\", ${since}},\n")
endforeach()
configure_file(versions.cpp.in versions.cpp @ONLY)

# It has no run path, which would keep from it the newer libstdc++ that a Python from conda needs.
add_library(warpsim_device SHARED ${CMAKE_CURRENT_BINARY_DIR}/versions.cpp)
target_link_libraries(warpsim_device PRIVATE warpsim_cuda warpsim_cudart ${CMAKE_CURRENT_BINARY_DIR}/aliases.ld)
target_link_options(warpsim_device PRIVATE LINKER:-Bsymbolic,--version-script=${CMAKE_CURRENT_BINARY_DIR}/exports.map)
warpsim_name_library(warpsim_device libwarpsim_device.so)
