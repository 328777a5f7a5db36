cmake_minimum_required(VERSION 3.16)
project(example C)
find_package(OclPasses REQUIRED)

add_executable(example black_scholes.c black_scholes.cl inline.cl inline.c)
set_source_files_properties(black_scholes.cl inline.cl PROPERTIES LANGUAGE C COMPILE_OPTIONS "-xcl")
target_link_libraries(example PRIVATE OclPasses::plugin m)
