; The functions of masked-generic.c.

define <4 x i32> @masked_load(ptr %p, i32 %bits) {
  %low = trunc i32 %bits to i4
  %mask = bitcast i4 %low to <4 x i1>
  %lanes = call <4 x i32> @llvm.masked.load.v4i32.p0(ptr %p, i32 4, <4 x i1> %mask, <4 x i32> zeroinitializer)
  ret <4 x i32> %lanes
}

define void @masked_store(ptr %p, i32 %bits) {
  %low = trunc i32 %bits to i4
  %mask = bitcast i4 %low to <4 x i1>
  call void @llvm.masked.store.v4i32.p0(<4 x i32> zeroinitializer, ptr %p, i32 4, <4 x i1> %mask)
  ret void
}

define <4 x i32> @expand(ptr %p, i32 %bits) {
  %low = trunc i32 %bits to i4
  %mask = bitcast i4 %low to <4 x i1>
  %lanes = call <4 x i32> @llvm.masked.expandload.v4i32(ptr %p, <4 x i1> %mask, <4 x i32> zeroinitializer)
  ret <4 x i32> %lanes
}

define void @compress(ptr %p, i32 %bits) {
  %low = trunc i32 %bits to i4
  %mask = bitcast i4 %low to <4 x i1>
  call void @llvm.masked.compressstore.v4i32(<4 x i32> zeroinitializer, ptr %p, <4 x i1> %mask)
  ret void
}

define <4 x i32> @gather(ptr %p, i32 %bits) {
  %low = trunc i32 %bits to i4
  %mask = bitcast i4 %low to <4 x i1>
  %each = getelementptr i32, ptr %p, <4 x i64> <i64 3, i64 0, i64 3, i64 1>
  %lanes = call <4 x i32> @llvm.masked.gather.v4i32.v4p0(<4 x ptr> %each, i32 4, <4 x i1> %mask, <4 x i32> zeroinitializer)
  ret <4 x i32> %lanes
}

define void @scatter(ptr %p, i32 %bits) {
  %low = trunc i32 %bits to i4
  %mask = bitcast i4 %low to <4 x i1>
  %each = getelementptr i32, ptr %p, <4 x i64> <i64 3, i64 0, i64 3, i64 1>
  call void @llvm.masked.scatter.v4i32.v4p0(<4 x i32> zeroinitializer, <4 x ptr> %each, i32 4, <4 x i1> %mask)
  ret void
}
