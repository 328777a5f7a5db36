// Writes bitcode that is quick to read.
//
// LLVM's writer suits large modules. A small one spends most of its reading time on what every module
// starts with: abbreviations, and lists of all that its context knows. The writer cannot leave those out,
// so its output is copied record by record without them.
//
// That ties this file to the bitcode format's block and record numbers, and is worth it. With LLVM's writer alone, a
// warm link of six builtins on LLVM 22 runs 37% to 49% more instructions (libclc: 12.5 million for 8.5; PoCL: 20.5 for
// 13.7). The link with libclc has less than that to spare if it is to stay ten times as fast as `llvm-link`.
#include "glue.h"

#include <llvm/ADT/SmallSet.h>
#include <llvm/Bitcode/BitcodeWriter.h>
#include <llvm/Bitcode/LLVMBitCodes.h>
#include <llvm/Bitstream/BitstreamReader.h>
#include <llvm/Bitstream/BitstreamWriter.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/MemoryBuffer.h>

using namespace llvm;
using namespace llvm::bitc;

namespace {
// Which of its context's lists a module refers to.
struct Usage {
  SmallSet<uint64_t, 8> Kinds;
  bool BundleTags = false, SyncScopes = false;

  explicit Usage(const Module &M) {
    for (const GlobalObject &Object : M.global_objects())
      noteKinds(Object);
    for (const Function &F : M)
      for (const Instruction &I : instructions(F)) {
        noteKinds(I);
        BundleTags |= isa<CallBase>(I) && cast<CallBase>(I).hasOperandBundles();
        SyncScopes |= I.isAtomic();
      }
  }

  template <typename Holder> void noteKinds(const Holder &Annotated) {
    SmallVector<std::pair<unsigned, MDNode *>> Attachments;
    Annotated.getAllMetadata(Attachments);
    for (auto [Kind, Node] : Attachments)
      Kinds.insert(Kind);
  }
};

class Trimmer {
  const Usage &Used;
  BitstreamCursor In;
  BitstreamBlockInfo Abbreviations;
  BitstreamWriter Out;
  SmallVector<uint64_t, 64> Fields;

  // Offsets would be wrong in the copy, and readers do without them. A module's symbol table holds only those.
  bool keepsBlock(unsigned Parent, unsigned Block) const {
    switch (Block) {
    case IDENTIFICATION_BLOCK_ID:
      return false;
    case VALUE_SYMTAB_BLOCK_ID:
      return Parent != MODULE_BLOCK_ID;
    case OPERAND_BUNDLE_TAGS_BLOCK_ID:
      return Used.BundleTags;
    case SYNC_SCOPE_NAMES_BLOCK_ID:
      return Used.SyncScopes;
    default:
      return true;
    }
  }

  bool keepsRecord(unsigned Block, unsigned Code) const {
    switch (Block) {
    case MODULE_BLOCK_ID:
      return Code != MODULE_CODE_VSTOFFSET;
    case METADATA_BLOCK_ID:
      return Code != METADATA_INDEX_OFFSET && Code != METADATA_INDEX;
    case METADATA_KIND_BLOCK_ID:
      return Used.Kinds.count(Fields[0]);
    default:
      return true;
    }
  }

  void writeWithBlob(unsigned Code, StringRef Blob) {
    auto Layout = std::make_shared<BitCodeAbbrev>();
    Fields.insert(Fields.begin(), Code);
    for (uint64_t Field : Fields)
      Layout->Add(BitCodeAbbrevOp(Field));
    Layout->Add(BitCodeAbbrevOp(BitCodeAbbrevOp::Blob));
    Out.EmitRecordWithBlob(Out.EmitAbbrev(std::move(Layout)), Fields, Blob);
  }

