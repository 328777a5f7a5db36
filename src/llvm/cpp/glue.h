// What the C++ files share. They fill gaps in LLVM's C API and hold no decisions.
#pragma once

#include <llvm-c/Core.h>
#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/Twine.h>
#include <llvm/Config/llvm-config.h>
#include <llvm/IR/Metadata.h>

// The twin of `ffi::Slice`.
template <typename T> struct Slice {
  const T *Data;
  size_t Size;
  llvm::ArrayRef<T> items() const { return {Data, Size}; }
};

// The twin of `ffi::MutableSlice`.
template <typename T> struct MutableSlice {
  T *Data;
  size_t Size;
  llvm::MutableArrayRef<T> items() const { return {Data, Size}; }
};

// The twin of `ffi::Bytes`.
struct Bytes {
  const char *Data;
  size_t Size;
  operator llvm::StringRef() const { return {Data, Size}; }
  llvm::StringRef text() const { return *this; }
};

inline Bytes toBytes(llvm::StringRef Text) { return {Text.data(), Text.size()}; }

// The node behind a `handle::MdNode`. Wrapping a node with one constant operand as a value leaves only that operand,
// so such a node is made again.
inline llvm::MDNode *toNode(LLVMValueRef Wrapped) {
  auto *Value = llvm::unwrap<llvm::MetadataAsValue>(Wrapped);
  auto *Node = llvm::dyn_cast<llvm::MDNode>(Value->getMetadata());
  return Node ? Node : llvm::MDNode::get(Value->getContext(), Value->getMetadata());
}

// A string for Rust to own, through `ffi::Message`.
inline char *toMessage(const llvm::Twine &Text) { return LLVMCreateMessage(Text.str().c_str()); }
