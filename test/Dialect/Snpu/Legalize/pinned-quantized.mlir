// DEFINE: %{legalize} = '--snpu-legalize=npu=ethos-u85 shape=x=256x256 remarks=false'
// RUN: summa-opt %s %{legalize} --snpu-check=npu=ethos-u85 | FileCheck %s
// RUN: %fails summa-opt %s --summa-to-snpu %{legalize} 2>&1 | FileCheck %s --check-prefix=LATE

// 2^16 values of i16 are the most whose sum always fits i32.
// CHECK: snpu.rescale
// LATE: a quantized op is finished in i64 if its count is known only at run time
!q = !quant.uniform<i16:f32, 0.5>
func.func @mean(%x: tensor<?x256x!q> {summa.name = "x"}) -> tensor<!q> {
  %y = summa.mean %x : (tensor<?x256x!q>) -> tensor<!q>
  return %y : tensor<!q>
}
