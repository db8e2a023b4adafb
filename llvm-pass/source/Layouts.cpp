#include "source/Layouts.h"

#include "ctxsan/abi.h"
#include "source/Variables.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/raw_ostream.h"

using namespace llvm;

namespace ctxsan {

const DIType *plainType(const DIType *Type) {
  while (Type &&
         is_contained({dwarf::DW_TAG_typedef, dwarf::DW_TAG_const_type, dwarf::DW_TAG_volatile_type,
                       dwarf::DW_TAG_restrict_type, dwarf::DW_TAG_atomic_type},
                      Type->getTag()))
    Type = cast<DIDerivedType>(Type)->getBaseType();
  return Type;
}

const DIType *elementType(const DIType *Type) {
  while ((Type = plainType(Type)) && Type->getTag() == dwarf::DW_TAG_array_type)
    Type = cast<DICompositeType>(Type)->getBaseType();
  return Type;
}

const DICompositeType *asStruct(const DIType *Type) {
  const auto *Struct = dyn_cast_or_null<DICompositeType>(plainType(Type));
  return Struct && !Struct->isForwardDecl() && Struct->getSizeInBits() &&
                 (Struct->getTag() == dwarf::DW_TAG_structure_type ||
                  Struct->getTag() == dwarf::DW_TAG_class_type)
             ? Struct
             : nullptr;
}

SmallVector<const DIDerivedType *> membersOf(const DICompositeType &Struct) {
  SmallVector<const DIDerivedType *> Members;
  for (const DINode *Element : Struct.getElements()) {
    const auto *Member = dyn_cast_or_null<DIDerivedType>(Element);
    if (!Member || Member->isStaticMember() || Member->isVirtual())
      continue;
    const DICompositeType *Base = asStruct(Member->getBaseType());
    if (Member->getTag() == dwarf::DW_TAG_member ||
        (Member->getTag() == dwarf::DW_TAG_inheritance && Base && !membersOf(*Base).empty()))
      Members.push_back(Member);
  }
  return Members;
}

std::string qualify(StringRef Outer, const DIDerivedType &Member) {
  StringRef Name = Member.getName();
  return (Outer + (Outer.empty() || Name.empty() ? "" : ".") + Name).str();
}

namespace {

struct Field {
  uint64_t Offset, Size;
  std::string Name;
};

// Bit-fields that share bytes are one field, since they are read and written together.
void flatten(const DICompositeType &Struct, uint64_t Start, StringRef Outer, unsigned Depth,
             std::vector<Field> &Fields) {
  for (const DIDerivedType *Member : membersOf(Struct)) {
    uint64_t First = Start + Member->getOffsetInBits() / 8;
    uint64_t End = Start + divideCeil(Member->getOffsetInBits() + Member->getSizeInBits(), 8);
    std::string Name = qualify(Outer, *Member);
    const DICompositeType *Inner = asStruct(Member->getBaseType());
    if (Inner && (Depth || Member->getName().empty()))
      flatten(*Inner, First, Name, Depth - !Member->getName().empty(), Fields);
    else if (Member->isBitField() && !Fields.empty() &&
             First < Fields.back().Offset + Fields.back().Size)
      Fields.back() = {Fields.back().Offset, End - Fields.back().Offset,
                       Fields.back().Name + "/" + Member->getName().str()};
    else if (First < End && !Name.empty())
      Fields.push_back({First, End - First, Name});
  }
}

std::string textOf(ArrayRef<Field> Fields, uint64_t Stride) {
  constexpr uint64_t LargestStride = 1 << 20;
  if (Stride > LargestStride)
    return {};
  std::string Text;
  raw_string_ostream Out(Text);
  for (const Field &F : Fields.take_front(CTXSAN_MOST_FIELDS))
    if (F.Offset + F.Size <= Stride && !StringRef(F.Name).contains('\n'))
      Out << F.Offset << ' ' << F.Size << ' ' << F.Name << '\n';
  return Text.empty() ? Text : std::to_string(Stride) + ' ' + Text;
}

} // namespace

std::string layoutOf(const DIType *Type) {
  const DICompositeType *Struct = asStruct(elementType(Type));
  if (!Struct)
    return {};
  // Inner structs are left whole if their fields would be too many.
  std::vector<Field> Fields;
  for (unsigned Depth : {3, 1, 0}) {
    Fields.clear();
    flatten(*Struct, 0, "", Depth, Fields);
    if (Fields.size() <= CTXSAN_MOST_FIELDS)
      break;
  }
  return textOf(Fields, Struct->getSizeInBits() / 8);
}

std::string layoutOf(const GlobalVariable &Global) {
  uint64_t Size = Global.getParent()->getDataLayout().getTypeAllocSize(Global.getValueType());
  std::vector<Field> Fields;
  for (auto [Offset, Name] : commonMembers(Global)) {
    if (!Fields.empty())
      Fields.back().Size = Offset - Fields.back().Offset;
    Fields.push_back({Offset, Size - Offset, Name.str()});
  }
  return Fields.empty() ? layoutOf(typeOf(Global)) : textOf(Fields, Size);
}

} // namespace ctxsan
