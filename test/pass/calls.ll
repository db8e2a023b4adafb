; A call publishes its site. One that may leave instrumented code also has hooks around it.
; RUN: %instrument %s | FileCheck %s

declare i32 @other(ptr, i32)
declare i32 @personality(...)

define internal void @ours() {
  ret void
}

; CHECK-LABEL: define void @to_ours
; CHECK-NOT:   @__ctxsan_callee
; CHECK:       call void @ours()
define void @to_ours() {
  call void @ours()
  ret void
}

; The shape, 0x102, is two arguments of which the first is a pointer.
; CHECK-LABEL: define void @to_other
; CHECK:       sext i32 %n to i64
; CHECK:       i32 {{%[0-9]+|@__ctxsan_before_call}}(ptr @__ctxsan_callee, ptr null, ptr [[RECORD:%[^,]+]], i64 258,
; CHECK:       @__ctxsan_tls
; CHECK:       %result = call i32 @other(ptr %p, i32 %n)
; CHECK:       [[RESULT:%[^ ]+]] = sext i32 %result to i64
; CHECK:       void {{%[0-9]+|@__ctxsan_after_call}}(ptr [[RECORD]], i64 258, i32 {{%[^,]+}}, i64 [[RESULT]])
define void @to_other(ptr %p, i32 %n) {
  %result = call i32 @other(ptr %p, i32 %n)
  ret void
}

; CHECK-LABEL: define void @indirect
; CHECK:       i32 {{%[0-9]+|@__ctxsan_before_call}}(ptr null, ptr %target,
; CHECK:       store {{.*}}ptr %target,
; CHECK:       call void %target()
define void @indirect(ptr %target) {
  call void %target()
  ret void
}

; A landing pad takes the call word back from the code that threw.
; CHECK-LABEL: define void @catches
; CHECK:       invoke i32 @other(
; CHECK:       landingpad
; CHECK:       @__ctxsan_tls
; CHECK:       resume
define void @catches(ptr %p) personality ptr @personality {
  invoke i32 @other(ptr %p, i32 0) to label %done unwind label %pad
done:
  ret void
pad:
  %thrown = landingpad { ptr, i32 } cleanup
  resume { ptr, i32 } %thrown
}
