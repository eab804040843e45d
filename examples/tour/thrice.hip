#include <hip/hip_runtime.h>

__global__ void Thrice(float* values) { values[threadIdx.x] *= 3; }
