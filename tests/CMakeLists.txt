find_package(GTest REQUIRED)
include(GoogleTest)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/faulty_platform.cpp$|/parts/library/")
add_library(scripted_parts MODULE parts/library/scripted_parts.cpp)
target_link_libraries(scripted_parts PRIVATE warpsim::policy)
add_library(scripted_modules MODULE parts/library/scripted_modules.cpp)
target_link_libraries(scripted_modules PRIVATE warpsim::parts)
target_compile_options(scripted_parts PRIVATE -O0)
target_compile_options(scripted_modules PRIVATE -O0)
add_library(faulty_platform MODULE host/faulty_platform.cpp)
target_link_libraries(faulty_platform PRIVATE warpsim::model)
add_executable(warpsim_tests ${sources})
target_include_directories(warpsim_tests PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
# The example's objects alone, since its library would bring a second warpsim::Gpu.
target_link_libraries(warpsim_tests PRIVATE $<TARGET_OBJECTS:example_parts> warpsim_validation warpsim_experiments
                      warpsim_sweep GTest::gmock)
target_precompile_headers(warpsim_tests PRIVATE ${WARPSIM_STANDARD_HEADERS} <random> <regex> <gmock/gmock.h>
                          <nlohmann/json.hpp> <systemc> <tlm>)
warpsim_link_quickly(warpsim_tests)
target_compile_definitions(warpsim_tests PRIVATE
  WARPSIM_SOURCE_FOLDER="${PROJECT_SOURCE_DIR}" WARPSIM_COMMAND="$<TARGET_FILE:warpsim>"
  WARPSIM_BUILD_FOLDER="${PROJECT_BINARY_DIR}" WARPSIM_CMAKE="${CMAKE_COMMAND}"
  WARPSIM_EXAMPLE_NOC="$<TARGET_FILE:example_noc>" WARPSIM_FAULTY_PLATFORM="$<TARGET_FILE:faulty_platform>"
  WARPSIM_SCRIPTED_MODULES="$<TARGET_FILE:scripted_modules>" WARPSIM_STOCK_COPIES="$<TARGET_FILE:stock_copies>"
  WARPSIM_SCRIPTED_PARTS="$<TARGET_FILE:scripted_parts>"
  WARPSIM_EXAMPLE_POLICY="$<TARGET_FILE:warp_limit>")
# The tests' own code is not worth optimising, and GoogleTest's headers are slow to compile.
target_compile_options(warpsim_tests PRIVATE -O0)
# UBSan more than doubles that time, and its findings would be in the tests themselves.
target_compile_options(warpsim_tests PRIVATE $<$<BOOL:${WARPSIM_SANITIZE}>:-fno-sanitize=undefined>)
set_target_properties(warpsim_tests PROPERTIES UNITY_BUILD_BATCH_SIZE 20)
add_dependencies(warpsim_tests warpsim print_reference warp_limit example_parts example_noc faulty_platform)
add_dependencies(warpsim_tests scripted_parts scripted_modules stock_copies)

# Lanes for tests/rtl: the examples, and three with bugs. Without a stock lane those tests skip.
if(TARGET warpsim_lane_stock)
  foreach(folder ../rtl/examples/approximate ../rtl/examples/deep ../rtl/examples/quarter_rate
                 rtl/lanes/planted rtl/lanes/broken rtl/lanes/moody)
    cmake_path(GET folder FILENAME name)
    warpsim_add_lane(test_lane_${name} ${folder} EXCLUDE_FROM_ALL)
    set_target_properties(test_lane_${name} PROPERTIES OUTPUT_NAME ${name}
                          LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/lanes)
    add_dependencies(warpsim_tests test_lane_${name})
  endforeach()
  set(stock_lane $<TARGET_FILE:warpsim_lane_stock>)
endif()
target_compile_definitions(warpsim_tests PRIVATE
  WARPSIM_STOCK_LANE="${stock_lane}" WARPSIM_TEST_LANES="${CMAKE_CURRENT_BINARY_DIR}/lanes")

set(timeout 600)
if(WARPSIM_SANITIZE)
  set(timeout 18000)
endif()
# Each CUDA program is built by the first test that needs it: see harness/program_bench.h.
set(programs ${CMAKE_CURRENT_BINARY_DIR}/programs)
add_test(NAME BuiltPrograms.AreForgotten COMMAND ${CMAKE_COMMAND} -E rm -rf ${programs})
set_tests_properties(BuiltPrograms.AreForgotten PROPERTIES FIXTURES_SETUP programs)
gtest_discover_tests(warpsim_tests NO_PRETTY_VALUES PROPERTIES TIMEOUT ${timeout} FIXTURES_REQUIRED programs
                     ENVIRONMENT WARPSIM_TEST_PROGRAMS=${programs})
