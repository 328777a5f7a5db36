// Writes bitcode that is quick to read.
//
// Every module lists all the metadata kinds and operand bundle tags of its context, and for a small
// module reading those lists is a third of the work. The writer cannot leave them out, so their
// unused ends are turned into a block of an unknown kind, which readers skip. No offset changes.
#include "glue.h"

#include <llvm/Bitcode/BitcodeWriter.h>
#include <llvm/Bitcode/LLVMBitCodes.h>
#include <llvm/Bitstream/BitstreamReader.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/MemoryBuffer.h>

using namespace llvm;

namespace {
// How many entries of each list the module needs.
struct Usage {
  unsigned Kinds = 0, Tags = 0;

  explicit Usage(const Module &M) {
    for (const GlobalObject &Object : M.global_objects())
      noteKinds(Object);
    for (const Function &F : M)
      for (const Instruction &I : instructions(F)) {
        noteKinds(I);
        if (auto *Call = dyn_cast<CallBase>(&I))
          for (const CallBase::BundleOpInfo &Bundle : Call->bundle_op_infos())
            Tags = std::max(Tags, Bundle.Tag->getValue() + 1);
      }
  }

  template <typename Holder> void noteKinds(const Holder &Annotated) {
    SmallVector<std::pair<unsigned, MDNode *>> Attachments;
    Annotated.getAllMetadata(Attachments);
    for (auto [Kind, Node] : Attachments)
      Kinds = std::max(Kinds, Kind + 1);
  }
};

// Ends the block that `Cursor` is about to enter after its first `Kept` records, and steps over it.
void cutShort(BitstreamCursor &Cursor, unsigned Block, unsigned Kept, MutableArrayRef<char> Data) {
  const unsigned UnknownBlock = 127, Word = 32;
  BitstreamCursor Inside = Cursor;
  cantFail(Cursor.SkipBlock());
  cantFail(Inside.EnterSubBlock(Block));
  for (; Kept; --Kept)
    cantFail(Inside.skipRecord(cantFail(Inside.advance()).ID));

  uint64_t At = Inside.GetCurrentBitNo(), End = Cursor.GetCurrentBitNo();
  uint64_t Filler = alignTo(At + Inside.getAbbrevIDWidth(), Word);
  if (Filler + 3 * Word > End)
    return;
  auto put = [&](uint64_t Value, uint64_t Width) {
    for (; Width; --Width, ++At, Value >>= 1)
      Data[At / 8] = (Data[At / 8] & ~(1 << At % 8)) | (Value & 1) << At % 8;
  };
  put(bitc::END_BLOCK, Filler - At);
  put(bitc::ENTER_SUBBLOCK, Cursor.getAbbrevIDWidth());
  put(UnknownBlock, bitc::BlockIDWidth);
  put(Cursor.getAbbrevIDWidth(), Filler + Word - At);
  put((End - Filler) / Word - 2, bitc::BlockSizeWidth);
}

void trimLists(const Usage &Used, MutableArrayRef<char> Data) {
  BitstreamCursor Cursor(StringRef(Data.data(), Data.size()));
  cantFail(Cursor.Read(32));
  while (cantFail(Cursor.advance()).ID != bitc::MODULE_BLOCK_ID)
    cantFail(Cursor.SkipBlock());
  cantFail(Cursor.EnterSubBlock(bitc::MODULE_BLOCK_ID));
  for (BitstreamEntry Entry; (Entry = cantFail(Cursor.advance())).Kind != BitstreamEntry::EndBlock;)
    if (Entry.Kind == BitstreamEntry::Record)
      cantFail(Cursor.skipRecord(Entry.ID));
    else if (Entry.ID == bitc::METADATA_KIND_BLOCK_ID)
      cutShort(Cursor, Entry.ID, Used.Kinds, Data);
    else if (Entry.ID == bitc::OPERAND_BUNDLE_TAGS_BLOCK_ID)
      cutShort(Cursor, Entry.ID, Used.Tags, Data);
    else
      cantFail(Cursor.SkipBlock());
}
} // namespace

extern "C" LLVMMemoryBufferRef ocl_write_lean_bitcode(LLVMModuleRef M) {
  // The low-level writer, because only native linkers need the symbol table that the usual one adds.
  SmallVector<char, 0> Data;
  {
    BitcodeWriter Writer(Data);
    Writer.writeModule(*unwrap(M));
    Writer.writeStrtab();
  }
  trimLists(Usage(*unwrap(M)), Data);
  return wrap(MemoryBuffer::getMemBufferCopy(StringRef(Data.data(), Data.size())).release());
}
