# libcublas and libcublasLt are shims over one library, which holds OpenBLAS. That is linked in and hidden,
# so it cannot be mixed up with a BLAS of the program's own, which may be another version and have threads.
find_library(WARPSIM_OPENBLAS libopenblas.a PATH_SUFFIXES openblas-serial REQUIRED)
find_path(WARPSIM_OPENBLAS_HEADERS f77blas.h PATH_SUFFIXES openblas-serial openblas REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
# Like the device's library, it has no run path.
add_library(warpsim_blas SHARED ${sources})
target_include_directories(warpsim_blas PUBLIC .. ${WARPSIM_CUDA_HEADERS})
target_include_directories(warpsim_blas SYSTEM PRIVATE ${WARPSIM_OPENBLAS_HEADERS})
warpsim_optimise(warpsim_blas -O1)
target_link_libraries(warpsim_blas PRIVATE warpsim_device fmt::fmt ${WARPSIM_OPENBLAS})
target_link_options(warpsim_blas PRIVATE LINKER:--exclude-libs,ALL,--wrap=getenv)
warpsim_name_library(warpsim_blas libwarpsim_blas.so)
set_target_properties(warpsim_blas PROPERTIES UNITY_BUILD ON SKIP_BUILD_RPATH ON)

include(shims.cmake)
warpsim_add_blas_shims(cublas cuBLAS entry_points.txt)
warpsim_add_blas_shims(cublasLt cuBLASLt lt_entry_points.txt)
