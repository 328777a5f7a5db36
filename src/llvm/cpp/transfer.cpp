// Reading modules, and carrying definitions from one module to another.
#include "glue.h"

#include <llvm/AsmParser/LLParser.h>
#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/Verifier.h>
#include <llvm/Linker/IRMover.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/SourceMgr.h>
#include <llvm/Transforms/Utils/Cloning.h>

using namespace llvm;

// The twin of `ffi::ReadOutcome`.
struct ReadOutcome {
  LLVMModuleRef Module;
  char *Failure;
};

namespace {
char *toMessage(Error Failure) { return Failure ? ::toMessage(toString(std::move(Failure))) : nullptr; }

ReadOutcome handOver(Expected<std::unique_ptr<Module>> Read) {
  if (!Read)
    return {nullptr, toMessage(Read.takeError())};
  return {wrap(Read->release()), nullptr};
}

// Copies into `To`. A symbol with no counterpart there, which only metadata can name, becomes poison.
struct Copier final : ValueMaterializer {
  Module &From, &To;
  ValueToValueMapTy Map;
  Copier(Module &From, Module &To) : From(From), To(To) {}

  Value *materialize(Value *V) override { return isa<GlobalValue>(V) ? PoisonValue::get(V->getType()) : nullptr; }
  Constant *map(const Constant *C) { return MapValue(C, Map, RF_None, nullptr, this); }
  MDNode *map(const MDNode *Node) { return MapMetadata(Node, Map, RF_None, nullptr, this); }

  // A compile unit lists all that its source defined. Its copy must list only what is copied.
  void forgetListsOf(const DICompileUnit &Unit) {
    for (Metadata *List : {Unit.getRawEnumTypes(), Unit.getRawRetainedTypes(), Unit.getRawGlobalVariables(),
                           Unit.getRawImportedEntities(), Unit.getRawMacros()})
      if (List && cast<MDNode>(List)->getNumOperands())
        Map.MD()[List].reset(nullptr);
  }
};
} // namespace

