# What `cmake --install` and `cpack` deliver. The command looks for lib/warpsim and share/warpsim
# beside its own folder, so these places are fixed and the whole prefix can be moved.
install(TARGETS warpsim DESTINATION bin)
install(DIRECTORY ${PROJECT_BINARY_DIR}/share/warpsim/include ${PROJECT_BINARY_DIR}/share/warpsim/validation
        DESTINATION share/warpsim)
install(DIRECTORY testbench/noc testbench/platform testbench/policy testbench/parts testbench/kernels
                  testbench/studies
        DESTINATION share/warpsim/examples)
install(FILES README.md LICENSE DESTINATION share/doc/warpsim)
file(READ LICENSE licence)
file(CONFIGURE OUTPUT copyright CONTENT "${licence}
Where it was built with Verilator, lib/warpsim/lanes holds Verilator's runtime (LGPL-3.0 or
Artistic-2.0). Its source and notices are in Debian's verilator package.

lib/warpsim/libwarpsim_blas.so holds OpenBLAS (BSD-3-Clause). Its source is in Debian's openblas
package, and its notices are in copyright.openblas.
")
install(FILES ${PROJECT_BINARY_DIR}/copyright DESTINATION share/doc/warpsim)
install(FILES /usr/share/doc/libopenblas-serial-dev/copyright DESTINATION share/doc/warpsim
        RENAME copyright.openblas OPTIONAL)
install(DIRECTORY docs traces DESTINATION share/doc/warpsim)

# So that whatever builds the command leaves a tree that can be installed.
add_dependencies(warpsim warpsim_model)
install(TARGETS warpsim_model warpsim_policy warpsim_parts EXPORT warpsim-targets LIBRARY DESTINATION lib
        FILE_SET HEADERS DESTINATION include)
install(EXPORT warpsim-targets NAMESPACE warpsim:: DESTINATION lib/cmake/warpsim)
include(CMakePackageConfigHelpers)
write_basic_package_version_file(warpsim-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES scripts/cmake/warpsim-config.cmake ${PROJECT_BINARY_DIR}/warpsim-config-version.cmake
        DESTINATION lib/cmake/warpsim)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The warpsim project")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "SystemC/TLM-2.0 model of a CUDA GPU")
set(CPACK_PACKAGE_DESCRIPTION "Runs unmodified CUDA programs and says how many cycles they took.
Holds the command, its CUDA runtime, and the GPU as a library for virtual platforms.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION electronics)
# Shared libraries are found from the binaries. clang compiles .cu files, and find_package(warpsim)
# needs the other two.
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "clang-19 | clang (>= 1:14), libsystemc-dev, pkgconf")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "clang-19, cmake, g++, make, verilator")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS gtkwave)
include(CPack)
