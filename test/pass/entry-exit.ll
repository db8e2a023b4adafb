; A function enters its frame after its variables, and restores the call word at every return.
; RUN: %instrument %s | FileCheck %s

; The mark, CTXSAN_MARK_MAGIC and a hash, stands twice before the code.
; CHECK-LABEL: define i32 @two_returns
; CHECK-SAME:  prefix [4 x i32] [i32 -943349378, i32 [[HASH:-?[0-9]+]], i32 -943349378, i32 [[HASH]]]
; CHECK-NOT:   @__ctxsan_tls
; CHECK:       %local = alloca i32
; CHECK:       @__ctxsan_tls
; CHECK-DAG:   @__ctxsan_enter(
; CHECK-DAG:   store {{.*}}i64 %ctx.saved,
; CHECK-DAG:   @__ctxsan_leave(i64 %ctx.saved,
define i32 @two_returns(i1 %which) {
  %local = alloca i32
  br i1 %which, label %one, label %two
one:
  ret i32 1
two:
  ret i32 2
}

; It now writes to the tree, and link-time optimisation must not think otherwise.
; CHECK-LABEL: define i32 @was_pure() prefix
define i32 @was_pure() memory(none) speculatable {
  ret i32 0
}

; CHECK-LABEL: define void @excluded
; CHECK-NOT:   prefix
; CHECK-NEXT:  store i32 0, ptr %p
; CHECK-NEXT:  ret void
define void @excluded(ptr %p) disable_sanitizer_instrumentation {
  store i32 0, ptr %p
  ret void
}

; CHECK-LABEL: define void @bare
; CHECK-NEXT:  unreachable
define void @bare() naked {
  unreachable
}
