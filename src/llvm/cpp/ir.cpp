// Queries and edits of IR.
#include "glue.h"

#include <llvm/ADT/TypeSwitch.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/ModRef.h>
#include <llvm/Transforms/IPO/FunctionImport.h>
#include <llvm/Transforms/Utils/Local.h>
#if LLVM_VERSION_MAJOR >= 17
#include <llvm/TargetParser/Triple.h>
#else
#include <llvm/ADT/Triple.h>
#endif

using namespace llvm;

extern "C" {

// The twin of `ffi::TripleParts`.
struct TripleParts {
  Bytes Architecture, System;
};

TripleParts ocl_triple_parts(LLVMModuleRef M) {
  Triple Parsed(Triple::normalize(LLVMGetTarget(M)));
  return {toBytes(Triple::getArchTypeName(Parsed.getArch())), toBytes(Triple::getOSTypeName(Parsed.getOS()))};
}

unsigned ocl_alloca_address_space(LLVMModuleRef M) { return unwrap(M)->getDataLayout().getAllocaAddrSpace(); }

// What AMDGPU's back end assumes of a module that states no version. Clang's -mcode-object-version sets it.
unsigned ocl_default_code_object_version() {
  cl::Option *Option = cl::getRegisteredOptions().lookup("amdhsa-code-object-version");
  return Option ? static_cast<cl::opt<unsigned> *>(Option)->getValue() : 0;
}

LLVMValueRef ocl_symbol(LLVMModuleRef M, Bytes Name) { return wrap(unwrap(M)->getNamedValue(Name)); }

void ocl_erase_symbol(LLVMValueRef Symbol) {
  unwrap<GlobalValue>(Symbol)->removeDeadConstantUsers();
  unwrap<GlobalValue>(Symbol)->eraseFromParent();
}

static void replaceUsesWithPoison(Value &V) {
  if (!V.use_empty())
    V.replaceAllUsesWith(PoisonValue::get(V.getType()));
}

// The module may be half built. A value may then be used from another function, from another module or by a detached
// instruction, and none of those may be left pointing to freed memory.
void ocl_erase_all_symbols(LLVMModuleRef Wrapped) {
  Module &M = *unwrap(Wrapped);
  for (Function &F : M)
    for (Instruction &I : instructions(F))
      I.dropAllReferences();
  for (Function &F : M) {
    for (Argument &Parameter : F.args())
      replaceUsesWithPoison(Parameter);
    for (Instruction &I : instructions(F))
      replaceUsesWithPoison(I);
  }
  M.dropAllReferences();
  while (!M.global_values().empty()) {
    GlobalValue &Symbol = *M.global_values().begin();
    Symbol.removeDeadConstantUsers();
    replaceUsesWithPoison(Symbol);
    Symbol.eraseFromParent();
  }
}

void ocl_make_external(LLVMValueRef Symbol) {
  unwrap<GlobalValue>(Symbol)->setLinkage(GlobalValue::ExternalLinkage);
  unwrap<GlobalValue>(Symbol)->setDSOLocal(false);
}

void ocl_allow_preemption(LLVMValueRef Symbol) {
  unwrap<GlobalValue>(Symbol)->setDSOLocal(unwrap<GlobalValue>(Symbol)->isImplicitDSOLocal());
}

LLVMValueRef ocl_undefine(LLVMValueRef Symbol) {
  GlobalValue *Definition = unwrap<GlobalValue>(Symbol);
  if (convertToDeclaration(*Definition))
    return Symbol;
  // An alias or ifunc has given its name and uses to a new declaration, at the end of the module.
  Module &M = *Definition->getParent();
  bool IsFunction = Definition->getValueType()->isFunctionTy();
  ocl_erase_symbol(Symbol);
  return IsFunction ? wrap(&*std::prev(M.end())) : wrap(&*std::prev(M.global_end()));
}

LLVMValueRef ocl_aliased_object(LLVMValueRef Symbol) { return wrap(unwrap<GlobalValue>(Symbol)->getAliaseeObject()); }

void ocl_move_function_to_end(LLVMValueRef Moved) {
  Function *F = unwrap<Function>(Moved);
  auto &Functions = F->getParent()->getFunctionList();
  Functions.splice(Functions.end(), Functions, F->getIterator());
}

void ocl_set_named_metadata(LLVMModuleRef M, Bytes Name, Slice<LLVMValueRef> Nodes) {
  NamedMDNode *List = unwrap(M)->getOrInsertNamedMetadata(Name);
  List->clearOperands();
  for (LLVMValueRef Node : Nodes.items())
    List->addOperand(toNode(Node));
  if (Nodes.Size == 0)
    List->eraseFromParent();
}

bool ocl_knows_metadata_kind(LLVMContextRef C, Bytes Kind) {
  SmallVector<StringRef, 64> Kinds;
  unwrap(C)->getMDKindNames(Kinds);
  return is_contained(Kinds, Kind.text());
}

bool ocl_subprogram_name(LLVMValueRef F, Bytes *Name) {
  DISubprogram *Subprogram = unwrap<Function>(F)->getSubprogram();
  if (Subprogram)
    *Name = toBytes(Subprogram->getName());
  return Subprogram != nullptr;
}

bool ocl_describes_all_calls(LLVMValueRef F) {
  DISubprogram *Subprogram = unwrap<Function>(F)->getSubprogram();
  return Subprogram && Subprogram->areAllCallsDescribed();
}

void ocl_copy_subprogram(LLVMValueRef From, LLVMValueRef To) {
  DISubprogram *Model = unwrap<Function>(From)->getSubprogram();
  if (!Model)
    return;
  Function *F = unwrap<Function>(To);
  F->setSubprogram(DISubprogram::getDistinct(F->getContext(), Model->getScope(), Model->getName(), F->getName(),
                                             Model->getFile(), Model->getLine(), Model->getType(),
                                             Model->getScopeLine(), nullptr, 0, 0, Model->getFlags(),
                                             Model->getSPFlags(), Model->getUnit()));
}

bool ocl_ensure_debug_location(LLVMValueRef Where) {
  Instruction *At = unwrap<Instruction>(Where);
  DISubprogram *Scope = At->getFunction()->getSubprogram();
  if (!Scope || At->getDebugLoc())
    return false;
  At->setDebugLoc(DILocation::get(At->getContext(), Scope->getLine(), 0, Scope));
  return true;
}

void ocl_set_called_type(LLVMValueRef Call, LLVMTypeRef Type) {
  unwrap<CallBase>(Call)->mutateFunctionType(unwrap<FunctionType>(Type));
}

void ocl_copy_call_attributes(LLVMValueRef FromFunction, LLVMValueRef ToCall) {
  unwrap<CallBase>(ToCall)->setAttributes(unwrap<Function>(FromFunction)->getAttributes());
}

LLVMValueRef ocl_new_alias(LLVMValueRef Target, LLVMValueRef Model) {
  GlobalAlias *Alias = GlobalAlias::create(GlobalValue::ExternalLinkage, "", unwrap<GlobalValue>(Target));
  Alias->setVisibility(unwrap<GlobalValue>(Model)->getVisibility());
  Alias->setDSOLocal(unwrap<GlobalValue>(Model)->isDSOLocal());
  return wrap(Alias);
}

bool ocl_constant_string(LLVMValueRef Pointer, Bytes *Text) {
  StringRef Found;
  bool IsString = getConstantStringInfo(unwrap(Pointer), Found);
  *Text = toBytes(Found);
  return IsString;
}

void ocl_move_before(LLVMValueRef Moved, LLVMValueRef Next) {
  Instruction *Before = unwrap<Instruction>(Next);
  unwrap<Instruction>(Moved)->moveBefore(*Before->getParent(), Before->getIterator());
}

bool ocl_is_ordered_access(LLVMValueRef V) {
  return isStrongerThanMonotonic(
      TypeSwitch<Value *, AtomicOrdering>(unwrap(V))
          .Case<LoadInst, StoreInst, AtomicRMWInst>([](auto *Access) { return Access->getOrdering(); })
          .Case([](AtomicCmpXchgInst *Exchange) { return Exchange->getMergedOrdering(); })
          .Default([](Value *) { return AtomicOrdering::NotAtomic; }));
}

bool ocl_is_flag_attribute(unsigned Kind) {
  return Kind < Attribute::EndAttrKinds && Attribute::isEnumAttrKind(static_cast<Attribute::AttrKind>(Kind));
}

static MemoryEffects effectsOf(Value *V) {
  if (auto *F = dyn_cast<Function>(V))
    return F->getMemoryEffects();
  if (auto *Call = dyn_cast<CallBase>(V))
    return Call->getMemoryEffects();
  return MemoryEffects::unknown();
}

bool ocl_may_read(LLVMValueRef V) { return !effectsOf(unwrap(V)).onlyWritesMemory(); }

bool ocl_may_write(LLVMValueRef V) { return !effectsOf(unwrap(V)).onlyReadsMemory(); }

void ocl_set_memory_effects(LLVMValueRef V, bool Reads, bool Writes) {
  ModRefInfo None = ModRefInfo::NoModRef;
  MemoryEffects Effects((Reads ? ModRefInfo::Ref : None) | (Writes ? ModRefInfo::Mod : None));
  if (auto *F = dyn_cast<Function>(unwrap(V)))
    F->setMemoryEffects(Effects);
  else if (auto *Call = dyn_cast<CallBase>(unwrap(V)))
    Call->setMemoryEffects(Effects);
}

LLVMValueRef ocl_without_unwinding(LLVMValueRef Call) {
  auto *Invoke = dyn_cast<InvokeInst>(unwrap(Call));
  return Invoke ? wrap(changeToCall(Invoke)) : Call;
}

LLVMBasicBlockRef ocl_split_block(LLVMValueRef Before) {
  Instruction *At = unwrap<Instruction>(Before);
  BasicBlock *Head = At->getParent();
  BasicBlock *Tail = Head->splitBasicBlock(At);
  Head->getTerminator()->eraseFromParent();
  return wrap(Tail);
}

// Bit order: reassoc, nnan, ninf, nsz, arcp, contract, afn.
unsigned ocl_fast_math_flags(LLVMValueRef V) {
  auto *Operation = dyn_cast<FPMathOperator>(unwrap(V));
  FastMathFlags F = Operation ? Operation->getFastMathFlags() : FastMathFlags();
  return F.allowReassoc() | F.noNaNs() << 1 | F.noInfs() << 2 | F.noSignedZeros() << 3 |
         F.allowReciprocal() << 4 | F.allowContract() << 5 | F.approxFunc() << 6;
}

void ocl_set_builder_fast_math(LLVMBuilderRef B, unsigned Bits) {
  FastMathFlags F;
  F.setAllowReassoc(Bits & 1);
  F.setNoNaNs(Bits & 2);
  F.setNoInfs(Bits & 4);
  F.setNoSignedZeros(Bits & 8);
  F.setAllowReciprocal(Bits & 16);
  F.setAllowContract(Bits & 32);
  F.setApproxFunc(Bits & 64);
  unwrap(B)->setFastMathFlags(F);
}

void ocl_set_sync_scope(LLVMValueRef Atomic, Bytes Name) {
  Instruction *I = unwrap<Instruction>(Atomic);
  SyncScope::ID Scope = I->getContext().getOrInsertSyncScopeID(Name);
  TypeSwitch<Instruction *>(I).Case<LoadInst, StoreInst, FenceInst, AtomicRMWInst, AtomicCmpXchgInst>(
      [Scope](auto *Access) { Access->setSyncScopeID(Scope); });
}
}
