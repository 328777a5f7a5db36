# ocl_passes_add_kernels(<target> <file.cl>... [OPTIONS <flag>...] [CONFIG <passes.toml>] [DEPENDS <file>...])
#
# Compiles each file to work-group functions with clang and the plugin, whatever the project's own compiler is,
# and adds the object to the target. The target, and those that link it, can include "<file.cl>.h".
#
#   OPTIONS  flags for clang, after -O2 -g and the target's include directories and definitions
#   CONFIG   a passes.toml
#   DEPENDS  more files whose change compiles the kernels again, such as a library that CONFIG names
#
# OclPasses_CLANG chooses the clang, which must be of the plugin's LLVM.

# From 3.20 on, Make reads dependency files too.
if(CMAKE_VERSION VERSION_LESS 3.20)
  function(ocl_passes_add_kernels)
    message(FATAL_ERROR "ocl_passes_add_kernels needs CMake 3.20 or later")
  endfunction()
  return()
endif()
cmake_policy(VERSION 3.20)

function(_ocl_passes_find_clang result)
  set(major "${OclPasses_LLVM_MAJOR}")
  if(OclPasses_CLANG)
    set(candidates "${OclPasses_CLANG}")
  else()
    set(candidates "${CMAKE_C_COMPILER}" "clang-${major}" clang)
  endif()
  foreach(candidate IN LISTS candidates)
    execute_process(COMMAND "${candidate}" --version OUTPUT_VARIABLE version ERROR_QUIET)
    if(version MATCHES "clang version ${major}\\.")
      # The build may run with another PATH.
      get_filename_component(path "${candidate}" PROGRAM)
      set(${result} "${path}" PARENT_SCOPE)
      return()
    endif()
  endforeach()
  message(FATAL_ERROR "ocl_passes_add_kernels: found no clang ${major}; install it or set OclPasses_CLANG")
endfunction()

# C, unless the project has only C++.
function(_ocl_passes_host_language result)
  get_property(languages GLOBAL PROPERTY ENABLED_LANGUAGES)
  if("C" IN_LIST languages)
    set(${result} C PARENT_SCOPE)
  else()
    set(${result} CXX PARENT_SCOPE)
  endif()
endfunction()

# The flag, if it takes one, that makes clang compile for the machine that the project's compiler does.
function(_ocl_passes_target_flag result language)
  set(triple "${CMAKE_${language}_COMPILER_TARGET}")
  if(NOT triple AND CMAKE_CROSSCOMPILING)
    execute_process(COMMAND "${CMAKE_${language}_COMPILER}" -dumpmachine
                    OUTPUT_VARIABLE triple OUTPUT_STRIP_TRAILING_WHITESPACE)
  endif()
  list(TRANSFORM triple PREPEND "--target=")
  set(${result} "${triple}" PARENT_SCOPE)
endfunction()

