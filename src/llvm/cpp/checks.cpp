// LLVM's own rules for operands, which its release builds do not check.
#include "glue.h"

#include <llvm-c/Target.h>
#include <llvm/IR/DataLayout.h>
#include <llvm/IR/DerivedTypes.h>
#include <llvm/IR/InstrTypes.h>
#include <llvm/IR/Intrinsics.h>

using namespace llvm;
using Intrinsic::IITDescriptor;

// Whether this part of an intrinsic's signature introduces an overloaded type, and does not merely refer to one.
static bool isOverloaded(const IITDescriptor &Part) {
#if LLVM_VERSION_MAJOR < 17
  if (Part.Kind == IITDescriptor::AnyPtrToElt)
    return true;
#endif
  return Part.Kind == IITDescriptor::VecOfAnyPtrsToElt ||
         (Part.Kind == IITDescriptor::Argument && Part.getArgumentKind() != IITDescriptor::AK_MatchType);
}

static bool accepts(const IITDescriptor &Part, Type *Overload) {
  if (Part.Kind != IITDescriptor::Argument)
    return Overload->isPtrOrPtrVectorTy();
  switch (Part.getArgumentKind()) {
  case IITDescriptor::AK_AnyInteger:
    return Overload->isIntOrIntVectorTy();
  case IITDescriptor::AK_AnyFloat:
    return Overload->isFPOrFPVectorTy();
  case IITDescriptor::AK_AnyVector:
    return Overload->isVectorTy();
  case IITDescriptor::AK_AnyPointer:
    return Overload->isPointerTy();
  default:
    return true;
  }
}

extern "C" {

bool ocl_has_fixed_size(LLVMTargetDataRef Layout, LLVMTypeRef Ty) {
  return unwrap(Ty)->isSized() && !unwrap(Layout)->getTypeSizeInBits(unwrap(Ty)).isScalable();
}

// False also for an opcode that is no cast.
bool ocl_is_valid_cast(LLVMOpcode Operation, LLVMTypeRef From, LLVMTypeRef To) {
  switch (Operation) {
#define HANDLE_CAST_INST(Number, Name, Class)                                                                          \
  case LLVM##Name:                                                                                                     \
    return CastInst::castIsValid(Instruction::Name, unwrap(From), unwrap(To));
#include <llvm/IR/Instruction.def>
  default:
    return false;
  }
}

// The table lists the result and then the parameters, which is also the order of the overloads.
bool ocl_are_valid_overloads(unsigned ID, Slice<LLVMTypeRef> Overloads) {
  SmallVector<IITDescriptor, 8> Signature;
  Intrinsic::getIntrinsicInfoTableEntries(ID, Signature);
  size_t Next = 0;
  for (const IITDescriptor &Part : Signature) {
    if (!isOverloaded(Part))
      continue;
    if (Next == Overloads.Size || !accepts(Part, unwrap(Overloads.Data[Next])))
      return false;
    ++Next;
  }
  return Next == Overloads.Size;
}
}
