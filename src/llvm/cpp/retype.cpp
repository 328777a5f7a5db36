// Changing the address spaces of a module's pointers.
#include "glue.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/ValueMapper.h>

using namespace llvm;

// The twin of `SpaceMapping` in `retype.rs`.
struct SpaceMapping {
  unsigned OfPointers, OfVariables;
};

namespace {
// An empty function of another type, which takes over all that `Old` has but its parameters.
Function *takeOver(Function &Old, FunctionType *Type) {
  Function *New = Function::Create(Type, Old.getLinkage(), Old.getAddressSpace(), "", Old.getParent());
  Old.getParent()->getFunctionList().splice(Old.getIterator(), Old.getParent()->getFunctionList(), New->getIterator());
  New->copyAttributesFrom(&Old);
  New->setComdat(Old.getComdat());
  New->copyMetadata(&Old, 0);
  New->splice(New->end(), &Old);
  for (auto [From, To] : zip(Old.args(), New->args()))
    To.takeName(&From);
  // Unlike `takeName`, `setName` recognises an intrinsic.
  std::string Name = Old.getName().str();
  Old.setName("");
  New->setName(Name);
  Old.replaceAllUsesWith(New);
  return New;
}

struct Retyper final : ValueMapTypeRemapper, ValueMaterializer {
  ArrayRef<SpaceMapping> Spaces;
  DenseMap<Type *, Type *> Types;
  ValueToValueMapTy Values;
  RemapFlags Flags = RF_NoModuleLevelChanges | RF_IgnoreMissingLocals;
  explicit Retyper(ArrayRef<SpaceMapping> Spaces) : Spaces(Spaces) {}

  SpaceMapping mappingOf(unsigned Space) { return Space < Spaces.size() ? Spaces[Space] : SpaceMapping{Space, Space}; }

  Type *remapType(Type *Old) override {
    if (Type *Known = Types.lookup(Old))
      return Known;
    Type *New = rebuild(Old);
    return Types[Old] = New;
  }

  Type *rebuild(Type *Old) {
    if (Old->isPointerTy())
      return PointerType::get(Old->getContext(), mappingOf(Old->getPointerAddressSpace()).OfPointers);
    if (Old->isTargetExtTy())
      return PointerType::get(Old->getContext(), 0);
    SmallVector<Type *> Parts;
    for (Type *Part : Old->subtypes())
      Parts.push_back(remapType(Part));
    if (equal(Parts, Old->subtypes()))
      return Old;
    if (auto *Signature = dyn_cast<FunctionType>(Old))
      return FunctionType::get(Parts[0], ArrayRef(Parts).drop_front(), Signature->isVarArg());
    if (auto *Vector = dyn_cast<VectorType>(Old))
      return VectorType::get(Parts[0], Vector->getElementCount());
    if (Old->isArrayTy())
      return ArrayType::get(Parts[0], Old->getArrayNumElements());
    auto *Struct = cast<StructType>(Old);
    if (Struct->isLiteral())
      return StructType::get(Old->getContext(), Parts, Struct->isPacked());
    return StructType::create(Parts, Struct->getName(), Struct->isPacked());
  }

  Constant *map(Constant *Old) { return MapValue(Old, Values, Flags, this, this); }

  // The constants that LLVM's mapper would get wrong.
  Value *materialize(Value *Old) override {
    if (isa<ConstantTargetNone>(Old))
      return Constant::getNullValue(remapType(Old->getType()));
    auto *Cast = dyn_cast<ConstantExpr>(Old);
    if (!Cast || Cast->getOpcode() != Instruction::AddrSpaceCast)
      return nullptr;
    return ConstantExpr::getPointerBitCastOrAddrSpaceCast(map(Cast->getOperand(0)), remapType(Cast->getType()));
  }

  // A variable or an alias of the new type, still without its operand.
  GlobalValue *counterpartOf(GlobalValue &Old) {
    Type *Contents = remapType(Old.getValueType());
    bool IsPlaced = !Contents->isFunctionTy() && !Old.hasAppendingLinkage();
    unsigned Space = IsPlaced ? mappingOf(Old.getAddressSpace()).OfVariables : Old.getAddressSpace();
    if (auto *Alias = dyn_cast<GlobalAlias>(&Old)) {
      GlobalAlias *New = GlobalAlias::create(Contents, Space, Old.getLinkage(), "", Old.getParent());
      New->copyAttributesFrom(Alias);
      return New;
    }
    auto *Variable = cast<GlobalVariable>(&Old);
    auto *New = new GlobalVariable(*Old.getParent(), Contents, Variable->isConstant(), Old.getLinkage(), nullptr, "",
                                   Variable, Old.getThreadLocalMode(), Space);
    New->copyAttributesFrom(Variable);
    New->setComdat(Variable->getComdat());
    New->copyMetadata(Variable, 0);
    return New;
  }

