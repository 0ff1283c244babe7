# WARPSIM_TIDY: unity files for scripts/lint, which are read and never built.
# clang-tidy spends most of its time in library headers, and does so again for each unity file.

# Replaces the unity files of the targets by one. Their file-local names must therefore differ.
function(warpsim_tidy_together name)
  add_library(${name} OBJECT EXCLUDE_FROM_ALL)
  foreach(target IN LISTS ARGN)
    get_target_property(folder ${target} SOURCE_DIR)
    get_target_property(sources ${target} SOURCES)
    list(FILTER sources INCLUDE REGEX "\\.cpp$")
    foreach(source IN LISTS sources)
      cmake_path(ABSOLUTE_PATH source BASE_DIRECTORY ${folder})
      target_sources(${name} PRIVATE ${source})
    endforeach()
    target_include_directories(${name} PRIVATE $<TARGET_PROPERTY:${target},INCLUDE_DIRECTORIES>)
    target_compile_definitions(${name} PRIVATE $<TARGET_PROPERTY:${target},COMPILE_DEFINITIONS>)
    set_target_properties(${target} PROPERTIES UNITY_BUILD OFF)
  endforeach()
endfunction()

# A target that is not named here keeps its own unity file, and is checked too.
get_property(model_targets DIRECTORY model PROPERTY BUILDSYSTEM_TARGETS)
list(FILTER model_targets EXCLUDE REGEX "_policy$|_parts$|_model$|_includes$")
warpsim_tidy_together(tidy_model ${model_targets})
get_property(testbench_targets DIRECTORY testbench PROPERTY BUILDSYSTEM_TARGETS)
list(FILTER testbench_targets EXCLUDE REGEX "^warpsim$|_libraries$|_reference$|_includes$")
warpsim_tidy_together(tidy_testbench ${testbench_targets})
warpsim_tidy_together(tidy_tests warpsim_tests example_parts)
