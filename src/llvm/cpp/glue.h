// What the C++ files share. They fill gaps in LLVM's C API and hold no decisions.
#pragma once

#include <llvm-c/Core.h>
#include <llvm/ADT/Twine.h>
#include <llvm/Config/llvm-config.h>
#include <llvm/IR/Metadata.h>

// The twin of `ffi::Bytes`.
struct Bytes {
  const char *Data;
  size_t Size;
  operator llvm::StringRef() const { return {Data, Size}; }
  llvm::StringRef text() const { return *this; }
};

inline Bytes toBytes(llvm::StringRef Text) { return {Text.data(), Text.size()}; }

// As a value, a node with one constant operand turns into that operand.
inline llvm::MDNode *toNode(LLVMValueRef Wrapped) {
  auto *Value = llvm::unwrap<llvm::MetadataAsValue>(Wrapped);
  auto *Node = llvm::dyn_cast<llvm::MDNode>(Value->getMetadata());
  return Node ? Node : llvm::MDNode::get(Value->getContext(), Value->getMetadata());
}

// A string for Rust to own, through `ffi::take_message`.
inline char *toMessage(const llvm::Twine &Text) { return LLVMCreateMessage(Text.str().c_str()); }
