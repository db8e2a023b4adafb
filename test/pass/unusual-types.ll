; Types that C rarely gives are counted by the bytes that they occupy. Each is copied twice.
; RUN: %instrument %s -o /dev/null
; RUN: %clang_ctx -O1 -w %s -o %t && %run %t
; RUN: %rows %t.prof dead-store | FileCheck %s
; RUN: %rows %t.prof silent-store | FileCheck %s
; RUN: %rows %t.prof redundant-load | FileCheck %s
; CHECK: total bytes=214 wasted=107{{ }}

@from = global [13 x i128] zeroinitializer
@to = global [13 x i128] zeroinitializer

define void @copy() noinline {
  ; 1 byte
  %v0 = load volatile i1, ptr getelementptr (i128, ptr @from, i64 0)
  store volatile i1 %v0, ptr getelementptr (i128, ptr @to, i64 0)
  ; 3 bytes
  %v1 = load volatile i24, ptr getelementptr (i128, ptr @from, i64 1)
  store volatile i24 %v1, ptr getelementptr (i128, ptr @to, i64 1)
  ; 5 bytes
  %v2 = load volatile i37, ptr getelementptr (i128, ptr @from, i64 2)
  store volatile i37 %v2, ptr getelementptr (i128, ptr @to, i64 2)
  ; 16 bytes
  %v3 = load volatile i128, ptr getelementptr (i128, ptr @from, i64 3)
  store volatile i128 %v3, ptr getelementptr (i128, ptr @to, i64 3)
  ; 1 byte
  %v4 = load volatile <4 x i1>, ptr getelementptr (i128, ptr @from, i64 4)
  store volatile <4 x i1> %v4, ptr getelementptr (i128, ptr @to, i64 4)
  ; 3 bytes
  %v5 = load volatile <3 x i8>, ptr getelementptr (i128, ptr @from, i64 5)
  store volatile <3 x i8> %v5, ptr getelementptr (i128, ptr @to, i64 5)
  ; 12 bytes
  %v6 = load volatile <3 x float>, ptr getelementptr (i128, ptr @from, i64 6)
  store volatile <3 x float> %v6, ptr getelementptr (i128, ptr @to, i64 6)
  ; 16 bytes
  %v7 = load volatile <2 x ptr>, ptr getelementptr (i128, ptr @from, i64 7)
  store volatile <2 x ptr> %v7, ptr getelementptr (i128, ptr @to, i64 7)
  ; 8 bytes
  %v8 = load volatile <1 x double>, ptr getelementptr (i128, ptr @from, i64 8)
  store volatile <1 x double> %v8, ptr getelementptr (i128, ptr @to, i64 8)
  ; 4 bytes
  %v9 = load volatile <2 x half>, ptr getelementptr (i128, ptr @from, i64 9)
  store volatile <2 x half> %v9, ptr getelementptr (i128, ptr @to, i64 9)
  ; 16 bytes
  %v10 = load volatile <8 x half>, ptr getelementptr (i128, ptr @from, i64 10)
  store volatile <8 x half> %v10, ptr getelementptr (i128, ptr @to, i64 10)
  ; 16 bytes
  %v11 = load volatile { i64, double }, ptr getelementptr (i128, ptr @from, i64 11)
  store volatile { i64, double } %v11, ptr getelementptr (i128, ptr @to, i64 11)
  ; 6 bytes
  %v12 = load volatile [3 x i16], ptr getelementptr (i128, ptr @from, i64 12)
  store volatile [3 x i16] %v12, ptr getelementptr (i128, ptr @to, i64 12)
  ret void
}

define i32 @main() {
  call void @copy()
  call void @copy()
  ret i32 0
}
