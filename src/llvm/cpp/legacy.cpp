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

// In each phi of `Block`, one entry for each block of `From` becomes an entry for its partner in `To`.
void ocl_reroute_phis(LLVMBasicBlockRef Block, Slice<BasicBlock *> From, Slice<BasicBlock *> To) {
  for (PHINode &Phi : unwrap(Block)->phis()) {
    DenseMap<BasicBlock *, unsigned> Entries;
    for (unsigned Entry = 0; Entry < Phi.getNumIncomingValues(); ++Entry)
      Entries[Phi.getIncomingBlock(Entry)] = Entry;
    for (auto [Old, New] : zip(From.items(), To.items()))
      if (auto Found = Entries.find(Old); Found != Entries.end())
        Phi.setIncomingBlock(Found->second, New);
  }
}

void ocl_add_attachment(LLVMValueRef Symbol, Bytes Kind, LLVMValueRef Node) {
  if (auto *Object = dyn_cast<GlobalObject>(unwrap(Symbol)))
    Object->addMetadata(Kind, *toNode(Node));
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
  else if (auto *Call = dyn_cast<CallBase>(unwrap(FunctionOrCall)))
    Clear(Call);
}
}
