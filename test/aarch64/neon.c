// Each function gives the instruction that its comment names, and the same bytes as it does when LLVM selects it.
//
// RUN: clang --target=aarch64-linux-gnu -mcpu=grace -O2 -ffp-contract=off -S -emit-llvm %s -o %t.ll
// RUN: weir-llc -verify-machineinstrs -filetype=asm %t.ll -o %t.weir.s
// RUN: FileCheck %s < %t.weir.s
// RUN: llc %t.ll -o %t.llvm.s
// RUN: python3 -B %S/inputs/same_output.py %t.weir.s %t.llvm.s
#ifdef __aarch64__  // Other compilers have no such headers.
#include <arm_acle.h>
#include <arm_neon.h>
#include <stdio.h>

#define IN(type, index) (*(type##_t *)(memory + 64 * (index)))
#define CASE(name, value)                                    \
  __attribute__((noinline)) static void name(char *memory) { \
    __auto_type result = value;                              \
    __builtin_memcpy(memory, &result, sizeof result);        \
  }                                                          \
  __attribute__((constructor)) static void run_##name(void) { run(#name, name); }

// No 16 bits of the input have all of an exponent's ones, so that no float of any size is a NaN.
__attribute__((noinline, optnone)) static void run(const char *name, void (*function)(char *)) {
  uint64_t state = 1, hash = 0;
  for (int round = 0; round < 20; round++) {
    _Alignas(16) uint16_t words[128];
    for (int i = 0; i < 128; i++) words[i] = ((state = state * 6364136223846793005 + 1) >> 40) & 0xbfff;
    function((char *)words);
    for (int i = 0; i < 128; i++) hash = (hash ^ words[i]) * 1099511628211;
  }
  printf("%s %lx\n", name, hash);
}

