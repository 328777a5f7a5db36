// usage: jit PLUGIN BITCODE
// Compiles the kernel of sums.cl for this CPU at run time, and launches it.
#include <llvm/Config/llvm-config.h>
#include <llvm/ExecutionEngine/Orc/ExecutionUtils.h>
#include <llvm/ExecutionEngine/Orc/LLJIT.h>
#include <llvm/IRReader/IRReader.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Support/SourceMgr.h>
#include <llvm/Support/TargetSelect.h>
#if LLVM_VERSION_MAJOR >= 22
#include <llvm/Plugins/PassPlugin.h>
#else
#include <llvm/Passes/PassPlugin.h>
#endif

#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <vector>

using namespace llvm;

// The interface of work-group functions.
struct Range {
  uint32_t Dimensions;
  size_t Offset[3], GlobalSize[3], LocalSize[3];
};
using ScratchSize = size_t(void *const *Arguments, const Range *);
using WorkGroups = void(void *const *Arguments, const Range *, size_t First, size_t Count, void *Scratch);

static ExitOnError Check("jit: ");

static void optimize(Module &Kernels, TargetMachine &Machine, const char *PluginPath) {
#if LLVM_VERSION_MAJOR >= 21
  Kernels.setTargetTriple(Machine.getTargetTriple());
#else
  Kernels.setTargetTriple(Machine.getTargetTriple().str());
#endif
  // The plugin reads its settings as it is registered.
  setenv("OCL_PASSES_WORKGROUPS", "1", /*overwrite=*/1);
  PassBuilder Builder(&Machine);
  Check(PassPlugin::Load(PluginPath)).registerPassBuilderCallbacks(Builder);

  LoopAnalysisManager Loops;
  FunctionAnalysisManager Functions;
  CGSCCAnalysisManager Components;
  ModuleAnalysisManager Modules;
  Builder.registerModuleAnalyses(Modules);
  Builder.registerCGSCCAnalyses(Components);
  Builder.registerFunctionAnalyses(Functions);
  Builder.registerLoopAnalyses(Loops);
  Builder.crossRegisterProxies(Loops, Functions, Components, Modules);
  Builder.buildPerModuleDefaultPipeline(OptimizationLevel::O2).run(Kernels, Modules);
}

// Returns whether the totals are right.
static bool launch(orc::LLJIT &Jit) {
  constexpr size_t Groups = 4, GroupSize = 64;
  struct alignas(8) Float2 {
    float X, Y;
  };
  std::vector<Float2> Vectors;
  for (size_t Group = 1; Group <= Groups; ++Group)
    Vectors.insert(Vectors.end(), GroupSize, {3.f * Group, 4.f * Group});
  float Totals[Groups];

  void *Buffers[] = {Vectors.data(), Totals};
  size_t LocalBytes = GroupSize * sizeof(float);
  void *Arguments[] = {&Buffers[0], &Buffers[1], &LocalBytes};
  Range Items = {1, {0, 0, 0}, {Groups * GroupSize, 1, 1}, {GroupSize, 1, 1}};
  size_t Bytes = Check(Jit.lookup("sums_scratch_size")).toPtr<ScratchSize>()(Arguments, &Items);
  void *Scratch = std::aligned_alloc(128, alignTo(Bytes, 128));
  Check(Jit.lookup("sums_workgroups")).toPtr<WorkGroups>()(Arguments, &Items, 0, Groups, Scratch);
  std::free(Scratch);

  bool AreRight = true;
  for (size_t Group = 0; Group < Groups; ++Group) {
    std::printf("group %zu: %g\n", Group, Totals[Group]);
    AreRight &= std::fabs(Totals[Group] - 5.f * (Group + 1) * GroupSize) < 0.01f;
  }
  return AreRight;
}

int main(int Count, char **Words) {
  if (Count != 3)
    return std::fputs("usage: jit PLUGIN BITCODE\n", stderr), 2;
  InitializeNativeTarget();
  InitializeNativeTargetAsmPrinter();
  auto Context = std::make_unique<LLVMContext>();
  SMDiagnostic Fault;
  std::unique_ptr<Module> Kernels = parseIRFile(Words[2], Fault, *Context);
  if (!Kernels)
    return Fault.print("jit", errs()), 1;

  orc::JITTargetMachineBuilder Host = Check(orc::JITTargetMachineBuilder::detectHost());
  optimize(*Kernels, *Check(Host.createTargetMachine()), Words[1]);
  std::unique_ptr<orc::LLJIT> Jit = Check(orc::LLJITBuilder().setJITTargetMachineBuilder(Host).create());
  // A kernel may call libm.
  char Prefix = Jit->getDataLayout().getGlobalPrefix();
  Jit->getMainJITDylib().addGenerator(Check(orc::DynamicLibrarySearchGenerator::GetForCurrentProcess(Prefix)));
  Check(Jit->addIRModule({std::move(Kernels), std::move(Context)}));
  return launch(*Jit) ? 0 : 1;
}
