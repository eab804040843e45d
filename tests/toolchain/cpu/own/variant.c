const char* Variant(void) {
#if (defined(__AVX2__) && defined(__AES__) && !defined(__PCLMUL__)) || \
    defined(__ARM_FEATURE_DOTPROD)
  return "own";
#elif defined(__AVX__)
  return "avx";
#else
  return "baseline";
#endif
}