function(ocl_passes_add_kernels target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" CONFIG "OPTIONS;DEPENDS")
  if(NOT arg_UNPARSED_ARGUMENTS OR "CONFIG" IN_LIST arg_KEYWORDS_MISSING_VALUES)
    message(FATAL_ERROR "usage: ocl_passes_add_kernels(<target> <file.cl>... "
                        "[OPTIONS <flag>...] [CONFIG <passes.toml>] [DEPENDS <file>...])")
  endif()
  if(NOT OclPasses_PLUGIN)
    message(FATAL_ERROR "ocl_passes_add_kernels: call find_package(OclPasses) in this directory or one above it")
  endif()
  get_target_property(type ${target} TYPE)
  if(NOT type MATCHES "^(EXECUTABLE|(STATIC|SHARED|MODULE)_LIBRARY)$")
    message(FATAL_ERROR "ocl_passes_add_kernels: ${target} must be an executable or a library that is linked")
  endif()
  _ocl_passes_find_clang(clang)
  _ocl_passes_host_language(language)
  _ocl_passes_target_flag(target_flag ${language})

  # The build's own environment must not change the kernels behind the build system's back.
  set(environment --unset=OCL_PASSES --unset=OCL_PASSES_CONFIG OCL_PASSES_WORKGROUPS=1)
  set(config)
  if(DEFINED arg_CONFIG)
    get_filename_component(config "${arg_CONFIG}" ABSOLUTE)
    list(REMOVE_ITEM environment --unset=OCL_PASSES_CONFIG)
    list(APPEND environment "OCL_PASSES_CONFIG=${config}")
  endif()

  # With -g the header has the names of fields, so it is given in every configuration.
  set(includes "$<FILTER:$<TARGET_PROPERTY:${target},INCLUDE_DIRECTORIES>,INCLUDE,.>")
  set(definitions "$<FILTER:$<TARGET_PROPERTY:${target},COMPILE_DEFINITIONS>,INCLUDE,.>")
  set(flags ${target_flag} -O2 -g -fPIC -cl-kernel-arg-info "-fpass-plugin=${OclPasses_PLUGIN}"
            "$<$<NOT:$<STREQUAL:${includes},>>:-I$<JOIN:${includes},$<SEMICOLON>-I>>"
            "$<$<NOT:$<STREQUAL:${definitions},>>:-D$<JOIN:${definitions},$<SEMICOLON>-D>>")

  get_target_property(target_folder ${target} BINARY_DIR)
  set(folder "${target_folder}/${target}.kernels")
  file(MAKE_DIRECTORY "${folder}")
  foreach(source IN LISTS arg_UNPARSED_ARGUMENTS)
    get_filename_component(source "${source}" ABSOLUTE)
    get_filename_component(name "${source}" NAME)
    set(object "${folder}/${name}.o")
    set(header "${folder}/${name}.h")
    get_target_property(sources ${target} SOURCES)
    if(object IN_LIST sources)
      message(FATAL_ERROR "ocl_passes_add_kernels: ${target} already has a file named ${name}")
    endif()

    # At -O0, OpenCL C's inline functions need this flag for a body. C++ for OpenCL rejects it.
    set(language_flags -fgnu89-inline -x cl)
    if(name MATCHES "\\.clcpp$" OR arg_OPTIONS MATCHES "-cl-std=[cC][lL][cC]\\+\\+")
      set(language_flags -x clcpp)
    endif()
    add_custom_command(
      OUTPUT "${object}" "${header}"
      COMMAND "${CMAKE_COMMAND}" -E env ${environment} "OCL_PASSES_HEADER=${header}"
              "${clang}" ${flags} ${language_flags} ${arg_OPTIONS} -MD -MF "${object}.d" -c "${source}" -o "${object}"
      DEPENDS "${source}" "${OclPasses_PLUGIN}" ${config} ${arg_DEPENDS}
      DEPFILE "${object}.d"
      COMMENT "Building OpenCL object ${target}.kernels/${name}.o"
      COMMAND_EXPAND_LISTS VERBATIM)
    target_sources(${target} PRIVATE "${object}" "${header}")
    # A target that has only kernels learns its linker from the language.
    set_source_files_properties("${object}" TARGET_DIRECTORY ${target}
                                PROPERTIES EXTERNAL_OBJECT TRUE LANGUAGE ${language})

    # A command serves only the targets of its own directory.
    if(NOT target_folder STREQUAL CMAKE_CURRENT_BINARY_DIR)
      string(MAKE_C_IDENTIFIER "${target}_${name}" helper)
      add_custom_target(${helper} DEPENDS "${object}" "${header}")
      add_dependencies(${target} ${helper})
      set_source_files_properties("${object}" "${header}" TARGET_DIRECTORY ${target} PROPERTIES GENERATED TRUE)
    endif()
  endforeach()

  target_include_directories(${target} PUBLIC "$<BUILD_INTERFACE:${folder}>")
  # target_link_libraries would force its keyword form on the rest of the project.
  set_property(TARGET ${target} APPEND PROPERTY LINK_LIBRARIES m)
  if(type STREQUAL "STATIC_LIBRARY")
    set_property(TARGET ${target} APPEND PROPERTY INTERFACE_LINK_LIBRARIES m)
  endif()
endfunction()
