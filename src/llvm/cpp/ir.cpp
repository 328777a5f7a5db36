// Queries and edits of IR, and diagnostics.
#include "glue.h"

#include <llvm/ADT/TypeSwitch.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/DiagnosticInfo.h>
#include <llvm/IR/DiagnosticPrinter.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/ModRef.h>
#include <llvm/Transforms/IPO/FunctionImport.h>
#include <llvm/Transforms/Utils/Local.h>
#if LLVM_VERSION_MAJOR >= 17
#include <llvm/TargetParser/Triple.h>
#else
#include <llvm/ADT/Triple.h>
#endif

using namespace llvm;

namespace {
struct PlainDiagnostic : DiagnosticInfo {
  StringRef Text;
  PlainDiagnostic(DiagnosticSeverity Severity, StringRef Text) : DiagnosticInfo(kind(), Severity), Text(Text) {}
  void print(DiagnosticPrinter &Printer) const override { Printer << Text; }
  static int kind() {
    static const int Kind = getNextAvailablePluginDiagnosticKind();
    return Kind;
  }
};
} // namespace

extern "C" {

void ocl_diagnose(LLVMContextRef C, bool IsError, Bytes Text, LLVMValueRef InFunction, LLVMMetadataRef At) {
  DiagnosticSeverity Severity = IsError ? DS_Error : DS_Warning;
  if (!At)
    return unwrap(C)->diagnose(PlainDiagnostic(Severity, Text));
  // The one kind with free text that clang shows at its place in the source.
  DebugLoc Location(unwrap<DILocation>(At));
  unwrap(C)->diagnose(DiagnosticInfoUnsupported(*unwrap<Function>(InFunction), Text.text(), Location, Severity));
}

bool ocl_remarks_wanted(LLVMContextRef C, const char *Pass) {
  return unwrap(C)->getLLVMRemarkStreamer() || unwrap(C)->getDiagHandlerPtr()->isAnyRemarkEnabled(Pass);
}

void ocl_remark(const char *Pass, bool Missed, Bytes Text, LLVMValueRef Where) {
  Instruction *At = unwrap<Instruction>(Where);
  if (Missed)
    At->getContext().diagnose(OptimizationRemarkMissed(Pass, "Left", At) << Text.text());
  else
    At->getContext().diagnose(OptimizationRemark(Pass, "Replaced", At) << Text.text());
}

char *ocl_demangle(Bytes Name) { return toMessage(demangle(Name.text().str())); }

struct TripleParts {
  Bytes Architecture, System;
};

TripleParts ocl_triple_parts(LLVMModuleRef M) {
  Triple Parsed(Triple::normalize(LLVMGetTarget(M)));
  return {toBytes(Triple::getArchTypeName(Parsed.getArch())), toBytes(Triple::getOSTypeName(Parsed.getOS()))};
}

unsigned ocl_alloca_address_space(LLVMModuleRef M) { return unwrap(M)->getDataLayout().getAllocaAddrSpace(); }

LLVMValueRef ocl_symbol(LLVMModuleRef M, Bytes Name) { return wrap(unwrap(M)->getNamedValue(Name)); }

void ocl_erase_symbol(LLVMValueRef Symbol) {
  unwrap<GlobalValue>(Symbol)->removeDeadConstantUsers();
  unwrap<GlobalValue>(Symbol)->eraseFromParent();
}

void ocl_erase_all_symbols(LLVMModuleRef M) {
  unwrap(M)->dropAllReferences();
  while (!unwrap(M)->global_values().empty())
    ocl_erase_symbol(wrap(&*unwrap(M)->global_values().begin()));
}

void ocl_make_external(LLVMValueRef Symbol) {
  unwrap<GlobalValue>(Symbol)->setLinkage(GlobalValue::ExternalLinkage);
  unwrap<GlobalValue>(Symbol)->setDSOLocal(false);
}

LLVMValueRef ocl_undefine(LLVMValueRef Symbol) {
  GlobalValue *Definition = unwrap<GlobalValue>(Symbol);
  std::string Name = Definition->getName().str();
  Module *M = Definition->getParent();
  if (!convertToDeclaration(*Definition))
    ocl_erase_symbol(Symbol);
  return wrap(M->getNamedValue(Name));
}

LLVMValueRef ocl_aliased_object(LLVMValueRef Symbol) { return wrap(unwrap<GlobalValue>(Symbol)->getAliaseeObject()); }

void ocl_move_function_to_end(LLVMValueRef Function_) {
  Function *F = unwrap<Function>(Function_);
  auto &Functions = F->getParent()->getFunctionList();
  Functions.splice(Functions.end(), Functions, F->getIterator());
}

void ocl_set_named_metadata(LLVMModuleRef M, Bytes Name, LLVMValueRef *Nodes, size_t Count) {
  NamedMDNode *List = unwrap(M)->getOrInsertNamedMetadata(Name);
  List->clearOperands();
  for (LLVMValueRef Node : ArrayRef(Nodes, Count))
    List->addOperand(toNode(Node));
  if (Count == 0)
    List->eraseFromParent();
}

Bytes ocl_subprogram_name(LLVMValueRef F) {
  DISubprogram *Subprogram = unwrap<Function>(F)->getSubprogram();
  return toBytes(Subprogram ? Subprogram->getName() : "");
}

void ocl_copy_subprogram(LLVMValueRef From, LLVMValueRef To) {
  DISubprogram *Model = unwrap<Function>(From)->getSubprogram();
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

static MemoryEffects effectsOf(LLVMValueRef FunctionOrCall) {
  auto *F = dyn_cast<Function>(unwrap(FunctionOrCall));
  return F ? F->getMemoryEffects() : unwrap<CallBase>(FunctionOrCall)->getMemoryEffects();
}

bool ocl_may_read(LLVMValueRef FunctionOrCall) { return !effectsOf(FunctionOrCall).onlyWritesMemory(); }

bool ocl_may_write(LLVMValueRef FunctionOrCall) { return !effectsOf(FunctionOrCall).onlyReadsMemory(); }

void ocl_set_memory_effects(LLVMValueRef FunctionOrCall, bool Reads, bool Writes) {
  ModRefInfo None = ModRefInfo::NoModRef;
  MemoryEffects Effects((Reads ? ModRefInfo::Ref : None) | (Writes ? ModRefInfo::Mod : None));
  if (auto *F = dyn_cast<Function>(unwrap(FunctionOrCall)))
    F->setMemoryEffects(Effects);
  else
    unwrap<CallBase>(FunctionOrCall)->setMemoryEffects(Effects);
}

LLVMValueRef ocl_invoke_to_call(LLVMValueRef Invoke) { return wrap(changeToCall(unwrap<InvokeInst>(Invoke))); }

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
