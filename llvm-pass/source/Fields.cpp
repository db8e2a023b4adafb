#include "source/Fields.h"

#include "source/Layouts.h"
#include "source/Variables.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/GetElementPtrTypeIterator.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Operator.h"

using namespace llvm;

namespace ctxsan {
namespace {

constexpr StringLiteral Remembered = "ctxsan.fields", Anonymous = "anon";

struct Access {
  Value *Address = nullptr;
  Type *Accessed = nullptr;
};

Access accessOf(const Instruction &I) {
  auto *Any = const_cast<Instruction *>(&I);
  if (auto *Update = dyn_cast<AtomicRMWInst>(Any))
    return {Update->getPointerOperand(), Update->getType()};
  if (auto *Exchange = dyn_cast<AtomicCmpXchgInst>(Any))
    return {Exchange->getPointerOperand(), Exchange->getNewValOperand()->getType()};
  return isa<LoadInst, StoreInst>(I)
             ? Access{getLoadStorePointerOperand(Any), getLoadStoreType(Any)}
             : Access{};
}

uint64_t sizeOf(const Instruction &I, Type *Type) {
  return I.getModule()->getDataLayout().getTypeStoreSize(Type).getKnownMinValue();
}

std::optional<Fields::Key> keyOf(const Instruction &I) {
  const DILocation *At = I.getDebugLoc();
  auto [Address, Type] = accessOf(I);
  if (!At || !At->getLine() || (Address ? isa<AllocaInst>(Address) : !isa<CallBase>(I)))
    return std::nullopt;
  return Fields::Key{At->getScope()->getSubprogram(),
                     uint64_t{At->getLine()} << 16 | At->getColumn(),
                     Address ? sizeOf(I, Type->getScalarType()) << 8 | I.getOpcode() : 0};
}

// "class.std::vector.12" and "vector<int>" are both "vector".
StringRef bareName(StringRef Name, bool IsOfIr) {
  if (IsOfIr)
    Name = Name.split('.').second.split('.').first;
  if (size_t Scope = Name.rfind("::"); IsOfIr && Scope != StringRef::npos)
    Name = Name.substr(Scope + 2);
  Name = Name.split('<').first;
  return Name.empty() ? StringRef(Anonymous) : Name;
}

// Matches the IR's structs with the source's, by name and by shape.
class Types {
public:
  explicit Types(Module &M) : Layout(M.getDataLayout()) {
    DebugInfoFinder Finder;
    Finder.processModule(M);
    for (const DIType *Type : Finder.types())
      if (const DICompositeType *Struct = asStruct(Type);
          Struct && (Struct == Type || Struct->getName().empty()))
        ByName[bareName(Type->getName(), false)].push_back(Struct);
  }

  struct Field {
    std::string Name;
    const DIType *Type = nullptr;
    uint64_t Size = 0;
    StringRef Owner = ""; // The outermost struct, if it has a name.
    std::string text() const { return Owner.empty() ? Name : Owner.str() + ' ' + Name; }
    bool operator==(const Field &Other) const { return Name == Other.Name && Size == Other.Size; }
  };

  Field fieldAt(Value &Address) {
    auto *Offset = dyn_cast<GEPOperator>(&Address);
    if (!Offset)
      return {};
    // With a first index that is not 0 it steps through an array, perhaps one that is a field.
    Field Found = fieldAt(*Offset->getPointerOperand());
    for (auto Step = gep_type_begin(Offset); Step != gep_type_end(Offset); ++Step) {
      StructType *Struct = Step.getStructTypeOrNull();
      if (!Struct)
        continue;
      const DIDerivedType *Member =
          memberOf(*Struct, cast<ConstantInt>(Step.getOperand())->getZExtValue());
      if (!Member)
        return Found;
      uint64_t Size = Member->isBitField() ? sizeof(uint64_t) : Member->getSizeInBits() / 8;
      StringRef Owner = Found.Type ? Found.Owner : bareName(Struct->getName(), true);
      Found = {qualify(Found.Name, *Member), Member->getBaseType(), Size ? Size : UINT32_MAX,
               Owner == Anonymous || Owner.contains(' ') ? "" : Owner};
    }
    return Found;
  }

  const DIType *declaredType(Value &Address) {
    if (auto *Global = dyn_cast<GlobalVariable>(&Address))
      return typeOf(*Global);
    const DILocalVariable *Local = isa<AllocaInst>(Address) ? declarationOf(Address) : nullptr;
    return Local ? Local->getType() : fieldAt(Address).Type;
  }

private:
  // Null if the structs that fit disagree, or if several members begin there, as bit-fields do.
  const DIDerivedType *memberOf(StructType &Struct, unsigned Index) {
    auto [Entry, IsNew] = Members.try_emplace({&Struct, Index}, nullptr);
    if (!IsNew || !Struct.hasName())
      return Entry->second;
    const StructLayout *Shape = Layout.getStructLayout(&Struct);
    uint64_t Offset = Shape->getElementOffsetInBits(Index);
    uint64_t End = Offset + Layout.getTypeSizeInBits(Struct.getElementType(Index));
    const DIDerivedType *Found = nullptr;
    for (const DICompositeType *Candidate : ByName.lookup(bareName(Struct.getName(), true))) {
      if (Candidate->getSizeInBits() != Shape->getSizeInBits())
        continue;
      for (const DIDerivedType *Member : membersOf(*Candidate)) {
        uint64_t At = Member->getOffsetInBits();
        if (Member->isBitField() ? At < Offset || At >= End : At != Offset)
          continue;
        if (Found && Found->getName() != Member->getName())
          return nullptr;
        Found = Member;
      }
    }
    return Entry->second = Found;
  }

