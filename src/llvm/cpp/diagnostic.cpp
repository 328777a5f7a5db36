// Errors, warnings and remarks, through the host's diagnostic handler.
#include "glue.h"

#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/DiagnosticInfo.h>
#include <llvm/IR/DiagnosticPrinter.h>
#include <llvm/IR/Function.h>
#include <llvm/IR/Instruction.h>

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

// The twin of `ffi::SourcePosition`. Line 0 stands for no position.
struct SourcePosition {
  Bytes File, Directory;
  unsigned Line, Column;
};

SourcePosition ocl_source_position(LLVMValueRef I) {
  const DILocation *At = unwrap<Instruction>(I)->getDebugLoc().get();
  if (!At)
    return {};
  return {toBytes(At->getFilename()), toBytes(At->getDirectory()), At->getLine(), At->getColumn()};
}

SourcePosition ocl_function_position(LLVMValueRef F) {
  const DISubprogram *At = unwrap<Function>(F)->getSubprogram();
  if (!At)
    return {};
  return {toBytes(At->getFilename()), toBytes(At->getDirectory()), At->getLine(), 1};
}

void ocl_diagnose(LLVMContextRef C, bool IsError, Bytes Text) {
  unwrap(C)->diagnose(PlainDiagnostic(IsError ? DS_Error : DS_Warning, Text));
}

void ocl_diagnose_at(LLVMValueRef InFunction, const SourcePosition *At, bool IsError, Bytes Text) {
  Function &F = *unwrap<Function>(InFunction);
  LLVMContext &C = F.getContext();
  // A location gets its file from its scope. No module refers to these nodes.
  DIFile *File = DIFile::get(C, At->File.text(), At->Directory.text());
  DISubprogram *Scope = DISubprogram::get(C, File, StringRef(), StringRef(), File, At->Line, nullptr, 0, nullptr, 0, 0,
                                          DINode::FlagZero, DISubprogram::SPFlagZero, nullptr);
  DebugLoc Location = At->Line ? DebugLoc(DILocation::get(C, At->Line, At->Column, Scope)) : DebugLoc();
  // The one kind with free text that clang shows at its place in the source, or without one at the function.
  C.diagnose(DiagnosticInfoUnsupported(F, Text.text(), Location, IsError ? DS_Error : DS_Warning));
}

bool ocl_remarks_wanted(LLVMContextRef C, Bytes Pass) {
  return unwrap(C)->getLLVMRemarkStreamer() || unwrap(C)->getDiagHandlerPtr()->isAnyRemarkEnabled(Pass.text());
}

void ocl_remark(const char *Pass, bool Missed, Bytes Text, LLVMValueRef Where) {
  Instruction *At = unwrap<Instruction>(Where);
  if (Missed)
    At->getContext().diagnose(OptimizationRemarkMissed(Pass, "Left", At) << Text.text());
  else
    At->getContext().diagnose(OptimizationRemark(Pass, "Replaced", At) << Text.text());
}

char *ocl_demangle(Bytes Name) { return toMessage(demangle(Name.text().str())); }
}
