// Layouts.h: the fields of a source type, from its debug information.
#ifndef CTXSAN_PASS_LAYOUTS_H
#define CTXSAN_PASS_LAYOUTS_H

#include "llvm/BinaryFormat/Dwarf.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/GlobalVariable.h"

#include <string>

namespace ctxsan {

// Without its typedefs and qualifiers. Null stays null.
const llvm::DIType *plainType(const llvm::DIType *Type);

// The same, and an array stands for its elements.
const llvm::DIType *elementType(const llvm::DIType *Type);

// Null unless this is a struct or a class.
const llvm::DICompositeType *asStruct(const llvm::DIType *Type);

// The data members and the base classes that take up room in it.
llvm::SmallVector<const llvm::DIDerivedType *> membersOf(const llvm::DICompositeType &Struct);

// "outer.inner". A base class or an anonymous member adds nothing.
std::string qualify(llvm::StringRef Outer, const llvm::DIDerivedType &Member);

// The text that abi.h describes, for a struct or an array of them; or else empty.
std::string layoutOf(const llvm::DIType *Type);
// The same for its type, or for the variables of a Fortran common block.
std::string layoutOf(const llvm::GlobalVariable &Global);

} // namespace ctxsan

#endif
