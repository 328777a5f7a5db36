#include "include/step.h"

typedef struct { int factor; } Settings;
inline int scale(Settings settings) { return TEN * settings.factor; }
kernel void first(global int *number, Settings settings) { *number = scale(settings) + STEP; }