extern "C" {

ReadOutcome ocl_read_bitcode(LLVMContextRef C, Bytes Data, Bytes Name) {
  return handOver(parseBitcodeFile(MemoryBufferRef(Data, Name), *unwrap(C)));
}

// `Data` must outlive the module.
ReadOutcome ocl_read_bitcode_lazily(LLVMContextRef C, Bytes Data, Bytes Name) {
  return handOver(getLazyBitcodeModule(MemoryBufferRef(Data, Name), *unwrap(C)));
}

// Unlike the C API's parser, this one does not abort on an invalid module that has debug info.
ReadOutcome ocl_read_text(LLVMContextRef C, Bytes Text, Bytes Name) {
  SourceMgr Sources;
  unsigned Id = Sources.AddNewSourceBuffer(MemoryBuffer::getMemBufferCopy(Text, Name.text()), SMLoc());
  auto M = std::make_unique<Module>(Name, *unwrap(C));
  SMDiagnostic Fault;
  if (LLParser(Sources.getMemoryBuffer(Id)->getBuffer(), Sources, Fault, M.get(), nullptr, *unwrap(C)).Run(false))
    return {nullptr, ::toMessage("line " + Twine(Fault.getLineNo()) + ": " + Fault.getMessage())};
  return handOver(std::move(M));
}

char *ocl_materialize(LLVMValueRef Symbol) { return toMessage(unwrap<GlobalValue>(Symbol)->materialize()); }

// Debug info that is broken, or of another version, is dropped as LLVM's readers would drop it.
char *ocl_verify(LLVMModuleRef M) {
  std::string Faults;
  raw_string_ostream Stream(Faults);
  bool BrokenDebugInfo = false;
  if (verifyModule(*unwrap(M), &Stream, &BrokenDebugInfo))
    return ::toMessage(Stream.str());
  if (BrokenDebugInfo || getDebugMetadataVersionFromModule(*unwrap(M)) != DEBUG_METADATA_VERSION)
    StripDebugInfo(*unwrap(M));
  return nullptr;
}

Copier *ocl_copier_new(LLVMModuleRef From, LLVMModuleRef To) {
#if LLVM_VERSION_MAJOR >= 19 && LLVM_VERSION_MAJOR <= 20
  unwrap(To)->setIsNewDbgInfoFormat(unwrap(From)->IsNewDbgInfoFormat);
#endif
  auto *Self = new Copier(*unwrap(From), *unwrap(To));
  for (DICompileUnit *Unit : unwrap(From)->debug_compile_units())
    Self->forgetListsOf(*Unit);
  return Self;
}

void ocl_copier_free(Copier *Self) { delete Self; }

// Creates an empty counterpart of a symbol, of the same kind or else as a plain declaration.
LLVMValueRef ocl_copier_declare(Copier *Self, LLVMValueRef Symbol, bool SameKind) {
  GlobalValue *From = unwrap<GlobalValue>(Symbol), *To;
  Type *Ty = From->getValueType();
  unsigned Space = From->getAddressSpace();
  auto External = GlobalValue::ExternalLinkage;
  if (SameKind && isa<GlobalAlias>(From)) {
    To = GlobalAlias::create(Ty, Space, External, From->getName(), &Self->To);
  } else if (SameKind && isa<GlobalIFunc>(From)) {
    To = GlobalIFunc::create(Ty, Space, External, From->getName(), nullptr, &Self->To);
  } else if (auto *Signature = dyn_cast<FunctionType>(Ty)) {
    Function *F = Function::Create(Signature, External, Space, From->getName(), &Self->To);
    if (auto *Model = dyn_cast_or_null<Function>(From->getAliaseeObject()); Model && Model->getValueType() == Ty) {
      F->setCallingConv(Model->getCallingConv());
      F->setAttributes(Model->getAttributes());
    }
    To = F;
  } else {
    auto *Variable = new GlobalVariable(Self->To, Ty, false, External, nullptr, From->getName(), nullptr,
                                        From->getThreadLocalMode(), Space);
    if (auto *Model = dyn_cast<GlobalVariable>(From)) {
      Variable->copyAttributesFrom(Model);
      Variable->setConstant(Model->isConstant());
    }
    To = Variable;
  }
  To->setDSOLocal(false);
  if (From->hasExternalWeakLinkage())
    To->setLinkage(From->getLinkage());
  To->setVisibility(From->getVisibility());
  To->setUnnamedAddr(From->getUnnamedAddr());
  To->setThreadLocalMode(From->getThreadLocalMode());
  Self->Map[From] = To;
  return wrap(To);
}

// Gives the counterpart of a symbol its body, initializer or target, with all its properties. Returns false if
// there is no counterpart of the same kind, or if the body is still to be read.
bool ocl_copier_define(Copier *Self, LLVMValueRef Symbol) {
  GlobalValue *From = unwrap<GlobalValue>(Symbol);
  Value *Counterpart = Self->Map.lookup(From);
  if (!Counterpart || Counterpart->getValueID() != From->getValueID() || From->isMaterializable())
    return false;
  if (From->isDeclaration())
    return true;
  auto *To = cast<GlobalValue>(Counterpart);
  if (auto *F = dyn_cast<Function>(From)) {
    for (Argument &Parameter : F->args()) {
      Argument *Copy = cast<Function>(To)->getArg(Parameter.getArgNo());
      Copy->setName(Parameter.getName());
      Self->Map[&Parameter] = Copy;
    }
    SmallVector<ReturnInst *> Returns;
    CloneFunctionInto(cast<Function>(To), F, Self->Map, CloneFunctionChangeType::ClonedModule, Returns, "", nullptr,
                      nullptr, Self);
  } else if (auto *Variable = dyn_cast<GlobalVariable>(From)) {
    cast<GlobalVariable>(To)->setInitializer(Self->map(Variable->getInitializer()));
    SmallVector<std::pair<unsigned, MDNode *>> Attachments;
    Variable->getAllMetadata(Attachments);
    for (auto [Kind, Node] : Attachments)
      cast<GlobalVariable>(To)->addMetadata(Kind, *Self->map(Node));
  } else {
    To->setOperand(0, Self->map(cast<Constant>(From->getOperand(0))));
  }
  To->setLinkage(From->getLinkage());
  To->setDSOLocal(From->isDSOLocal());
  if (auto *Object = dyn_cast<GlobalObject>(To); Object && From->hasComdat()) {
    Object->setComdat(Self->To.getOrInsertComdat(From->getComdat()->getName()));
    Object->getComdat()->setSelectionKind(From->getComdat()->getSelectionKind());
  }
  return true;
}

void ocl_copier_list(Copier *Self, LLVMValueRef List, Slice<LLVMValueRef> Entries) {
  SmallVector<Constant *> Copies;
  for (LLVMValueRef Entry : Entries.items())
    Copies.push_back(Self->map(unwrap<Constant>(Entry)));
  auto *From = unwrap<GlobalVariable>(List);
  auto *Ty = ArrayType::get(From->getValueType()->getArrayElementType(), Copies.size());
  auto *To = new GlobalVariable(Self->To, Ty, From->isConstant(), From->getLinkage(), ConstantArray::get(Ty, Copies),
                                From->getName(), nullptr, From->getThreadLocalMode(), From->getAddressSpace());
  To->copyAttributesFrom(From);
}

LLVMValueRef ocl_copier_metadata(Copier *Self, LLVMValueRef Node) {
  MDNode *Copy = Self->map(toNode(Node));
  return wrap(MetadataAsValue::get(Copy->getContext(), Copy));
}

// Lists the compile units of the copied code, each with its copied variables.
void ocl_copier_finish(Copier *Self) {
  for (DICompileUnit *Unit : Self->From.debug_compile_units()) {
    SmallVector<Metadata *> Variables;
    if (!Self->To.global_empty())
      for (DIGlobalVariableExpression *Variable : Unit->getGlobalVariables())
        if (auto Copy = Self->Map.getMappedMD(Variable))
          Variables.push_back(*Copy);
    if (Variables.empty() && !Self->Map.getMappedMD(Unit))
      continue;
    auto *Copy = cast<DICompileUnit>(Self->map(Unit));
    if (!Variables.empty())
      Copy->replaceGlobalVariables(MDTuple::get(Copy->getContext(), Variables));
    Self->To.getOrInsertNamedMetadata("llvm.dbg.cu")->addOperand(Copy);
  }
}

bool ocl_has_named_structs(LLVMModuleRef M) { return !unwrap(M)->getIdentifiedStructTypes().empty(); }

// Relinks a function or variable from its module's list into that of `Into`.
void ocl_relocate(LLVMValueRef Symbol, LLVMModuleRef Into) {
  unwrap<GlobalValue>(Symbol)->removeFromParent();
  if (auto *F = dyn_cast<Function>(unwrap(Symbol))) {
    unwrap(Into)->getFunctionList().push_back(F);
#if LLVM_VERSION_MAJOR >= 19 && LLVM_VERSION_MAJOR <= 20
    F->setIsNewDbgInfoFormat(unwrap(Into)->IsNewDbgInfoFormat);
#endif
  } else {
#if LLVM_VERSION_MAJOR >= 17
    unwrap(Into)->insertGlobalVariable(unwrap<GlobalVariable>(Symbol));
#else
    unwrap(Into)->getGlobalList().push_back(unwrap<GlobalVariable>(Symbol));
#endif
  }
}

IRMover *ocl_mover_new(LLVMModuleRef Into) { return new IRMover(*unwrap(Into)); }

void ocl_mover_free(IRMover *Mover) { delete Mover; }

// Moves every definition of `From` over, and frees `From`.
char *ocl_mover_move(IRMover *Mover, LLVMModuleRef From) {
  std::unique_ptr<Module> Source(unwrap(From));
  Source->setTargetTriple(Mover->getModule().getTargetTriple());
  Source->setDataLayout(Mover->getModule().getDataLayout());
  SmallVector<GlobalValue *> Definitions;
  for (GlobalValue &Symbol : Source->global_values())
    if (!Symbol.isDeclaration())
      Definitions.push_back(&Symbol);
  return toMessage(Mover->move(std::move(Source), Definitions, nullptr, false));
}
}
