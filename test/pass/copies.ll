; The code between calls has a watched and an unwatched copy, and one test chooses between them.
; RUN: %instrument %s | FileCheck %s
; RUN: %instrument -ctxsan-optimize=0 %s | FileCheck %s --check-prefix=EACH

; CHECK-LABEL: define i32 @around_call
; CHECK:       load volatile i8, ptr @__ctxsan_module
; CHECK-NOT:   load volatile i8, ptr @__ctxsan_module
; CHECK:       call void %store_i32
; CHECK-NOT:   br
; CHECK:       store i32 1, ptr %p
; CHECK-NOT:   br
; CHECK:       call void %store_i32
; CHECK-NOT:   br
; CHECK:       store i32 2, ptr %q
; CHECK:       %kept = load i32, ptr %p
; CHECK:       [[KEPT:%.+]] = phi i32 {{.*}}%kept.unwatched
; CHECK:       call void @other()
; CHECK:       ret i32 [[KEPT]]
; CHECK:       store i32 1, ptr %p
; CHECK-NEXT:  store i32 2, ptr %q
; CHECK-NEXT:  %kept.unwatched = load i32, ptr %p
; CHECK-NOT:   call void @other()

; EACH-LABEL:   define i32 @around_call
; EACH-COUNT-3: load volatile i8, ptr @__ctxsan_module
; EACH-NOT:     unwatched
define i32 @around_call(ptr %p, ptr %q) {
  store i32 1, ptr %p
  store i32 2, ptr %q
  %kept = load i32, ptr %p
  call void @other()
  ret i32 %kept
}

; One test is no worse than a choice.
; CHECK-LABEL: define void @one_access
; CHECK-NOT:   unwatched
; CHECK:       }
define void @one_access(ptr %p) {
  store i32 1, ptr %p
  ret void
}

declare void @other()