  void retypeInterface(Function &Old) {
    Function *New = takeOver(Old, cast<FunctionType>(remapType(Old.getFunctionType())));
    AttributeList Attributes = New->getAttributes();
    for (auto [From, To] : zip(Old.args(), New->args())) {
      From.mutateType(To.getType());
      From.replaceAllUsesWith(&To);
      for (Attribute Held : New->getAttributes().getParamAttrs(To.getArgNo()))
        if (Held.isTypeAttribute())
          Attributes = Attributes.replaceAttributeTypeAtIndex(New->getContext(), AttributeList::FirstArgIndex + To.getArgNo(),
                                                              Held.getKindAsEnum(), remapType(Held.getValueAsType()));
    }
    New->setAttributes(Attributes);
    Old.eraseFromParent();
  }
};

// Puts a stack slot in the address space that the data layout demands. Its users get a cast.
void moveToStackSpace(AllocaInst &Slot, unsigned Space) {
  Type *Expected = Slot.getType();
  SmallVector<Use *> Uses(make_pointer_range(Slot.uses()));
  Slot.mutateType(PointerType::get(Slot.getContext(), Space));
  Value *Cast = IRBuilder<>(Slot.getNextNode()).CreateAddrSpaceCast(&Slot, Expected);
  for (Use *Each : Uses) {
    auto *Marker = dyn_cast<IntrinsicInst>(Each->getUser());
    if (!Marker || !Marker->isLifetimeStartOrEnd()) {
      Each->set(Cast);
      continue;
    }
    // A lifetime marker must name the slot itself.
    IRBuilder<> Builder(Marker);
    bool IsStart = Marker->getIntrinsicID() == Intrinsic::lifetime_start;
    IsStart ? Builder.CreateLifetimeStart(&Slot) : Builder.CreateLifetimeEnd(&Slot);
    Marker->eraseFromParent();
  }
}

// Mends what is invalid once the types have changed.
void legalize(Module &M) {
  for (Function &F : make_early_inc_range(M))
    if (std::optional<Function *> Remangled = F.isIntrinsic() ? Intrinsic::remangleIntrinsicFunction(&F) : std::nullopt) {
      F.replaceAllUsesWith(*Remangled);
      F.eraseFromParent();
    }
  unsigned StackSpace = M.getDataLayout().getAllocaAddrSpace();
  SmallVector<AllocaInst *> Misplaced;
  for (Function &F : M)
    for (Instruction &I : make_early_inc_range(instructions(F))) {
      if (isa<AddrSpaceCastInst, BitCastInst>(I) && I.getType() == I.getOperand(0)->getType()) {
        I.replaceAllUsesWith(I.getOperand(0));
        I.eraseFromParent();
      } else if (auto *Slot = dyn_cast<AllocaInst>(&I); Slot && Slot->getAddressSpace() != StackSpace) {
        Misplaced.push_back(Slot);
      }
    }
  for (AllocaInst *Slot : Misplaced)
    moveToStackSpace(*Slot, StackSpace);
}
} // namespace

extern "C" {

void ocl_map_address_spaces(LLVMModuleRef Wrapped, Slice<SpaceMapping> Spaces) {
  Module &M = *unwrap(Wrapped);
  Retyper Mapper(Spaces.items());
  for (Function *F : SmallVector<Function *>(make_pointer_range(M)))
    Mapper.retypeInterface(*F);

  SmallVector<std::pair<GlobalValue *, GlobalValue *>> Replaced;
  for (GlobalValue &Old : concat<GlobalValue>(M.globals(), M.aliases()))
    Replaced.push_back({&Old, nullptr});
  for (auto &[Old, New] : Replaced) {
    New = Mapper.counterpartOf(*Old);
    New->takeName(Old);
    Mapper.Values[Old] = ConstantExpr::getPointerBitCastOrAddrSpaceCast(New, Mapper.remapType(Old->getType()));
  }
  for (auto [Old, New] : Replaced) {
    if (auto *Alias = dyn_cast<GlobalAlias>(Old)) {
      Constant *Aliasee = Mapper.map(Alias->getAliasee());
      cast<GlobalAlias>(New)->setAliasee(ConstantExpr::getPointerBitCastOrAddrSpaceCast(Aliasee, New->getType()));
    } else if (auto *Variable = cast<GlobalVariable>(Old); Variable->hasInitializer()) {
      cast<GlobalVariable>(New)->setInitializer(Mapper.map(Variable->getInitializer()));
    }
  }
  for (Function &F : M)
    for (Instruction &I : instructions(F))
      RemapInstruction(&I, Mapper.Values, Mapper.Flags, &Mapper, &Mapper);

  // Only the old symbols themselves, and metadata, still refer to them.
  Mapper.Values.clear();
  for (auto [Old, New] : Replaced)
    Old->replaceAllUsesWith(ConstantExpr::getPointerBitCastOrAddrSpaceCast(New, Old->getType()));
  for (auto [Old, New] : Replaced) {
    Old->eraseFromParent();
    New->removeDeadConstantUsers();
  }
  legalize(M);
}

// Replaces a definition with one whose parameters have these types. Its body casts those that differ.
LLVMValueRef ocl_cast_parameters(LLVMValueRef F, Slice<Type *> Parameters) {
  Function &Old = *unwrap<Function>(F);
  Function *New = takeOver(Old, FunctionType::get(Old.getReturnType(), Parameters.items(), Old.isVarArg()));
  IRBuilder<> Builder(&New->getEntryBlock(), New->getEntryBlock().begin());
  for (auto [From, To] : zip(Old.args(), New->args()))
    From.replaceAllUsesWith(Builder.CreateAddrSpaceCast(&To, From.getType()));
  Old.eraseFromParent();
  return wrap(New);
}
}
