; Each kind of access has its hook: a load's comes after it, and a store's before it.
; RUN: %instrument %s | FileCheck %s
; A build for `calls` alone has none.
; RUN: opt -S -load %plugin -load-pass-plugin %plugin -passes=ctxsan,verify -ctxsan-hooks=1 %s | FileCheck %s --check-prefix=TREE
; TREE-NOT: ptrtoint ptr %q

; CHECK-LABEL: define void @scalar
; CHECK:       %value = load i16, ptr %p
; CHECK:       [[BITS:%[^ ]+]] = zext i16 %value to i64
; CHECK:       void %load_i16{{[0-9]*}}(i64 {{%[^,]+}}, i64 [[BITS]], i32
; CHECK:       void %store_f64{{[0-9]*}}(i64 {{%[^,]+}}, i64 4607182418800017408, i32
; CHECK:       store double 1.0{{.*}}, ptr %q
define void @scalar(ptr %p, ptr %q) {
  %value = load i16, ptr %p
  store double 1.0, ptr %q
  ret void
}

; CHECK-LABEL: define void @vector
; CHECK:       load <4 x float>, ptr %p
; CHECK:       void %load_f32x4{{[0-9]*}}(i64 {{%[^,]+}}, <2 x i64>
; CHECK:       void %store_f32x4{{[0-9]*}}(i64 {{%[^,]+}}, <2 x i64>
; CHECK:       store <4 x float> %value, ptr %q
define void @vector(ptr %p, ptr %q) {
  %value = load <4 x float>, ptr %p
  store <4 x float> %value, ptr %q
  ret void
}

; CHECK-LABEL: define void @range
; CHECK:       load x86_fp80, ptr %p
; CHECK:       void {{%[0-9]+|@__ctxsan_load_range}}(i64 {{%[^,]+}}, i64 10,
; CHECK:       store x86_fp80 %value, ptr [[SPILL:%[^,]+]],
; CHECK:       void {{%[0-9]+|@__ctxsan_store_range}}(i64 {{%[^,]+}}, i64 10, {{.*}}, ptr [[SPILL]])
; CHECK:       store x86_fp80 %value, ptr %q
define void @range(ptr %p, ptr %q) {
  %value = load x86_fp80, ptr %p
  store x86_fp80 %value, ptr %q
  ret void
}

; CHECK-LABEL: define void @bulk
; CHECK:       void {{%[0-9]+|@__ctxsan_copy}}(i64 {{%[^,]+}}, i64 {{%[^,]+}}, i64 %size,
; CHECK:       call void @llvm.memmove
; CHECK:       void {{%[0-9]+|@__ctxsan_fill}}(i64 {{%[^,]+}}, i64 255, i64 %size,
; CHECK:       call void @llvm.memset
define void @bulk(ptr %p, ptr %q, i64 %size) {
  call void @llvm.memmove.p0.p0.i64(ptr %q, ptr %p, i64 %size, i1 false)
  call void @llvm.memset.p0.i64(ptr %p, i8 -1, i64 %size, i1 false)
  ret void
}

; CHECK-LABEL: define void @masked
; CHECK:       call <4 x i32> @llvm.masked.load
; CHECK:       void {{%[0-9]+|@__ctxsan_masked}}({{.*}}, ptr null, i32 4)
; CHECK:       void {{%[0-9]+|@__ctxsan_masked}}({{.*}}, ptr {{%[^,]+}}, i32 4)
; CHECK:       call void @llvm.masked.store
define void @masked(ptr %p, ptr %q, <4 x i1> %on) {
  %value = call <4 x i32> @llvm.masked.load.v4i32.p0(ptr %p, i32 4, <4 x i1> %on, <4 x i32> poison)
  call void @llvm.masked.store.v4i32.p0(<4 x i32> %value, ptr %q, i32 4, <4 x i1> %on)
  ret void
}

; CHECK-LABEL: define void @atomic
; CHECK:       void {{%[0-9]+|@__ctxsan_before_atomic}}(i64 {{%[^,]+}}, i64 4, ptr [[OLD:%[^)]+]])
; CHECK:       cmpxchg
; CHECK:       [[DID:%[^ ]+]] = select i1 {{%[^,]+}}, i32 31, i32 29
; CHECK:       void {{%[0-9]+|@__ctxsan_after_atomic}}({{.*}}, ptr [[OLD]], i32 [[DID]])
define void @atomic(ptr %p) {
  cmpxchg ptr %p, i32 0, i32 1 seq_cst seq_cst
  ret void
}

; CHECK-LABEL: define void @variable
; CHECK:       %escapes = alloca { [100 x i8], [0 x i64] }, align 8
; CHECK:       void {{%[0-9]+|@__ctxsan_escaping_variable}}(i64 {{%[^,]+}}, i64 100, i32
; CHECK: void {{%[0-9]+|@__ctxsan_lend}}(i64 {{%[^,]+}})
; CHECK: void {{%[0-9]+|@__ctxsan_call_out}}()
; CHECK:       call void asm
define void @variable() {
  %escapes = alloca [100 x i8], align 1
  call void asm sideeffect "", "r,~{memory}"(ptr %escapes)
  ret void
}

; Another sanitizer's accesses, and those relative to a segment, are not the program's memory.
; CHECK-LABEL: define void @unseen
; CHECK-NOT:   ptrtoint ptr {{(addrspace\(256\) )?}}%checked
; CHECK:       ret void
define void @unseen(ptr %checked, ptr addrspace(256) %checked.segment) {
  store i32 0, ptr %checked, !nosanitize !{}
  store i32 0, ptr addrspace(256) %checked.segment
  ret void
}
