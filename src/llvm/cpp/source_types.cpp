// The types and parameter names that debug info records.
#include "glue.h"

#include <llvm/IR/Constants.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Function.h>

using namespace llvm;

// The twin of `ffi::TypeFacts`.
struct TypeFacts {
  Bytes Name;
  uint64_t SizeInBits, OffsetInBits, Count;
  uint32_t AlignInBits, Tag, Encoding, Flags, Elements;
  LLVMMetadataRef Base;
};

extern "C" {

// Null unless the function's debug info lists exactly its parameters.
LLVMMetadataRef ocl_debug_parameter_type(LLVMValueRef F, unsigned Index) {
  Function *Described = unwrap<Function>(F);
  DISubprogram *Subprogram = Described->getSubprogram();
  if (!Subprogram || !Subprogram->getType() || Index >= Described->arg_size())
    return nullptr;
  auto Types = Subprogram->getType()->getTypeArray();
  return Types.size() == Described->arg_size() + 1 ? wrap(Types[Index + 1]) : nullptr;
}

Bytes ocl_debug_parameter_name(LLVMValueRef F, unsigned Index) {
  if (DISubprogram *Subprogram = unwrap<Function>(F)->getSubprogram())
    for (auto *Node : Subprogram->getRetainedNodes())
      if (auto *Variable = dyn_cast<DILocalVariable>(Node); Variable && Variable->getArg() == Index + 1)
        return toBytes(Variable->getName());
  return {};
}

TypeFacts ocl_debug_type_facts(LLVMMetadataRef Node) {
  TypeFacts Facts = {};
  Facts.Tag = unwrap<DINode>(Node)->getTag();
  if (auto *Type = dyn_cast<DIType>(unwrap(Node))) {
    Facts.Name = toBytes(Type->getName());
    Facts.SizeInBits = Type->getSizeInBits();
    Facts.OffsetInBits = Type->getOffsetInBits();
    Facts.AlignInBits = Type->getAlignInBits();
    Facts.Flags = Type->getFlags();
  }
  if (auto *Basic = dyn_cast<DIBasicType>(unwrap(Node)))
    Facts.Encoding = Basic->getEncoding();
  if (auto *Derived = dyn_cast<DIDerivedType>(unwrap(Node)))
    Facts.Base = wrap(Derived->getBaseType());
  if (auto *Composite = dyn_cast<DICompositeType>(unwrap(Node))) {
    Facts.Base = wrap(Composite->getBaseType());
    Facts.Elements = Composite->getElements().size();
  }
  if (auto *Range = dyn_cast<DISubrange>(unwrap(Node)))
    if (auto *Count = mdconst::dyn_extract_or_null<ConstantInt>(Range->getRawCountNode()))
      Facts.Count = Count->isNegative() ? 0 : Count->getZExtValue();
  return Facts;
}

// Null if there is no such element.
LLVMMetadataRef ocl_debug_type_element(LLVMMetadataRef Node, unsigned Index) {
  auto *Composite = dyn_cast<DICompositeType>(unwrap(Node));
  return Composite && Index < Composite->getElements().size() ? wrap(Composite->getElements()[Index]) : nullptr;
}
}
