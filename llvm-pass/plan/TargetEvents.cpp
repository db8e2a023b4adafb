// TargetEvents.cpp: x86's masked, gathering and scattering intrinsics, restated as LLVM's own.
#include "plan/Event.h"
#include "support/Builder.h"

#include <numeric>

using namespace llvm;

namespace ctxsan {

static unsigned lanesOf(const Value *Vector) {
  return cast<FixedVectorType>(Vector->getType())->getNumElements();
}

static Value *firstLanes(Builder &B, Value *Vector, unsigned Count) {
  SmallVector<int> Lanes(Count);
  std::iota(Lanes.begin(), Lanes.end(), 0);
  return lanesOf(Vector) == Count ? Vector : B.CreateShuffleVector(Vector, Lanes);
}

// Before AVX-512, a lane is on if its sign bit is set.
static Value *asMask(Builder &B, Value *Mask) {
  auto *Type = cast<FixedVectorType>(Mask->getType());
  if (Type->getElementType()->isIntegerTy(1))
    return Mask;
  return B.CreateIsNeg(B.CreateBitCast(Mask, VectorType::getInteger(Type)));
}

static Event indexed(Event::KindType Kind, CallBase &Call, Value *Base, Value *Indices, Value *Data,
                     Value *Mask) {
  BuilderAt B(&Call);
  unsigned Count = std::min(lanesOf(Indices), lanesOf(Data));
  auto *Wide = FixedVectorType::get(B.getInt64Ty(), Count);
  uint64_t Scale = cast<ConstantInt>(Call.getArgOperand(Call.arg_size() - 1))->getZExtValue();
  Value *Offsets =
      B.CreateMul(B.CreateSExt(firstLanes(B, Indices, Count), Wide), ConstantInt::get(Wide, Scale));
  Value *Addresses = B.CreateGEP(B.getInt8Ty(), Base, Offsets);
  return {Kind, &Call, Addresses, nullptr, Data->getType(), Data, asMask(B, Mask)};
}

// `Name` goes on as "us.qw.mem.512": how it saturates, then the lanes' widths before and after.
static Event narrowing(CallBase &Call, StringRef Name) {
  BuilderAt B(&Call);
  auto [Saturation, Widths] = Name.split('.');
  unsigned Bits = 8 << StringRef("bwd").find(Widths[1]);
  Value *Data = Call.getArgOperand(1), *Mask = Call.getArgOperand(2);
  auto Clamp = [&](Intrinsic::ID Which, int64_t Bound) {
    Data = B.CreateBinaryIntrinsic(Which, Data, ConstantInt::getSigned(Data->getType(), Bound));
  };
  if (Saturation == "us")
    Clamp(Intrinsic::umin, static_cast<int64_t>(maxUIntN(Bits)));
  if (Saturation == "s") {
    Clamp(Intrinsic::smin, maxIntN(Bits));
    Clamp(Intrinsic::smax, minIntN(Bits));
  }
  Data = B.CreateTrunc(Data, Data->getType()->getWithNewBitWidth(Bits));
  Mask = B.CreateBitCast(
      Mask, FixedVectorType::get(B.getInt1Ty(), Mask->getType()->getIntegerBitWidth()));
  return {Event::MaskedStore,
          &Call,
          Call.getArgOperand(0),
          nullptr,
          Data->getType(),
          Data,
          firstLanes(B, Mask, lanesOf(Data))};
}

bool addTargetEvents(CallBase &Call, Events &Found) {
  StringRef Name = Call.getCalledFunction()->getName();
  if (!Name.consume_front("llvm.x86."))
    return false;
  auto Operand = [&](unsigned Index) { return Call.getArgOperand(Index); };
  auto Masked = [&](Event::KindType Kind, Value *Address, Value *Data, Value *Mask) {
    BuilderAt B(&Call);
    Found.push_back({Kind, &Call, Address, nullptr, Data->getType(), Data, asMask(B, Mask)});
  };
  if (Name.contains(".maskload."))
    Masked(Event::MaskedLoad, Operand(0), &Call, Operand(1));
  else if (Name.contains(".maskstore."))
    Masked(Event::MaskedStore, Operand(0), Operand(2), Operand(1));
  else if (Name == "sse2.maskmov.dqu")
    Masked(Event::MaskedStore, Operand(2), Operand(0), Operand(1));
  else if (Name.starts_with("avx2.gather.") || Name.starts_with("avx512.mask.gather"))
    Found.push_back(indexed(Event::MaskedLoad, Call, Operand(1), Operand(2), &Call, Operand(3)));
  else if (Name.starts_with("avx512.mask.scatter"))
    Found.push_back(
        indexed(Event::MaskedStore, Call, Operand(0), Operand(2), Operand(3), Operand(1)));
  else if (Name.contains(".mem.") && Name.consume_front("avx512.mask.pmov"))
    Found.push_back(narrowing(Call, Name));
  else if (Name.contains(".ldu.dq"))
    Found.push_back({Event::Load, &Call, Operand(0), BuilderAt(&Call).getInt64(lanesOf(&Call)),
                     Call.getType(), &Call});
  else
    return false;
  return true;
}

} // namespace ctxsan
