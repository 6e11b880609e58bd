// Maxima that do not fit the registers are stored whole. A masked store is slow on AMD's cores.

// RUN: summa-compile %s --cpu=avx2 --emit=asm -o - | FileCheck %s --implicit-check-not=maskmov

// CHECK: vblendvps
func.func @wide(%x: tensor<4096x384xf32>, %offsets: tensor<129xi64>) -> (tensor<128x384xf32>, tensor<128x384xi32>) {
  %y, %rows = summa.sequence_pool MAX %x, %offsets : (tensor<4096x384xf32>, tensor<129xi64>) -> (tensor<128x384xf32>, tensor<128x384xi32>)
  return %y, %rows : tensor<128x384xf32>, tensor<128x384xi32>
}