  // Fields are otherwise read five bits at a time, which is slow for a table of floats.
  void writeWide(unsigned Code) {
    auto Layout = std::make_shared<BitCodeAbbrev>();
    Layout->Add(BitCodeAbbrevOp(Code));
    Layout->Add(BitCodeAbbrevOp(BitCodeAbbrevOp::Array));
    Layout->Add(BitCodeAbbrevOp(BitCodeAbbrevOp::VBR, 32));
    Out.EmitRecord(Code, Fields, Out.EmitAbbrev(std::move(Layout)));
  }

  void copyRecord(unsigned Block, unsigned Abbreviation) {
    // Enough to pay for an abbreviation of the record's own.
    const ptrdiff_t ManyFields = 32;
    StringRef Blob;
    Fields.clear();
    unsigned Code = cantFail(In.readRecord(Abbreviation, Fields, &Blob));
    if (!keepsRecord(Block, Code))
      return;
    // The trailing fields that each fit a byte start at `Text`.
    auto *Text = find_if(reverse(Fields), [](uint64_t Field) { return Field > UINT8_MAX; }).base();
    if (Blob.data()) {
      writeWithBlob(Code, Blob);
    } else if (Block == PARAMATTR_GROUP_BLOCK_ID && Fields.end() - Text >= ManyFields) {
      // The reader of attributes takes a blob for so many fields, with no decoding.
      std::string Copy(Text, Fields.end());
      Fields.erase(Text, Fields.end());
      writeWithBlob(Code, Copy);
    } else if (Block == CONSTANTS_BLOCK_ID && Text - Fields.begin() >= ManyFields) {
      writeWide(Code);
    } else {
      Out.EmitRecord(Code, Fields);
    }
  }

  void copyBlock(unsigned Parent, unsigned Block) {
    // In these two blocks each record may define an abbreviation, so their IDs need many bits.
    const unsigned CodeWidth = Block == PARAMATTR_GROUP_BLOCK_ID || Block == CONSTANTS_BLOCK_ID ? 30 : 4;
    if (Block == BLOCKINFO_BLOCK_ID) {
      Abbreviations = *cantFail(In.ReadBlockInfoBlock());
      return;
    }
    if (!keepsBlock(Parent, Block))
      return cantFail(In.SkipBlock());
    cantFail(In.EnterSubBlock(Block));
    Out.EnterSubblock(Block, CodeWidth);
    while (true) {
      BitstreamEntry Entry = cantFail(In.advance());
      if (Entry.Kind == BitstreamEntry::EndBlock)
        break;
      if (Entry.Kind == BitstreamEntry::Record)
        copyRecord(Block, Entry.ID);
      else
        copyBlock(Block, Entry.ID);
    }
    Out.ExitBlock();
  }

public:
  Trimmer(const Usage &Used, StringRef Full, SmallVectorImpl<char> &Lean) : Used(Used), In(Full), Out(Lean) {
    In.setBlockInfo(&Abbreviations);
  }

  void copyFile() {
    const unsigned MagicWidth = 32, NoParent = ~0U;
    Out.Emit(cantFail(In.Read(MagicWidth)), MagicWidth);
    while (!In.AtEndOfStream())
      copyBlock(NoParent, cantFail(In.advance()).ID);
  }
};
} // namespace

extern "C" LLVMMemoryBufferRef ocl_write_lean_bitcode(LLVMModuleRef M) {
  // Readers give each intrinsic its attributes anyway.
  for (Function &F : *unwrap(M))
    if (F.getIntrinsicID())
      F.setAttributes({});
  // The low-level writer, because only native linkers need the symbol table that the usual one adds.
  SmallVector<char, 0> Full, Lean;
  {
    BitcodeWriter Writer(Full);
    Writer.writeModule(*unwrap(M));
    Writer.writeStrtab();
  }
  Trimmer(Usage(*unwrap(M)), StringRef(Full.data(), Full.size()), Lean).copyFile();
  return wrap(MemoryBuffer::getMemBufferCopy(StringRef(Lean.data(), Lean.size())).release());
}
