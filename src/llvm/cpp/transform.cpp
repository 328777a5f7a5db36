// LLVM's own transformations, on one call, function or object.
#include "glue.h"

#include <llvm/Analysis/AssumptionCache.h>
#include <llvm/Analysis/TargetTransformInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/PassInstrumentation.h>
#include <llvm/Transforms/Scalar/SROA.h>
#include <llvm/Transforms/Utils/Cloning.h>

using namespace llvm;

extern "C" {

bool ocl_inline_call(LLVMValueRef Call) {
  InlineFunctionInfo Info;
  return InlineFunction(*unwrap<CallBase>(Call), Info, /*MergeAttributes=*/true).isSuccess();
}

void ocl_run_sroa(LLVMValueRef F) {
  FunctionAnalysisManager Analyses;
  Analyses.registerPass([] { return PassInstrumentationAnalysis(); });
  Analyses.registerPass([] { return TargetIRAnalysis(); });
  Analyses.registerPass([] { return AssumptionAnalysis(); });
  Analyses.registerPass([] { return DominatorTreeAnalysis(); });
  SROAPass(SROAOptions::PreserveCFG).run(*unwrap<Function>(F), Analyses);
}

void ocl_set_allocated_type(LLVMValueRef Slot, LLVMTypeRef Type) {
  unwrap<AllocaInst>(Slot)->setAllocatedType(unwrap(Type));
}

void ocl_replace_initializer(LLVMValueRef Variable, LLVMValueRef Initializer) {
  GlobalVariable *Old = unwrap<GlobalVariable>(Variable);
  Constant *Contents = unwrap<Constant>(Initializer);
  auto *New = new GlobalVariable(*Old->getParent(), Contents->getType(), Old->isConstant(), Old->getLinkage(), Contents,
                                 "", Old, Old->getThreadLocalMode(), Old->getAddressSpace());
  New->copyAttributesFrom(Old);
  New->copyMetadata(Old, 0);
  New->takeName(Old);
  Old->replaceAllUsesWith(New);
  Old->eraseFromParent();
}
}
