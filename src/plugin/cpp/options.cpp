// The plugin's command-line options, which must exist before the host parses its arguments.
#include "../../llvm/cpp/glue.h"

#include <llvm/Passes/PassBuilder.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Target/TargetMachine.h>
#if LLVM_VERSION_MAJOR >= 22
#include <llvm/Plugins/PassPlugin.h>
#else
#include <llvm/Passes/PassPlugin.h>
#endif

using namespace llvm;

// LLVM 15 and older lack it.
extern "C" __attribute__((weak)) void LLVMGetVersion(unsigned *, unsigned *, unsigned *);

// 0 for a host too old to say.
extern "C" unsigned ocl_host_major() {
  unsigned Major = 0;
  if (LLVMGetVersion)
    LLVMGetVersion(&Major, nullptr, nullptr);
  return Major;
}

extern "C" unsigned ocl_plugin_api_version() { return LLVM_PLUGIN_API_VERSION; }

static cl::opt<std::string> *Passes, *ConfigFile, *Header;
static cl::opt<bool> *WorkGroups;

// Constructing an option in a host of another major would crash it.
__attribute__((constructor)) static void registerOptions() {
  if (ocl_host_major() != LLVM_VERSION_MAJOR)
    return;
  Passes = new cl::opt<std::string>("ocl-passes", cl::value_desc("list"),
                                    cl::desc("The plugin's passes to run in a default pipeline"));
  ConfigFile = new cl::opt<std::string>("ocl-passes-config", cl::value_desc("file"),
                                        cl::desc("A passes.toml to lay over the plugin's default"));
  WorkGroups = new cl::opt<bool>("ocl-workgroups", cl::desc("Turn kernels into functions that run work-groups"));
  Header = new cl::opt<std::string>("ocl-header", cl::value_desc("file"),
                                    cl::desc("Where to write the C header of the work-group functions"));
}

// The twin of `CommandLine` in `options.rs`. An option that was not given is null.
struct CommandLine {
  const char *Passes, *ConfigFile, *WorkGroups, *Header;
};

extern "C" CommandLine ocl_command_line() {
  auto text = [](cl::opt<std::string> *Option) {
    return Option && Option->getNumOccurrences() ? Option->getValue().c_str() : nullptr;
  };
  auto flag = [](cl::opt<bool> *Option) -> const char * {
    return Option && Option->getNumOccurrences() ? (*Option ? "1" : "0") : nullptr;
  };
  return {text(Passes), text(ConfigFile), flag(WorkGroups), text(Header)};
}

// A `PassBuilder` does not show its target machine, and nothing else knows the -march of a compile from bitcode. An
// explicit instantiation may name a private member, and this one hands it out.
TargetMachine *machineOf(PassBuilder &);
template <TargetMachine *PassBuilder::*Member> struct MachineAccess {
  friend TargetMachine *machineOf(PassBuilder &Builder) { return Builder.*Member; }
};
template struct MachineAccess<&PassBuilder::TM>;

// The twin of `HostProcessor` in `options.rs`.
struct HostProcessor {
  Bytes Name, Features;
};

extern "C" HostProcessor ocl_host_processor(PassBuilder *Builder) {
  TargetMachine *Machine = machineOf(*Builder);
  if (!Machine)
    return {};
  return {toBytes(Machine->getTargetCPU()), toBytes(Machine->getTargetFeatureString())};
}
