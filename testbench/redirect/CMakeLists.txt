# Every process of a command loads this, and it runs before any library's constructors, even a sanitizer's.
# It must not bring in libstdc++ either, of which a Python from conda needs its own.
add_library(warpsim_redirect SHARED branches.cpp compilers.cpp loading.cpp refusals.cpp runtimes.cpp)
target_include_directories(warpsim_redirect PRIVATE ..)
target_compile_options(warpsim_redirect PRIVATE -fno-exceptions -fno-sanitize=all)
target_link_options(warpsim_redirect PRIVATE LINKER:--as-needed -fno-sanitize=all)
warpsim_name_library(warpsim_redirect libwarpsim_redirect.so)
# scripts/lint reads only unity files.
set_target_properties(warpsim_redirect PROPERTIES UNITY_BUILD ON)
