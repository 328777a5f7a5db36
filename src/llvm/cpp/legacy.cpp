// What upgrading old IR needs.
#include "glue.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/IR/AutoUpgrade.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Intrinsics.h>
#include <llvm/IR/Module.h>

using namespace llvm;

extern "C" {

bool ocl_fits_its_intrinsic(LLVMValueRef F) {
  SmallVector<Type *> Overloads;
  return Intrinsic::getIntrinsicSignature(unwrap<Function>(F), Overloads);
}

bool ocl_upgrade_structors(LLVMValueRef List) {
  GlobalVariable *Old = unwrap<GlobalVariable>(List), *New = UpgradeGlobalVariable(Old);
  if (!New)
    return false;
  Module *M = Old->getParent();
  Old->replaceAllUsesWith(New);
  Old->eraseFromParent();
#if LLVM_VERSION_MAJOR >= 17
  M->insertGlobalVariable(New);
#else
  M->getGlobalList().push_back(New);
#endif
  return true;
}

// In each phi of `Block`, one entry for `From[I]` becomes an entry for `To[I]`.
void ocl_reroute_phis(LLVMBasicBlockRef Block, LLVMBasicBlockRef *From, LLVMBasicBlockRef *To, size_t Count) {
  for (PHINode &Phi : unwrap(Block)->phis()) {
    DenseMap<BasicBlock *, unsigned> Entries;
    for (unsigned Entry = 0; Entry < Phi.getNumIncomingValues(); ++Entry)
      Entries[Phi.getIncomingBlock(Entry)] = Entry;
    for (size_t I = 0; I < Count; ++I)
      if (auto Found = Entries.find(unwrap(From[I])); Found != Entries.end())
        Phi.setIncomingBlock(Found->second, unwrap(To[I]));
  }
}

void ocl_add_attachment(LLVMValueRef Object, Bytes Kind, LLVMValueRef Node) {
  unwrap<GlobalObject>(Object)->addMetadata(Kind, *toNode(Node));
}

void ocl_copy_function_properties(LLVMValueRef From, LLVMValueRef To) {
  unwrap<Function>(To)->copyAttributesFrom(unwrap<Function>(From));
}

void ocl_clear_parameter_attributes(LLVMValueRef FunctionOrCall, unsigned Index) {
  auto Clear = [Index](auto *Holder) {
    Holder->setAttributes(Holder->getAttributes().removeParamAttributes(Holder->getContext(), Index));
  };
  if (auto *F = dyn_cast<Function>(unwrap(FunctionOrCall)))
    Clear(F);
  else
    Clear(unwrap<CallBase>(FunctionOrCall));
}
}
