# The fuzzer that scripts/fuzz builds. It has the parsers alone, without SystemC.
set(sanitizers -fsanitize=address,undefined -fno-sanitize-recover=all)
add_executable(warpsim_fuzz entry_points.cpp ptx_mutator.cpp targets.cpp ../harness/binary_files.cpp)
target_sources(warpsim_fuzz PRIVATE ${PROJECT_SOURCE_DIR}/testbench/host/argument_syntax.cpp)
target_include_directories(warpsim_fuzz PRIVATE ..)
target_link_libraries(warpsim_fuzz PRIVATE warpsim_compiler warpsim_loader)
target_link_options(warpsim_fuzz PRIVATE -fsanitize=fuzzer ${sanitizers})
target_compile_definitions(warpsim_fuzz PRIVATE WARPSIM_SOURCE_FOLDER="${PROJECT_SOURCE_DIR}")

foreach(target support config isa execution compiler loader fuzz)
  # The assertions catch an index that is past a vector's size but within its capacity.
  target_compile_options(warpsim_${target} PRIVATE ${sanitizers} -O1 -g1 -D_GLIBCXX_ASSERTIONS)
endforeach()
foreach(target warpsim_compiler warpsim_loader warpsim_fuzz)
  target_compile_options(${target} PRIVATE -fsanitize=fuzzer-no-link)
endforeach()
