# The tests of host threads under ThreadSanitizer, for scripts/sanitize-threads. Only the layers that
# run on a worker are compiled again. Their objects define every symbol of the usual libraries of
# those layers, so the linker takes from the others alone.
set(flags -fsanitize=thread -g1)

add_library(warpsim_race_model OBJECT)
foreach(layer support isa execution probe engine protocol memory sm chip)
  target_sources(warpsim_race_model PRIVATE $<FILTER:$<TARGET_PROPERTY:warpsim_${layer},SOURCES>,INCLUDE,\\.cpp$>)
endforeach()
target_link_libraries(warpsim_race_model PRIVATE warpsim_chip)
target_compile_options(warpsim_race_model PRIVATE ${flags} -Og)
# Inlining all that [[gnu::flatten]] asks for takes longer here than it saves.
target_compile_definitions(warpsim_race_model PRIVATE flatten=unused)
# oneTBB's library is not instrumented, so its headers would seem to race. No task's code is in this
# file, and SharedTasks states the fork and the join.
set_source_files_properties(${PROJECT_SOURCE_DIR}/model/support/workers.cpp PROPERTIES
                            COMPILE_OPTIONS -fno-sanitize=thread)

add_executable(warpsim_race_tests ../hardware/chip/threads_test.cpp ../execution/functional_threads_test.cpp
               ../support/workers_test.cpp ../harness/main.cpp ../harness/random_config.cpp
               ../harness/random_kernel.cpp)
target_include_directories(warpsim_race_tests PRIVATE ..)
target_link_libraries(warpsim_race_tests PRIVATE warpsim_race_model warpsim_host GTest::gmock)
target_compile_options(warpsim_race_tests PRIVATE ${flags} -O0)
target_link_options(warpsim_race_tests PRIVATE ${flags})
