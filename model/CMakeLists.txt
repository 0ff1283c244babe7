# The layers, in order. Each may include only those that it uses, and what these use.
warpsim_layer(support   OPTIMISE -O1 LINKS fmt::fmt TBB::tbb)
warpsim_layer(config    OPTIMISE -O1 USES support)
warpsim_layer(isa       USES config)
warpsim_layer(execution USES isa)
warpsim_layer(compiler  USES execution)
warpsim_layer(probe     OPTIMISE -O1 USES execution)
warpsim_layer(driver    OPTIMISE -O1 USES compiler probe)
warpsim_layer(trace     USES probe LINKS nlohmann_json::nlohmann_json PkgConfig::Compression)

warpsim_layer(hardware/engine   SYSTEMC USES probe LINKS PkgConfig::SystemC)
warpsim_layer(hardware/protocol SYSTEMC USES engine)
warpsim_layer(hardware/memory   SYSTEMC USES protocol)
warpsim_layer(hardware/sm       SYSTEMC USES memory LINKS ${CMAKE_DL_LIBS})
warpsim_layer(hardware/chip     SYSTEMC OPTIMISE -O1 USES sm)
warpsim_layer(ip                SYSTEMC OPTIMISE -O1 USES chip driver TYPE SHARED)

# These layers move single numbers about. Packing pairs of them into vectors only adds instructions.
foreach(layer engine protocol memory sm)
  target_compile_options(warpsim_${layer} PRIVATE -fno-tree-slp-vectorize)
endforeach()
target_compile_definitions(warpsim_trace PRIVATE WARPSIM_VERSION="${PROJECT_VERSION}")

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

# All that a scheduling policy from outside needs: one header, and nothing to link.
add_library(warpsim_policy INTERFACE)
add_library(warpsim::policy ALIAS warpsim_policy)
target_sources(warpsim_policy INTERFACE FILE_SET HEADERS BASE_DIRS include
               FILES include/warpsim/policy.h)
target_compile_features(warpsim_policy INTERFACE cxx_std_20)
set_target_properties(warpsim_policy PROPERTIES EXPORT_NAME policy)

# The library that is installed. It exports warpsim::Gpu alone, and needs only SystemC's headers.
add_library(warpsim::model ALIAS warpsim_ip)
set_target_properties(warpsim_ip PROPERTIES INTERFACE_INCLUDE_DIRECTORIES "" OUTPUT_NAME warpsim
                      EXPORT_NAME model VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
target_sources(warpsim_ip PUBLIC FILE_SET HEADERS BASE_DIRS include
               FILES include/warpsim/gpu.h include/warpsim/registers.h)
target_link_libraries(warpsim_ip
  PUBLIC $<BUILD_INTERFACE:PkgConfig::SystemC> $<INSTALL_INTERFACE:PkgConfig::WarpsimSystemC>)
target_compile_features(warpsim_ip PUBLIC cxx_std_20)
get_target_property(systemc_definitions PkgConfig::SystemC INTERFACE_COMPILE_DEFINITIONS)
target_compile_definitions(warpsim_ip INTERFACE ${systemc_definitions})
