// Where debug info says that functions and variables are.
#include "glue.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/DIBuilder.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/Local.h>

using namespace llvm;

static void removeFromUnits(Module &M, DIGlobalVariableExpression *Removed) {
  for (DICompileUnit *Unit : M.debug_compile_units()) {
    SmallVector<Metadata *> Kept;
    for (DIGlobalVariableExpression *Variable : Unit->getGlobalVariables())
      if (Variable != Removed)
        Kept.push_back(Variable);
    Unit->replaceGlobalVariables(MDTuple::get(M.getContext(), Kept));
  }
}

extern "C" {

bool ocl_is_described(LLVMValueRef V) { return unwrap(V)->isUsedByMetadata(); }

void ocl_drop_location(LLVMValueRef I) { unwrap<Instruction>(I)->setDebugLoc(DebugLoc()); }

void ocl_stop_tracking_assignments(LLVMValueRef F) { at::deleteAll(unwrap<Function>(F)); }

void ocl_describe_as_caller(LLVMValueRef Caller, Bytes Name, LLVMValueRef Callee) {
  Function &F = *unwrap<Function>(Caller);
  DISubprogram *Model = unwrap<Function>(Callee)->getSubprogram();
  if (!Model)
    return;
  DIBuilder Builder(*F.getParent(), /*AllowUnresolved=*/true, Model->getUnit());
  auto *Type = Builder.createSubroutineType(Builder.getOrCreateTypeArray({nullptr}));
  F.setSubprogram(Builder.createFunction(Model->getFile(), Name, StringRef(), Model->getFile(), Model->getLine(), Type,
                                         Model->getLine(), DINode::FlagArtificial, Model->getSPFlags()));
  Builder.finalizeSubprogram(F.getSubprogram());
}

void ocl_move_variables(LLVMModuleRef M, LLVMValueRef From, LLVMValueRef To, bool IsIndirect, int Offset) {
  DIBuilder Builder(*unwrap(M));
  replaceDbgDeclare(unwrap(From), unwrap(To), Builder, IsIndirect ? DIExpression::DerefBefore : 0, Offset);
}

// Describes a function's static variable as an automatic one, in each copy of that function that `Into` has.
void ocl_describe_as_automatic(LLVMValueRef Global, LLVMValueRef Into, LLVMValueRef Base, uint64_t Offset) {
  Function &F = *unwrap<Function>(Into);
  SmallVector<DIGlobalVariableExpression *> Descriptions;
  unwrap<GlobalVariable>(Global)->getDebugInfo(Descriptions);
  for (DIGlobalVariableExpression *Description : Descriptions) {
    DIGlobalVariable *Old = Description->getVariable();
    auto *Scope = dyn_cast_or_null<DILocalScope>(Old->getScope());
    if (!Scope)
      continue;
    SetVector<DILocation *> Callers;
    for (Instruction &I : instructions(F))
      for (const DILocation *At = I.getDebugLoc().get(); At; At = At->getInlinedAt())
        if (At->getScope()->getSubprogram() == Scope->getSubprogram())
          Callers.insert(At->getInlinedAt());

    DIBuilder Builder(*F.getParent());
    auto *New = Builder.createAutoVariable(Scope, Old->getName(), Old->getFile(), Old->getLine(), Old->getType());
    auto *Address = Builder.createExpression({dwarf::DW_OP_plus_uconst, Offset});
    for (DILocation *Caller : Callers) {
      auto *At = DILocation::get(F.getContext(), Old->getLine(), 0, Scope, Caller);
      Builder.insertDeclare(unwrap(Base), New, Address, At, &F.getEntryBlock());
    }
    removeFromUnits(*F.getParent(), Description);
  }
}
}
