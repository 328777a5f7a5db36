# find_package(OclPasses) gives:
#   OclPasses_PLUGIN   the plugin's path
#   OclPasses_FLAGS    the flags that make clang load it
#   OclPasses::plugin  a target that adds those flags to whatever links it, and -fgnu89-inline to its
#                      .cl files (with CMake 3.19 or later)
#   ocl_passes_add_kernels()  adds kernels to a target as work-group functions; see OclPassesKernels.cmake
# for the LLVM in OclPasses_LLVM_MAJOR. That defaults to the C compiler's if it is clang, and
# otherwise to the newest one installed.

# Without -fgnu89-inline, clang leaves out the body of an `inline` function at -O0. The flag would change what
# C files mean, and a target cannot give one to only some of its sources, so each source gets it.
function(_ocl_passes_keep_inline_bodies directory)
  set(option "$<$<BOOL:$<TARGET_PROPERTY:OCL_PASSES_LOADED>>:-fgnu89-inline>")
  get_directory_property(targets DIRECTORY "${directory}" BUILDSYSTEM_TARGETS)
  foreach(target IN LISTS targets)
    get_target_property(sources ${target} SOURCES)
    list(FILTER sources INCLUDE REGEX "\\.cl$")
    foreach(source IN LISTS sources)
      get_filename_component(source "${source}" ABSOLUTE BASE_DIR "${directory}")
      get_property(language SOURCE "${source}" DIRECTORY "${directory}" PROPERTY LANGUAGE)
      get_property(options SOURCE "${source}" DIRECTORY "${directory}" PROPERTY COMPILE_OPTIONS)
      # C++ for OpenCL rejects the flag, and does not need it.
      if(language STREQUAL "C" AND NOT options MATCHES "[cC][lL][cC](pp|\\+\\+)")
        set_property(SOURCE "${source}" DIRECTORY "${directory}" APPEND PROPERTY COMPILE_OPTIONS "${option}")
      endif()
    endforeach()
  endforeach()
  get_directory_property(subdirectories DIRECTORY "${directory}" SUBDIRECTORIES)
  foreach(subdirectory IN LISTS subdirectories)
    _ocl_passes_keep_inline_bodies("${subdirectory}")
  endforeach()
endfunction()

get_filename_component(_ocl_passes_lib "${CMAKE_CURRENT_LIST_DIR}/../.." ABSOLUTE)
if(NOT OclPasses_LLVM_MAJOR AND CMAKE_C_COMPILER_ID STREQUAL "Clang")
  string(REGEX MATCH "^[0-9]+" OclPasses_LLVM_MAJOR "${CMAKE_C_COMPILER_VERSION}")
endif()
foreach(_ocl_passes_major 22 21 20 19 18 17 16)
  if(NOT OclPasses_LLVM_MAJOR AND EXISTS "${_ocl_passes_lib}/libocl_passes-${_ocl_passes_major}.so")
    set(OclPasses_LLVM_MAJOR ${_ocl_passes_major})
  endif()
endforeach()

set(OclPasses_PLUGIN "${_ocl_passes_lib}/libocl_passes-${OclPasses_LLVM_MAJOR}.so")
set(OclPasses_FLAGS "-fpass-plugin=${OclPasses_PLUGIN}")
if(NOT EXISTS "${OclPasses_PLUGIN}")
  set(OclPasses_FOUND FALSE)
  set(OclPasses_NOT_FOUND_MESSAGE "no plugin for LLVM ${OclPasses_LLVM_MAJOR} is installed in ${_ocl_passes_lib}")
elseif(NOT TARGET OclPasses::plugin)
  add_library(OclPasses::plugin INTERFACE IMPORTED)
  # Whatever links the target inherits OCL_PASSES_LOADED. A source's options cannot look for the flags instead,
  # because CMake 3.25 takes that for a circle.
  set_target_properties(OclPasses::plugin PROPERTIES INTERFACE_COMPILE_OPTIONS "${OclPasses_FLAGS}"
                        INTERFACE_OCL_PASSES_LOADED TRUE COMPATIBLE_INTERFACE_BOOL OCL_PASSES_LOADED)
  if(CMAKE_VERSION VERSION_GREATER_EQUAL 3.19)
    cmake_language(DEFER CALL _ocl_passes_keep_inline_bodies "${CMAKE_CURRENT_SOURCE_DIR}")
  endif()
endif()

include("${CMAKE_CURRENT_LIST_DIR}/OclPassesKernels.cmake")
