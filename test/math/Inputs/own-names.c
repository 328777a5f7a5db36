#include <stdio.h>

extern int signgam;
void compute(double *x);

int main(void) {
  double x[] = {1e22, -0.5, 2, 1.5, 1, 2};
  compute(x);
  for (int i = 0; i < 6; i++) printf("%.12f ", x[i]);
  printf("signgam %d\n", signgam);
}