// CHECK-DAG: umlal v{{.*}}.8h
CASE(long_accumulate, vmlal_u8(IN(uint16x8, 0), IN(uint8x8, 1), IN(uint8x8, 2)))
// CHECK-DAG: smlsl v{{.*}}.2d
CASE(long_subtract, vmlsl_s32(IN(int64x2, 0), IN(int32x2, 1), IN(int32x2, 2)))
// CHECK-DAG: smull v{{.*}}.2d
CASE(long_by_constant, vmovl_s32(IN(int32x2, 0)) * -77)
// CHECK-DAG: sqdmlal v
CASE(doubling, vqdmlal_s16(IN(int32x4, 0), IN(int16x4, 1), IN(int16x4, 2)))
// CHECK-DAG: sabal v
CASE(distances, vabal_s16(IN(int32x4, 0), IN(int16x4, 1), IN(int16x4, 2)))
// CHECK-DAG: uabdl v
CASE(long_distance, vabdl_u8(IN(uint8x8, 0), IN(uint8x8, 1)))
// CHECK-DAG: uadalp v
CASE(pairs, vpadalq_u16(IN(uint32x4, 0), IN(uint16x8, 1)))
// CHECK-DAG: ssubw v
CASE(wide, vsubw_s8(IN(int16x8, 0), IN(int8x8, 1)))
// CHECK-DAG: usra v{{.*}}, #5
CASE(shift_and_add, vsraq_n_u32(IN(uint32x4, 0), IN(uint32x4, 1), 5))
// CHECK-DAG: srshr v{{.*}}, #16
CASE(rounding_shift, vrshrq_n_s16(IN(int16x8, 0), 16))
// CHECK-DAG: sqshlu v{{.*}}, #3
CASE(shift_to_unsigned, vqshluq_n_s16(IN(int16x8, 0), 3))
// CHECK-DAG: addhn v
CASE(high_half, vaddhn_u32(IN(uint32x4, 0), IN(uint32x4, 1)))
// CHECK-DAG: cmtst v
CASE(common_bits, vtstq_u8(IN(uint8x16, 0), IN(uint8x16, 1)))
// CHECK-DAG: umlsl2 v
CASE(high_halves, vmlsl_high_u16(IN(uint32x4, 0), IN(uint16x8, 1), IN(uint16x8, 2)))
// CHECK-DAG: fmla v{{.*}}.s[3]
CASE(by_element, vfmaq_laneq_f32(IN(float32x4, 0), IN(float32x4, 1), IN(float32x4, 1), 3))
// CHECK-DAG: uzp2 v{{.*}}.8b
CASE(short_shuffle, vuzp2_u8(IN(uint8x8, 0), IN(uint8x8, 1)))
// CHECK-DAG: {{bsl|bit|bif}} v
CASE(choice, vbslq_u8(IN(uint8x16, 0), IN(uint8x16, 1), IN(uint8x16, 2)))
// CHECK-DAG: eor3 v
CASE(three_way, veor3q_u8(IN(uint8x16, 0), IN(uint8x16, 1), IN(uint8x16, 2)))
// CHECK-DAG: fmls v{{.*}}.8h
CASE(halves, vfmsq_f16(IN(float16x8, 0), IN(float16x8, 1), IN(float16x8, 2)))
// CHECK-DAG: fdiv h
CASE(one_half, (_Float16)((_Float16)IN(float16, 0) / (_Float16)IN(float16, 1)))
// CHECK-DAG: fcvtas v
CASE(nearest, vcvtaq_s32_f32(IN(float32x4, 0)))
// CHECK-DAG: fcmla v{{.*}}, #270
CASE(complex_step, vcmlaq_rot270_f32(IN(float32x4, 0), IN(float32x4, 1), IN(float32x4, 2)))
// CHECK-DAG: faddp s
CASE(float_sum, vaddvq_f32(IN(float32x4, 0)))
// CHECK-DAG: saddlv h
CASE(long_sum, vaddlvq_s8(IN(int8x16, 0)))
// CHECK-DAG: ld3 { {{.*}} }[2]
CASE(lane, vld3_lane_u16(&IN(uint16, 0), IN(uint16x4x3, 1), 2))
// CHECK-DAG: ld1r
CASE(replicate_one, vld1q_dup_u16(&IN(uint16, 1)))
// CHECK-DAG: ld2r
CASE(replicate, vld2q_dup_u32(&IN(uint32, 1)))
// CHECK-DAG: tbx v
CASE(extension, vqtbx2_u8(IN(uint8x8, 0), IN(uint8x16x2, 1), IN(uint8x8, 2) >> 2))
// CHECK-DAG: aese v
CASE(cipher, vaesmcq_u8(vaeseq_u8(IN(uint8x16, 0), IN(uint8x16, 1))))
// CHECK-DAG: sha1c q
CASE(digest, vsha1cq_u32(IN(uint32x4, 0), IN(uint32, 1), IN(uint32x4, 2)))
// CHECK-DAG: sha512h2 q
CASE(long_digest, vsha512h2q_u64(IN(uint64x2, 0), IN(uint64x2, 1), IN(uint64x2, 2)))
// CHECK-DAG: sm3tt2b v
CASE(other_digest, vsm3tt2bq_u32(IN(uint32x4, 0), IN(uint32x4, 1), IN(uint32x4, 2), 3))
// CHECK-DAG: crc32cx
CASE(checksum, __crc32cd(__crc32b(IN(uint32, 0), IN(uint8, 1)), IN(uint64, 2)))
// CHECK-DAG: cls x
CASE(signs, __clsll(IN(uint64, 0) >> 9))
// CHECK-DAG: fjcvtzs
CASE(javascript, __jcvt(IN(float64, 0) * 1e12))
// CHECK-DAG: msr FPCR
CASE(rounding_mode, ({
       __builtin_set_flt_rounds(IN(uint32, 0) & 3);
       int mode = __builtin_flt_rounds();
       __builtin_set_flt_rounds(1);
       mode;
     }))

#endif

int main(void) { return 0; }
