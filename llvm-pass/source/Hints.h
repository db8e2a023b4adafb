// Hints.h: what the code of an inner loop says about how its waste could be cured.
#ifndef CTXSAN_PASS_HINTS_H
#define CTXSAN_PASS_HINTS_H

#include "llvm/Analysis/LoopInfo.h"

#include <optional>

namespace ctxsan {

bool isInvariant(const llvm::Value *Address, const llvm::Loop &L);

// Looking at a huge loop for each of its accesses would take quadratic time.
bool isSmall(const llvm::Loop &L);

// A number or an address, less any constant that is added to it.
llvm::Value *withoutOffset(llvm::Value *V);

// Where a load, or a call for a neighbour in libstdc++'s tree, finds the next node; or null.
llvm::Value *sourceOfLink(const llvm::Value *Next);

// Whether it steps through an array or a list until an element compares with one fixed value.
// Only the run can show that a comparator which it calls through a pointer has no effects.
bool isLinearSearch(const llvm::Loop &L, bool TrustsComparators = false);

// Whether it runs until a counter or a pointer reaches a fixed bound, whatever it finds.
bool isSweep(const llvm::Loop &L);

// Whether arithmetic makes the value of a store, or anything but a store uses that of a load.
bool isComputed(const llvm::Instruction &Access);

// Whether a store's value is made from the one that it replaces, or a load's loop stores to the
// same address.
bool isUpdate(const llvm::Instruction &Access, const llvm::Loop *L);

// The parameter that, marked restrict, would spare the loop from repeating a load or a store.
// The name is empty if it is not known.
std::optional<llvm::StringRef> pointerToRestrict(const llvm::Instruction &Access,
                                                 const llvm::Loop &L);

} // namespace ctxsan

#endif
