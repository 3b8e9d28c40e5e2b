// Types and floating-point encodings.
#include "runtime/support/numbers.h"

#include <string.h>

#include "test/unit/suite.h"
#include "weir/type.h"

START_TEST(types_give_back_their_parts) {
  WeirType type = weir_vector(WEIR_MAX_VECTOR_LENGTH, weir_pointer(WEIR_MAX_ADDRESS_SPACE, 64));
  ck_assert(weir_is_vector(type) && weir_is_pointer(weir_element(type)) && !weir_is_scalar(type));
  ck_assert_uint_eq(weir_bits(type), 64 * WEIR_MAX_VECTOR_LENGTH);
  ck_assert_int_eq(weir_space(type), WEIR_MAX_ADDRESS_SPACE);
  ck_assert_uint_eq(weir_vector(1, weir_scalar(65)), weir_scalar(65));
  ck_assert_int_eq(weir_space(weir_scalar(WEIR_MAX_SCALAR_BITS)), -1);
}
END_TEST

START_TEST(every_half_survives_a_double) {
  for (uint64_t half = 0; half < 0x10000; half++) {
    if (weir_convert_float(weir_convert_float(half, 16, 64), 64, 16) != half)
      ck_abort_msg("0x%x changes", (unsigned)half);
  }
  ck_assert_uint_eq(weir_convert_float(0x3c00, 16, 32), 0x3f800000);
}
END_TEST

// Seeded doubles from around the range of singles, with few enough bits that many are ties.
START_TEST(doubles_round_to_singles_as_the_host_does) {
  uint64_t state = 1;
  for (int round = 0; round < 200000; round++) {
    state = state * 6364136223846793005U + 1442695040888963407U;
    uint64_t encoding = (state & 0x800ffffff8000000) | (860 + (state >> 8) % 300) << 52;
    double wide = 0;
    uint32_t expected = 0;
    memcpy(&wide, &encoding, sizeof wide);
    float narrow = (float)wide;
    memcpy(&expected, &narrow, sizeof narrow);
    if (weir_convert_float(encoding, 64, 32) != expected) ck_abort_msg("%a rounds wrongly", wide);
  }
}
END_TEST

RUN_TESTS(types_give_back_their_parts, every_half_survives_a_double, doubles_round_to_singles_as_the_host_does)
