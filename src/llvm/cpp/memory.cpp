// Memory intrinsics whose operands differ between majors.
#include "glue.h"

#include <llvm/IR/IRBuilder.h>

using namespace llvm;

extern "C" {

LLVMValueRef ocl_masked_gather(LLVMBuilderRef B, LLVMValueRef Pointers, unsigned Alignment, LLVMValueRef Mask,
                               LLVMValueRef Otherwise) {
  return wrap(unwrap(B)->CreateMaskedGather(unwrap(Otherwise)->getType(), unwrap(Pointers), Align(Alignment),
                                            unwrap(Mask), unwrap(Otherwise)));
}

void ocl_masked_scatter(LLVMBuilderRef B, LLVMValueRef Data, LLVMValueRef Pointers, unsigned Alignment,
                        LLVMValueRef Mask) {
  unwrap(B)->CreateMaskedScatter(unwrap(Data), unwrap(Pointers), Align(Alignment), unwrap(Mask));
}

LLVMValueRef ocl_masked_access(LLVMBuilderRef B, bool IsLoad, LLVMValueRef Data, LLVMValueRef Pointer,
                               unsigned Alignment, LLVMValueRef Mask) {
  Value *Lanes = unwrap(Data);
  if (IsLoad)
    return wrap(unwrap(B)->CreateMaskedLoad(Lanes->getType(), unwrap(Pointer), Align(Alignment), unwrap(Mask), Lanes));
  return wrap(unwrap(B)->CreateMaskedStore(Lanes, unwrap(Pointer), Align(Alignment), unwrap(Mask)));
}

// The C API's enum lacks the newer operations.
unsigned ocl_integer_atomic_operation(LLVMValueRef V) {
  static_assert(AtomicRMWInst::Xchg == 0 && AtomicRMWInst::UMin == 10);
  auto *Update = dyn_cast<AtomicRMWInst>(unwrap(V));
  return Update ? Update->getOperation() : ~0u;
}

void ocl_lifetime_marker(LLVMBuilderRef B, LLVMValueRef Slot, bool IsStart) {
  if (IsStart)
    unwrap(B)->CreateLifetimeStart(unwrap(Slot));
  else
    unwrap(B)->CreateLifetimeEnd(unwrap(Slot));
}
}
