// Copying and moving code between functions.
#include "glue.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/LowerAtomic.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>

#include <array>

using namespace llvm;

extern "C" {

// Appends copies of `Blocks` to `Into`, and replaces each element of `Blocks` with its copy.
void ocl_clone_blocks(MutableSlice<LLVMBasicBlockRef> Blocks, LLVMValueRef Into) {
  ValueToValueMapTy Copies;
  SmallVector<BasicBlock *> New;
  for (LLVMBasicBlockRef &Block : Blocks.items()) {
    New.push_back(CloneBasicBlock(unwrap(Block), Copies, "", unwrap<Function>(Into)));
    Copies[unwrap(Block)] = New.back();
    Block = wrap(New.back());
  }
  for (BasicBlock *Block : New)
    for (PHINode &Phi : Block->phis())
      for (unsigned Index = Phi.getNumIncomingValues(); Index-- > 0;)
        if (!Copies.count(Phi.getIncomingBlock(Index)))
          Phi.removeIncomingValue(Index, /*DeletePHIIfEmpty=*/false);
  remapInstructionsInBlocks(New, Copies);
}

// Moves the blocks of `From` to the end of `To`, where the first of each pair is replaced with the second.
void ocl_move_body(LLVMValueRef From, LLVMValueRef To, Slice<std::array<LLVMValueRef, 2>> Pairs) {
  Function *Source = unwrap<Function>(From), *Target = unwrap<Function>(To);
  SmallVector<BasicBlock *> Moved(make_pointer_range(*Source));
  Target->splice(Target->end(), Source);
  ValueToValueMapTy Replacements;
  for (const auto &[Old, New] : Pairs.items())
    Replacements[unwrap(Old)] = unwrap(New);
  remapInstructionsInBlocks(Moved, Replacements);
}

void ocl_copy_function_attributes(LLVMValueRef From, LLVMValueRef To) {
  Function *Source = unwrap<Function>(From);
  unwrap<Function>(To)->addFnAttrs(AttrBuilder(Source->getContext(), Source->getAttributes().getFnAttrs()));
}

LLVMValueRef ocl_insert_copy(LLVMBuilderRef Builder, LLVMValueRef Model, LLVMTypeRef Type, Slice<LLVMValueRef> Operands) {
  auto *Expression = dyn_cast<ConstantExpr>(unwrap(Model));
  Instruction *Copy = Expression ? Expression->getAsInstruction() : unwrap<Instruction>(Model)->clone();
  if (Copy->getType() != unwrap(Type)) {
    Copy->mutateType(unwrap(Type));
    // `!range` and its kin describe the old type.
    Copy->dropUnknownNonDebugMetadata({LLVMContext::MD_fpmath});
  }
  for (Use &Operand : Copy->operands())
    Operand.set(unwrap(Operands.items()[Operand.getOperandNo()]));
  return wrap(unwrap(Builder)->Insert(Copy));
}

void ocl_erase_unreachable_blocks(LLVMValueRef F) { EliminateUnreachableBlocks(*unwrap<Function>(F)); }

void ocl_drop_poison_flags(LLVMValueRef I) { unwrap<Instruction>(I)->dropPoisonGeneratingFlags(); }

bool ocl_lower_atomic(LLVMValueRef I) {
  if (auto *Update = dyn_cast<AtomicRMWInst>(unwrap(I)))
    return lowerAtomicRMWInst(Update);
  auto *Exchange = dyn_cast<AtomicCmpXchgInst>(unwrap(I));
  return Exchange && lowerAtomicCmpXchgInst(Exchange);
}

void ocl_remove_from_used_lists(LLVMModuleRef M, Slice<LLVMValueRef> Symbols) {
  SmallPtrSet<LLVMValueRef, 16> Removed(Symbols.items().begin(), Symbols.items().end());
  removeFromUsedLists(*unwrap(M), [&](Constant *Symbol) { return Removed.contains(wrap(Symbol)); });
}
}
