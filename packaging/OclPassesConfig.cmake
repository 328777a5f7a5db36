# find_package(OclPasses) gives:
#   OclPasses_PLUGIN   the plugin's path
#   OclPasses_FLAGS    the flags that make clang load it
#   OclPasses::plugin  a target that adds those flags to whatever links it
# for the LLVM in OclPasses_LLVM_MAJOR. That defaults to the C compiler's if it is clang, and
# otherwise to the newest one installed.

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
  set_target_properties(OclPasses::plugin PROPERTIES INTERFACE_COMPILE_OPTIONS "${OclPasses_FLAGS}")
endif()
