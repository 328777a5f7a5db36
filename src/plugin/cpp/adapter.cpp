// Registers the Rust passes with LLVM 18 and later; `adapter.rs` is the other half.
#include "../../llvm/cpp/glue.h"

#include <llvm/IR/Module.h>
#include <llvm/Passes/PassBuilder.h>

#include <array>

using namespace llvm;

// Opaque types of Rust.
struct Pipeline;
struct Step;

// The twin of `pipeline::ExtensionPoint`.
enum class ExtensionPoint { PipelineStart, EarlySimplification, OptimizerEarly, OptimizerLast, FullLtoEarly, FullLtoLast };

extern "C" {
// Returns an empty name past the last pass.
Bytes ocl_pass_name(size_t Index);
void ocl_pipeline_free(Pipeline *);
bool ocl_pipeline_add_named(const Pipeline *, Bytes Text, ModulePassManager *);
void ocl_pipeline_extend(const Pipeline *, ExtensionPoint, ModulePassManager *);
bool ocl_step_run(const Step *, LLVMModuleRef, ModuleAnalysisManager *);
void ocl_step_free(Step *);
}

namespace {
// LLVM names a pass by its class, so each pass in the registry gets a class of its own.
template <size_t Index> struct RustPass : PassInfoMixin<RustPass<Index>> {
  std::shared_ptr<Step> Rust;
  explicit RustPass(Step *Rust) : Rust(Rust, ocl_step_free) {}

  static StringRef name() { return ocl_pass_name(Index).Size ? ocl_pass_name(Index).text() : "ocl-passes"; }
  static bool isRequired() { return true; }
  PreservedAnalyses run(Module &M, ModuleAnalysisManager &Analyses) {
    return ocl_step_run(Rust.get(), wrap(&M), &Analyses) ? PreservedAnalyses::none() : PreservedAnalyses::all();
  }
};

template <size_t Index> void add(ModulePassManager &Manager, Step *Rust) { Manager.addPass(RustPass<Index>(Rust)); }

// A table of `add` for each class, so that an index that is known only at run time can pick one.
template <size_t... Index> constexpr auto adders(std::index_sequence<Index...>) { return std::array{add<Index>...}; }
} // namespace

extern "C" void ocl_add_step(ModulePassManager *Manager, size_t Index, Step *Rust) {
  // `adapter.rs` asserts that the registry fits.
  static constexpr auto Adders = adders(std::make_index_sequence<16>());
  Adders[Index](*Manager, Rust);
}

extern "C" void ocl_register(PassBuilder *Builder, Pipeline *Owned) {
  std::shared_ptr<Pipeline> Rust(Owned, ocl_pipeline_free);
  if (PassInstrumentationCallbacks *Instrumentation = Builder->getPassInstrumentationCallbacks())
    for (size_t Index = 0; ocl_pass_name(Index).Size; ++Index)
      Instrumentation->addClassToPassName(ocl_pass_name(Index), ocl_pass_name(Index));

  Builder->registerPipelineParsingCallback(
      [Rust](StringRef Text, ModulePassManager &Manager, ArrayRef<PassBuilder::PipelineElement> Inner) {
        return Inner.empty() && ocl_pipeline_add_named(Rust.get(), toBytes(Text), &Manager);
      });
  auto callbackFor = [&](ExtensionPoint Point) {
    return [Rust, Point](ModulePassManager &Manager, auto...) { ocl_pipeline_extend(Rust.get(), Point, &Manager); };
  };
  Builder->registerPipelineStartEPCallback(callbackFor(ExtensionPoint::PipelineStart));
  Builder->registerPipelineEarlySimplificationEPCallback(callbackFor(ExtensionPoint::EarlySimplification));
  Builder->registerOptimizerEarlyEPCallback(callbackFor(ExtensionPoint::OptimizerEarly));
  Builder->registerOptimizerLastEPCallback(callbackFor(ExtensionPoint::OptimizerLast));
  Builder->registerFullLinkTimeOptimizationEarlyEPCallback(callbackFor(ExtensionPoint::FullLtoEarly));
  Builder->registerFullLinkTimeOptimizationLastEPCallback(callbackFor(ExtensionPoint::FullLtoLast));
}
