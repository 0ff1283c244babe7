# WARPSIM_SANITIZE: everything is built with ASan and UBSan, and a finding ends the process.
# clang, because GCC takes twice as long to compile with them.
if(NOT CMAKE_CXX_COMPILER_ID STREQUAL Clang)
  message(FATAL_ERROR "WARPSIM_SANITIZE needs -DCMAKE_CXX_COMPILER=clang++, as scripts/sanitize gives it")
endif()
add_compile_options(-fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all -g1)
# ASan alone misses an index that is past a container's size but within its memory.
add_compile_definitions(_GLIBCXX_ASSERTIONS)

# Optimising instrumented code is slow, so it pays only in the layers where a simulation spends its time.
set(CMAKE_CXX_FLAGS_RELEASE -O0)
function(warpsim_optimise_hot_layers)
  foreach(layer isa execution engine protocol memory sm)
    target_compile_options(warpsim_${layer} PRIVATE -O1)
    # Inlining all that [[gnu::flatten]] asks for takes longer here than it saves.
    target_compile_definitions(warpsim_${layer} PRIVATE flatten=unused)
    # clang refuses headers that were precompiled at another level.
    set_target_properties(warpsim_${layer} PROPERTIES DISABLE_PRECOMPILE_HEADERS ON)
  endforeach()
endfunction()
cmake_language(DEFER CALL warpsim_optimise_hot_layers)

# A simulated program is built without ASan, so `warpsim run` must load the shared runtime into it.
execute_process(COMMAND ${CMAKE_CXX_COMPILER} -print-file-name=libclang_rt.asan-${CMAKE_SYSTEM_PROCESSOR}.so
                OUTPUT_VARIABLE asan_runtime OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
if(NOT EXISTS ${asan_runtime})
  message(FATAL_ERROR "WARPSIM_SANITIZE needs Debian's libclang-rt-dev")
endif()
cmake_path(GET asan_runtime PARENT_PATH asan_folder)
add_link_options(-fsanitize=address,undefined -shared-libasan LINKER:-rpath,${asan_folder})
add_compile_definitions(WARPSIM_ASAN_RUNTIME="${asan_runtime}")
