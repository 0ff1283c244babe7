warpsim_layer(. TYPE OBJECT OPTIMISE -O1 USES host LINKS ${CMAKE_DL_LIBS})
warpsim_make_exportable(warpsim_cudart)
target_include_directories(warpsim_cudart PUBLIC ${WARPSIM_CUDA_HEADERS})

# The command finds the headers relative to itself.
file(GLOB_RECURSE headers CONFIGURE_DEPENDS RELATIVE ${WARPSIM_CUDA_HEADERS} include/*.h)
foreach(header IN LISTS headers)
  configure_file(include/${header} ${PROJECT_BINARY_DIR}/share/warpsim/include/${header} COPYONLY)
endforeach()
