// Passes an argument in all of a YMM or ZMM register, on the first call.

#if BYTES == 64
#define REGISTER "zmm0"
#define FEATURE "avx512f"
#else
#define REGISTER "ymm0"
#define FEATURE "avx"
#endif

#ifdef CALLER
// Baseline C would pass such a vector on the stack.
__attribute__((naked)) static float call_with_vector(const float* lanes) {
  __asm__("vmovups (%rdi), %" REGISTER "; jmp last_lane");
}

static volatile float result;

__attribute__((constructor(101))) static void early(void) {
  result = call_with_vector((const float[]){1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16});
}

int main(void) { return (int)result; }
#else
typedef float vector __attribute__((vector_size(BYTES)));

__attribute__((target(FEATURE))) float last_lane(vector v) { return v[BYTES / 4 - 1]; }

__attribute__((constructor)) static void wipe(void) { __asm__ volatile("vzeroall"); }
#endif
