; A unit is instrumented and registered once, however often the pass runs, as it may under LTO.
; RUN: %instrument < %s > once.ll
; RUN: %instrument < once.ll > twice.ll
; RUN: opt -S < once.ll | diff - twice.ll
; RUN: FileCheck %s < twice.ll

; CHECK: @llvm.global_ctors = appending global [1 x
; CHECK: call void @__ctxsan_register(
; CHECK: call void @__ctxsan_unregister(
define void @put(ptr %p) {
  store i32 0, ptr %p
  ret void
}
