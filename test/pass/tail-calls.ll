; A tail call has two copies: a jump within a chain, and an ordinary call that restores the call word.
; RUN: %instrument %s | FileCheck %s

declare i32 @other(i32)

; CHECK-LABEL: define i32 @may_jump
; CHECK:       [[RESULT:%[^ ]+]] = tail call i32 @other(i32 %n)
; CHECK-NEXT:  ret i32 [[RESULT]]
; CHECK:       notail call i32 @other(i32 %n)
; CHECK:       store {{.*}}i64 %ctx.saved,
define i32 @may_jump(i32 %n) {
  %result = tail call i32 @other(i32 %n)
  ret i32 %result
}

; CHECK-LABEL: define i32 @must_jump
; CHECK:       [[RESULT:%[^ ]+]] = musttail call i32 @other(i32 %n)
; CHECK-NEXT:  ret i32 [[RESULT]]
; CHECK:       notail call i32 @other(i32 %n)
; CHECK:       store {{.*}}i64 %ctx.saved,
define i32 @must_jump(i32 %n) {
  %result = musttail call i32 @other(i32 %n)
  ret i32 %result
}

; Only a jump can forward variadic arguments, so the frame is left first.
; CHECK-LABEL: define void @forwards
; CHECK:       store {{.*}}i64 %ctx.saved,
; CHECK:       musttail call void (ptr, ...) %target(ptr %target, ...)
; CHECK-NEXT:  ret void
; CHECK-NOT:   notail call
define void @forwards(ptr %target, ...) {
  musttail call void (ptr, ...) %target(ptr %target, ...)
  ret void
}

; CHECK-LABEL: define i32 @not_last
; CHECK:       call i32 @other(i32 %n)
; CHECK-NOT:   call i32 @other
define i32 @not_last(i32 %n) {
  %result = tail call i32 @other(i32 %n)
  %sum = add i32 %result, 1
  ret i32 %sum
}
