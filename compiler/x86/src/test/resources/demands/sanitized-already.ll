; CHECK: __asan_report_load4
target triple = "x86_64-unknown-linux-gnu"
declare void @__asan_init()
declare void @__asan_report_load4(i64)
define void @f(i64 %address) sanitize_address {
  call void @__asan_init()
  call void @__asan_report_load4(i64 %address)
  ret void
}
