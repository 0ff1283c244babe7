set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS validation/published.csv)
file(READ validation/published.csv WARPSIM_PUBLISHED)
configure_file(validation/published.cpp.in published.cpp @ONLY)
target_sources(warpsim_validation PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/published.cpp)

# Programs measured on real chips, a folder for each preset. The command finds them relative to itself.
file(GLOB recordings CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} validation/*/suites.csv)
foreach(suites IN LISTS recordings)
  cmake_path(GET suites PARENT_PATH chip)
  file(GLOB_RECURSE files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} ${chip}/*.cu ${chip}/*.h ${chip}/*.csv)
  foreach(file IN LISTS files)
    configure_file(${file} ${PROJECT_BINARY_DIR}/share/warpsim/${file} COPYONLY)
  endforeach()
endforeach()
