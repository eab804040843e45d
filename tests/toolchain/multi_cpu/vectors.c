// Passes an argument in all of a YMM register, on the first call.

#ifdef CALLER
// Baseline C would pass such a vector on the stack.
__attribute__((naked)) static float call_with_vector(const float* lanes) {
  __asm__("vmovups (%rdi), %ymm0; jmp last_lane");
}

static volatile float result;

__attribute__((constructor(101))) static void early(void) {
  result = call_with_vector((const float[]){1, 2, 3, 4, 5, 6, 7, 8});
}

int main(void) { return (int)result; }
#else
typedef float vector __attribute__((vector_size(32)));

__attribute__((target("avx"))) float last_lane(vector v) { return v[7]; }

__attribute__((constructor)) static void wipe(void) { __asm__ volatile("vzeroall"); }
#endif
