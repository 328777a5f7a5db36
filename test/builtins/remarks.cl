// RUN: %lower x86_64 -Rpass=replace-opencl-builtin -Rpass-missed=replace-opencl-builtin -o %t.ll 2>&1 \
// RUN:   | FileCheck %s
// RUN: FileCheck %s --check-prefix=IR < %t.ll

__attribute__((overloadable)) int rotate(int a, int b) { return a - b; }
__attribute__((overloadable)) float select(float a, float b);
__attribute__((overloadable)) int convert_int_to_colour(int a);
__attribute__((overloadable)) int unrelated(int a);

int calls(int a) {
  // CHECK: remarks.cl:[[@LINE+1]]:8: remark: lowered add_sat(int, int)
  a += add_sat(a, a);
  // CHECK: remarks.cl:[[@LINE+1]]:8: remark: left get_global_id(uint): it belongs to the runtime
  a += get_global_id(0);
  // CHECK: remarks.cl:[[@LINE+1]]:8: remark: left select(float, float): no builtin has these parameters
  a += select(1.0f, 2.0f);
  // CHECK-NOT: remark: lowered
  // IR: call {{.*}} @_Z6selectff(
  // IR: call {{.*}} @_Z21convert_int_to_colouri(
  // IR: call {{.*}} @_Z6rotateii(
  // IR: call {{.*}} @_Z9unrelatedi(
  return convert_int_to_colour(a) + rotate(a, a) + unrelated(a);
}
