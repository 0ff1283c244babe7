# The layers, in order. Each may include only those that it uses, and what these use.
warpsim_layer(support   OPTIMISE -O1 LINKS fmt::fmt TBB::tbb)
warpsim_layer(system    OPTIMISE -O1 USES support LINKS nlohmann_json::nlohmann_json PkgConfig::XxHash)
warpsim_layer(config    OPTIMISE -O1 USES support LINKS ${CMAKE_DL_LIBS})
warpsim_layer(isa       USES config)
warpsim_layer(execution USES isa)
warpsim_layer(compiler  USES execution)
warpsim_layer(check     USES execution)
warpsim_layer(probe     OPTIMISE -O1 USES execution)
warpsim_layer(driver    OPTIMISE -O1 USES compiler check probe)
warpsim_layer(sampling  USES driver)
warpsim_layer(capture   OPTIMISE -O1 USES driver system LINKS nlohmann_json::nlohmann_json PkgConfig::Compression)
warpsim_layer(trace     USES probe LINKS nlohmann_json::nlohmann_json PkgConfig::Compression)
warpsim_layer(report    OPTIMISE -O1 USES trace compiler LINKS resolv)

warpsim_layer(hardware/engine   SYSTEMC USES probe LINKS PkgConfig::SystemC)
warpsim_layer(hardware/protocol SYSTEMC USES engine)
warpsim_layer(hardware/memory   SYSTEMC USES protocol)
warpsim_layer(hardware/sm       SYSTEMC USES memory LINKS ${CMAKE_DL_LIBS})
warpsim_layer(hardware/chip     SYSTEMC USES sm)
# These need no Verilator. They build and load a lane at run time.
warpsim_layer(../rtl/builder    OPTIMISE -O1 USES system)
warpsim_layer(../rtl/cosim      SYSTEMC USES sm)
warpsim_layer(output            OPTIMISE -O1 USES report driver builder cosim)
warpsim_layer(ip                SYSTEMC OPTIMISE -O1 USES chip output)

# These layers move single numbers about. Packing pairs of them into vectors only adds instructions.
foreach(layer engine protocol memory sm chip)
  target_compile_options(warpsim_${layer} PRIVATE -fno-tree-slp-vectorize
                         $<$<CXX_COMPILER_ID:GNU>:-fno-devirtualize-speculatively>)
endforeach()
target_compile_definitions(warpsim_trace PRIVATE WARPSIM_VERSION="${PROJECT_VERSION}")

include(${PROJECT_SOURCE_DIR}/scripts/cmake/pages.cmake)
set(run_modules dom palette address choice unpack figures roofline viewport tracks timeline lanes mark pictures
                code costliest overlap findings stops launches main)
list(TRANSFORM run_modules REPLACE ".+" "report/web/\\0.js")
warpsim_page(warpsim_report kRunPage report/web/page.html STYLES report/web/page.css report/web/run.css
             MODULES ${run_modules})

target_link_libraries(warpsim_config PRIVATE tomlplusplus::tomlplusplus)
file(GLOB presets CONFIGURE_DEPENDS config/presets/*.toml)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${presets})
foreach(preset IN LISTS presets)
  cmake_path(GET preset STEM name)
  file(READ ${preset} text)
  string(APPEND WARPSIM_PRESETS "      Preset{\"${name}\", R\"toml(${text})toml\"},\n")
endforeach()
configure_file(config/presets.cpp.in presets.cpp @ONLY)
target_sources(warpsim_config PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/presets.cpp)

# All that a policy from outside needs: headers, and nothing to link.
add_library(warpsim_policy INTERFACE)
add_library(warpsim::policy ALIAS warpsim_policy)
target_sources(warpsim_policy INTERFACE FILE_SET HEADERS BASE_DIRS include
               FILES include/warpsim/part.h include/warpsim/policy.h include/warpsim/block_placement.h
                     include/warpsim/dram_scheduler.h include/warpsim/chip_observer.h
                     include/warpsim/instruction_info.h include/warpsim/cache_access.h
                     include/warpsim/cache_policy.h include/warpsim/prefetcher.h include/warpsim/warp_policy.h)
target_compile_features(warpsim_policy INTERFACE cxx_std_20)
set_target_properties(warpsim_policy PROPERTIES EXPORT_NAME policy)

# And all that a module from outside needs: headers, and SystemC.
add_library(warpsim_parts INTERFACE)
add_library(warpsim::parts ALIAS warpsim_parts)
target_sources(warpsim_parts INTERFACE FILE_SET HEADERS BASE_DIRS include
               FILES include/warpsim/parts.h include/warpsim/module_part.h include/warpsim/scheduler_part.h
                     include/warpsim/register_file_part.h include/warpsim/unit_part.h
                     include/warpsim/new_instructions.h)
target_link_libraries(warpsim_parts INTERFACE warpsim_policy
  $<BUILD_INTERFACE:PkgConfig::SystemC> $<INSTALL_INTERFACE:PkgConfig::WarpsimSystemC>)
get_target_property(systemc_definitions PkgConfig::SystemC INTERFACE_COMPILE_DEFINITIONS)
target_compile_definitions(warpsim_parts INTERFACE ${systemc_definitions})
set_target_properties(warpsim_parts PROPERTIES EXPORT_NAME parts)

# The library that is installed. It exports warpsim::Gpu alone, and needs only SystemC's headers.
file(CONFIGURE OUTPUT library.cpp CONTENT "")
add_library(warpsim_model SHARED ${CMAKE_CURRENT_BINARY_DIR}/library.cpp $<TARGET_OBJECTS:warpsim_ip>)
add_library(warpsim::model ALIAS warpsim_model)
set_target_properties(warpsim_model PROPERTIES OUTPUT_NAME warpsim EXPORT_NAME model
                      VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}
                      LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
target_sources(warpsim_model PUBLIC FILE_SET HEADERS BASE_DIRS include
               FILES include/warpsim/gpu.h include/warpsim/platform.h include/warpsim/registers.h)
target_link_libraries(warpsim_model PRIVATE warpsim_chip warpsim_output
  PUBLIC $<BUILD_INTERFACE:PkgConfig::SystemC> $<INSTALL_INTERFACE:PkgConfig::WarpsimSystemC>)
target_compile_features(warpsim_model PUBLIC cxx_std_20)
target_compile_definitions(warpsim_model INTERFACE ${systemc_definitions})
