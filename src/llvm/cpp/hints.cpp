// What the optimiser is told about code that the passes add or protect.
#include "glue.h"

#include <llvm-c/TargetMachine.h>
#include <llvm/Analysis/TargetTransformInfo.h>
#include <llvm/IR/Instruction.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/IR/Module.h>
#include <llvm/Target/TargetMachine.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>

using namespace llvm;

extern "C" {

void ocl_append_to_compiler_used(LLVMModuleRef M, Slice<GlobalValue *> Symbols) {
  appendToCompilerUsed(*unwrap(M), Symbols.items());
}

unsigned ocl_vector_register_bits(LLVMTargetMachineRef Machine, LLVMValueRef F) {
  TargetTransformInfo Costs = reinterpret_cast<TargetMachine *>(Machine)->getTargetTransformInfo(*unwrap<Function>(F));
  return Costs.getRegisterBitWidth(TargetTransformInfo::RGK_FixedWidthVector).getFixedValue();
}

void ocl_set_branch_weights(LLVMValueRef Branch, unsigned IfTrue, unsigned IfFalse) {
  Instruction *I = unwrap<Instruction>(Branch);
  I->setMetadata(LLVMContext::MD_prof, MDBuilder(I->getContext()).createBranchWeights(IfTrue, IfFalse));
}
}
