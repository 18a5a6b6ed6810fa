; Aliasing, bounds, poison bytes and what calls can see.

@table = constant [4 x i16] [i16 1, i16 2, i16 4, i16 8]

declare void @use(ptr)
declare ptr @same(ptr)
declare i32 @next()

define i32 @aliasing(ptr %p, ptr %q) {
  store i32 1, ptr %p
  store i32 2, ptr %q
  %r = load i32, ptr %p
  ret i32 %r
}
define i32 @aliasing.proved(ptr %p, ptr %q) {
  store i32 7, ptr %q
  store i32 1, ptr %p
  store i32 2, ptr %q
  %r = load i32, ptr %p
  ret i32 %r
}
define i32 @aliasing.refuted(ptr %p, ptr %q) {
  store i32 1, ptr %p
  store i32 2, ptr %q
  ret i32 1
}
define i32 @aliasing.refuted.2(ptr %p, ptr %q) {
  store i32 1, ptr %p
  store i32 2, ptr %q
  %r = load i32, ptr %p, align 8
  ret i32 %r
}

define i32 @exclusive(ptr noalias %p, ptr %q) {
  store i32 1, ptr %p
  store i32 2, ptr %q
  %r = load i32, ptr %p
  ret i32 %r
}
define i32 @exclusive.proved(ptr noalias %p, ptr %q) {
  store i32 2, ptr %q
  store i32 1, ptr %p
  ret i32 1
}
define i32 @exclusive.refuted(ptr noalias %p, ptr %q) {
  store i32 2, ptr %q
  ret i32 1
}

; A slot that becomes one wide integer lets a poison half spoil the other.
define i32 @halves(<2 x i32> %v) {
  %slot = alloca <2 x i32>
  store <2 x i32> %v, ptr %slot
  %r = load i32, ptr %slot
  ret i32 %r
}
define i32 @halves.proved(<2 x i32> %v) {
  %r = extractelement <2 x i32> %v, i32 0
  ret i32 %r
}
define i32 @halves.refuted(<2 x i32> %v) {
  %wide = bitcast <2 x i32> %v to i64
  %r = trunc i64 %wide to i32
  ret i32 %r
}

define void @copy(ptr %to, ptr %from) {
  call void @llvm.memcpy.p0.p0.i64(ptr %to, ptr %from, i64 2, i1 false)
  ret void
}
define void @copy.proved(ptr %to, ptr %from) {
  %bytes = load <2 x i8>, ptr %from, align 1
  store <2 x i8> %bytes, ptr %to, align 1
  ret void
}
define void @copy.refuted(ptr %to, ptr %from) {
  %word = load i16, ptr %from, align 1
  store i16 %word, ptr %to, align 1
  ret void
}

define i16 @lookup(i16 %i) {
  %p = getelementptr inbounds i16, ptr @table, i16 %i
  %r = load i16, ptr %p
  ret i16 %r
}
define i16 @lookup.proved(i16 %i) {
  %r = shl i16 1, %i
  ret i16 %r
}
define i16 @lookup.refuted(i16 %i) {
  %r = add i16 1, %i
  ret i16 %r
}

define i32 @private() {
  %slot = alloca i32
  store i32 5, ptr %slot
  call void @use(ptr null)
  %r = load i32, ptr %slot
  ret i32 %r
}
define i32 @private.proved() {
  call void @use(ptr null)
  ret i32 5
}

define void @shown() {
  %slot = alloca i32
  store i32 5, ptr %slot
  call void @use(ptr %slot)
  ret void
}
define void @shown.proved() {
  %slot = alloca i32
  store <4 x i8> <i8 5, i8 0, i8 0, i8 0>, ptr %slot
  call void @use(ptr %slot)
  ret void
}
define void @shown.refuted() {
  %slot = alloca i32
  call void @use(ptr %slot)
  ret void
}

; The callee may give the slot's address back. The interpreter's callees never do.
define i32 @returned() {
  %slot = alloca i32
  %p = call ptr @same(ptr %slot)
  store i32 5, ptr %slot
  store i32 6, ptr %p
  %r = load i32, ptr %slot
  ret i32 %r
}
define i32 @returned.undecided() {
  %slot = alloca i32
  %p = call ptr @same(ptr %slot)
  store i32 5, ptr %slot
  store i32 6, ptr %p
  ret i32 5
}

define i1 @answer() {
  %x = call i32 @next()
  %y = xor i32 %x, 987654321
  %r = icmp eq i32 %y, 123456789
  ret i1 %r
}
define i1 @answer.refuted() {
  %x = call i32 @next()
  ret i1 false
}

; The call may never return, so what is undefined after it excuses nothing before it.
define void @last() {
  call void @use(ptr null)
  unreachable
}
define void @last.undecided() {
  unreachable
}

; What a function comes to say of itself is checked too. The interpreter does not, so nothing is confirmed.
define i32 @claims(ptr %p, ptr %q) {
  %r = load i32, ptr %p
  store ptr %q, ptr %q
  ret i32 %r
}
define i32 @claims.proved(ptr readonly captures(none) %p, ptr %q) nounwind willreturn memory(argmem: readwrite) {
  %r = load i32, ptr %p
  store ptr %q, ptr %q
  ret i32 %r
}
define i32 @claims.undecided(ptr %p, ptr readonly %q) {
  %r = load i32, ptr %p
  store ptr %q, ptr %q
  ret i32 %r
}
define i32 @claims.undecided.2(ptr %p, ptr captures(none) %q) {
  %r = load i32, ptr %p
  store ptr %q, ptr %q
  ret i32 %r
}
define i32 @claims.undecided.3(ptr %p, ptr %q) memory(read) {
  %r = load i32, ptr %p
  store ptr %q, ptr %q
  ret i32 %r
}

@hollow = constant { [4294967295 x {}], i8 } { [4294967295 x {}] zeroinitializer, i8 7 }

define i8 @beyond_nothing() {
  %r = load i8, ptr @hollow
  ret i8 %r
}
define i8 @beyond_nothing.proved() {
  ret i8 7
}
