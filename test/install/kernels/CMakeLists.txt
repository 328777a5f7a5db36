cmake_minimum_required(VERSION 3.20)
project(kernels C)
find_package(OclPasses REQUIRED)

# A shared library of nothing but kernels, which another directory adds.
add_library(kernels SHARED)
target_include_directories(kernels PRIVATE include)
target_compile_definitions(kernels PRIVATE "GREETING=\"a b\"")
add_subdirectory(more)

add_executable(host host.c)
ocl_passes_add_kernels(host "first kernel.cl" OPTIONS -O0 -DTEN=10 CONFIG passes.toml)
target_link_libraries(host kernels)
