// LLVM's analyses and passes, on one function.
#include "glue.h"

#include <llvm-c/TargetMachine.h>
#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/TargetTransformInfo.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/Module.h>
#include <llvm/Passes/PassBuilder.h>

using namespace llvm;

// The twin of `ffi::Managers`.
struct Managers {
  ModuleAnalysisManager *Host;
  // Only without a host's manager, and then it may be null too.
  TargetMachine *Machine;
};

template <typename Work> static void withAnalyses(Managers From, Function &F, Work Run) {
  if (From.Host) {
    auto &Functions = From.Host->getResult<FunctionAnalysisManagerModuleProxy>(*F.getParent()).getManager();
    // Rust changes and erases functions without telling the manager, so nothing may stay cached.
    Functions.clear(F, F.getName());
    Run(Functions);
    Functions.clear(F, F.getName());
    return;
  }
  LoopAnalysisManager Loops;
  FunctionAnalysisManager Functions;
  CGSCCAnalysisManager Components;
  ModuleAnalysisManager Modules;
  PassBuilder Builder(From.Machine);
  Builder.registerModuleAnalyses(Modules);
  Builder.registerFunctionAnalyses(Functions);
  Builder.registerLoopAnalyses(Loops);
  Builder.crossRegisterProxies(Loops, Functions, Components, Modules);
  Run(Functions);
}

// The twin of `ffi::BlockFacts`.
struct BlockFacts {
  LLVMBasicBlockRef Block, Dominator, LoopHeader, OuterLoopHeader;
};

// The twin of `ffi::VectorSupport`.
struct VectorSupport {
  unsigned RegisterBits, RegisterCount;
  bool HasMaskedAccess, HasGather, HasScatter;
};

extern "C" {

// Returns whether LLVM knows the passes.
bool ocl_run_passes(Managers From, LLVMValueRef Fn, Bytes Text) {
  FunctionPassManager Passes;
  if (errorToBool(PassBuilder().parsePassPipeline(Passes, Text)))
    return false;
  Function &F = *unwrap<Function>(Fn);
  withAnalyses(From, F, [&](FunctionAnalysisManager &Analyses) { Passes.run(F, Analyses); });
  return true;
}

// Host analyses of the whole module, such as `GlobalsAA`, describe code that is about to change.
void ocl_forget_analyses(Managers From, LLVMModuleRef M) {
  if (From.Host)
    From.Host->clear(*unwrap(M), unwrap(M)->getName());
}

VectorSupport ocl_vector_support(Managers From, LLVMValueRef Fn, LLVMTypeRef Vector) {
  Function &F = *unwrap<Function>(Fn);
  VectorSupport Support;
  withAnalyses(From, F, [&](FunctionAnalysisManager &Analyses) {
    const TargetTransformInfo &Costs = Analyses.getResult<TargetIRAnalysis>(F);
    auto *Type = unwrap<VectorType>(Vector);
    Align Alignment(8);
    Support.RegisterBits = Costs.getRegisterBitWidth(TargetTransformInfo::RGK_FixedWidthVector).getFixedValue();
    Support.RegisterCount = Costs.getNumberOfRegisters(Costs.getRegisterClassForType(/*Vector=*/true));
#if LLVM_VERSION_MAJOR >= 21
    Support.HasMaskedAccess = Costs.isLegalMaskedStore(Type, Alignment, /*AddressSpace=*/0);
#else
    Support.HasMaskedAccess = Costs.isLegalMaskedStore(Type, Alignment);
#endif
    Support.HasGather = Costs.isLegalMaskedGather(Type, Alignment) && !Costs.forceScalarizeMaskedGather(Type, Alignment);
    Support.HasScatter =
        Costs.isLegalMaskedScatter(Type, Alignment) && !Costs.forceScalarizeMaskedScatter(Type, Alignment);
  });
  return Support;
}

// Describes the reachable blocks in reverse post-order. It writes nothing unless `Out` has room for all blocks.
void ocl_describe_blocks(LLVMValueRef Fn, MutableSlice<BlockFacts> Out) {
  Function &F = *unwrap<Function>(Fn);
  if (F.empty() || Out.Size < F.size())
    return;
  DominatorTree Dominators(F);
  LoopInfo Loops(Dominators);
  auto header = [](Loop *L) { return wrap(L ? L->getHeader() : nullptr); };
  size_t Count = 0;
  for (BasicBlock *Block : ReversePostOrderTraversal<Function *>(&F)) {
    DomTreeNode *Parent = Dominators.getNode(Block)->getIDom();
    Loop *Innermost = Loops.getLoopFor(Block);
    Out.Data[Count++] = {wrap(Block), wrap(Parent ? Parent->getBlock() : nullptr), header(Innermost),
                         header(Innermost ? Innermost->getParentLoop() : nullptr)};
  }
}

// Whether the result is poison unless it is the true sum, difference or product of the operands.
bool ocl_has_no_wrap(LLVMValueRef V, bool IsSigned) {
#if LLVM_VERSION_MAJOR >= 18
  if (auto *Or = dyn_cast<PossiblyDisjointInst>(unwrap(V)))
    return Or->isDisjoint();
#endif
  auto *Operation = dyn_cast<OverflowingBinaryOperator>(unwrap(V));
  return Operation && (IsSigned ? Operation->hasNoSignedWrap() : Operation->hasNoUnsignedWrap());
}

bool ocl_is_sign_extension(LLVMValueRef V) {
#if LLVM_VERSION_MAJOR >= 18
  if (auto *Extension = dyn_cast<ZExtInst>(unwrap(V)))
    return Extension->hasNonNeg();
#endif
  return isa<SExtInst>(unwrap(V));
}

bool ocl_is_speculatable(LLVMValueRef I) { return isSafeToSpeculativelyExecute(unwrap<Instruction>(I)); }

LLVMValueRef ocl_underlying_object(LLVMValueRef Pointer) {
  return wrap(getUnderlyingObject(unwrap(Pointer), /*MaxLookup=*/64));
}
}