  const DataLayout &Layout;
  StringMap<SmallVector<const DICompositeType *, 1>> ByName;
  DenseMap<std::pair<StructType *, unsigned>, const DIDerivedType *> Members;
};

// Whether the call asks for a whole number of these, and not for a header with something after it.
bool allocatesOnly(const CallBase &Call, uint64_t Stride) {
  auto [Size, Count] = Call.getFnAttr(Attribute::AllocSize).getAllocSizeArgs();
  std::function<bool(const Value *)> IsMultiple = [&](const Value *V) {
    if (const auto *Known = dyn_cast<ConstantInt>(V))
      return Known->getValue().urem(Stride) == 0;
    const auto *Product = dyn_cast<BinaryOperator>(V);
    return Product && Product->getOpcode() == Instruction::Mul &&
           any_of(Product->operands(), IsMultiple);
  };
  // new[] checks its product for overflow, and its result is the array.
  return IsMultiple(Call.getArgOperand(Size)) ||
         (Count && IsMultiple(Call.getArgOperand(*Count))) ||
         Call.getCalledOperand()->getName().starts_with("_Zna");
}

std::string allocatedLayout(CallBase &Call, Types &Source) {
  if (!Call.hasFnAttr(Attribute::AllocSize))
    return {};
  for (User *Use : Call.users()) {
    const DIType *Holder = nullptr;
    const DISubprogram *Routine = Call.getFunction()->getSubprogram();
    if (auto *Store = dyn_cast<StoreInst>(Use); Store && Store->getValueOperand() == &Call)
      Holder = elementType(Source.declaredType(*Store->getPointerOperand()));
    else if (isa<ReturnInst>(Use) && Routine->getType() &&
             Routine->getType()->getTypeArray().size())
      Holder = plainType(Routine->getType()->getTypeArray()[0]);
    if (!Holder || Holder->getTag() != dwarf::DW_TAG_pointer_type)
      continue;
    const DICompositeType *Struct =
        asStruct(elementType(cast<DIDerivedType>(Holder)->getBaseType()));
    // A pointer to a base class does not say what follows the base.
    bool IsDerived = Struct && Call.getCalledOperand()->getName().starts_with("_Znw") &&
                     Call.getRetDereferenceableBytes() > Struct->getSizeInBits() / 8;
    if (Struct && !IsDerived && allocatesOnly(Call, Struct->getSizeInBits() / 8))
      return layoutOf(Struct);
  }
  return {};
}

} // namespace

void Fields::remember(Module &M) {
  if (none_of(M.debug_compile_units(), [](const DICompileUnit *Unit) {
        return Unit->getEmissionKind() == DICompileUnit::FullDebug;
      }))
    return;
  Types Source(M);
  MapVector<Key, Types::Field> Found;
  for (Function &F : M)
    for (Instruction &I : instructions(F)) {
      std::optional<Key> Where = keyOf(I);
      auto *Call = dyn_cast<CallBase>(&I);
      if (!Where || (Call && !Call->hasFnAttr(Attribute::AllocSize)))
        continue;
      Types::Field Field = Call ? Types::Field{allocatedLayout(*Call, Source)}
                                : Source.fieldAt(*accessOf(I).Address);
      if (auto [Entry, IsNew] = Found.insert({*Where, Field}); !IsNew && !(Entry->second == Field))
        Entry->second = {};
      else if (Entry->second.Owner != Field.Owner)
        Entry->second.Owner = "";
    }
  LLVMContext &Context = M.getContext();
  auto Number = [&](uint64_t N) {
    return ConstantAsMetadata::get(ConstantInt::get(Type::getInt64Ty(Context), N));
  };
  for (const auto &[Where, Field] : Found)
    if (const auto &[Routine, Place, Shape] = Where; !Field.Name.empty())
      M.getOrInsertNamedMetadata(Remembered)
          ->addOperand(MDTuple::get(Context, {const_cast<DISubprogram *>(Routine), Number(Place),
                                              Number(Shape), MDString::get(Context, Field.text()),
                                              Number(Field.Size)}));
}

Fields::Fields(Module &M) {
  NamedMDNode *List = M.getNamedMetadata(Remembered);
  if (!List)
    return;
  for (const MDNode *Entry : List->operands()) {
    auto Number = [&](unsigned Index) {
      return mdconst::extract<ConstantInt>(Entry->getOperand(Index))->getZExtValue();
    };
    Known[{cast<DISubprogram>(Entry->getOperand(0)), Number(1), Number(2)}] = {
        cast<MDString>(Entry->getOperand(3))->getString(), Number(4)};
  }
  List->eraseFromParent();
}

// A vector may have been made of several fields.
StringRef Fields::of(const Instruction &I) const {
  std::optional<Key> Where = Known.empty() ? std::nullopt : keyOf(I);
  auto [Text, Size] = Where ? Known.lookup(*Where) : std::pair<StringRef, uint64_t>();
  Type *Accessed = accessOf(I).Accessed;
  return !Accessed || sizeOf(I, Accessed) <= Size ? Text : "";
}

} // namespace ctxsan
