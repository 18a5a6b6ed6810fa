; The sieve of Eratosthenes, written as a front end would leave it: every variable in a stack slot.
; sroa turns the slots into values, and inline copies @strike into its caller.
;
; Prints: 78498 primes below 1000000

@composite = internal global [1000000 x i8] zeroinitializer
@format = private unnamed_addr constant [22 x i8] c"%ld primes below %ld\0A\00"

declare i32 @printf(ptr, ...)

define internal void @strike(i64 %prime, i64 %limit) {
entry:
  %multiple.slot = alloca i64
  %square = mul nsw i64 %prime, %prime
  store i64 %square, ptr %multiple.slot
  br label %test

test:
  %multiple = load i64, ptr %multiple.slot
  %inside = icmp slt i64 %multiple, %limit
  br i1 %inside, label %mark, label %done

mark:
  %flag = getelementptr inbounds i8, ptr @composite, i64 %multiple
  store i8 1, ptr %flag
  %next = add nsw i64 %multiple, %prime
  store i64 %next, ptr %multiple.slot
  br label %test

done:
  ret void
}

define i64 @count_primes(i64 %limit) {
entry:
  %candidate.slot = alloca i64
  %count.slot = alloca i64
  store i64 2, ptr %candidate.slot
  store i64 0, ptr %count.slot
  br label %test

test:
  %candidate = load i64, ptr %candidate.slot
  %inside = icmp slt i64 %candidate, %limit
  br i1 %inside, label %look, label %done

look:
  %flag = getelementptr inbounds i8, ptr @composite, i64 %candidate
  %struck = load i8, ptr %flag
  %is.prime = icmp eq i8 %struck, 0
  br i1 %is.prime, label %found, label %step

found:
  %count = load i64, ptr %count.slot
  %more = add nsw i64 %count, 1
  store i64 %more, ptr %count.slot
  call void @strike(i64 %candidate, i64 %limit)
  br label %step

step:
  %next = add nsw i64 %candidate, 1
  store i64 %next, ptr %candidate.slot
  br label %test

done:
  %total = load i64, ptr %count.slot
  ret i64 %total
}

define i32 @main() {
  %count = call i64 @count_primes(i64 1000000)
  %written = call i32 (ptr, ...) @printf(ptr @format, i64 %count, i64 1000000)
  ret i32 0
}
