// Relaxed math, the half_ functions and constant powers give shorter code.
// RUN: size() { %clang -O2 -S -emit-llvm -march=haswell --target=x86_64-linux-gnu "$@" %s -o - | grep -c '^  %%'; }; \
// RUN: for call in 'sin(x)' 'log(x)' 'exp(x)' 'pow(x,y)'; do \
// RUN:   (($(size "-DCALL=$call" -cl-fast-relaxed-math) < $(size "-DCALL=$call"))) || exit; \
// RUN: done; \
// RUN: (($(size '-DCALL=half_exp(x)') < $(size '-DCALL=native_exp(x)'))) && (($(size '-DCALL=pow(x,2.0f)') == 1))

float f(float x, float y) { return CALL; }
