// Integer primitives. Arithmetic wraps (-fwrapv).
#pragma once

#include "masks.h"

typedef VECTOR_OF(uint16_t) words16;
typedef VECTOR_OF(uint32_t) words32;
typedef VECTOR_OF(uint64_t) words64;

#define ALL_ONES ((unsigned_lane) - 1)

INLINE mask v_is_negative(vec x) { return UF_SIGNED ? (mask)x < 0 : (mask){0}; }
INLINE bits v_negate_where(mask m, bits x) { return (x ^ (bits)m) - (bits)m; }

// |x|, which as an unsigned number is right for the most negative x too.
INLINE bits v_magnitude(vec x) {
#if UF_SIGNED && (UF_AVX512 || (UF_AVX2 && UF_BITS < 64))
    return (bits)X86_LANES(abs)((native_int)x);
#elif UF_SIGNED && UF_NEON
    return (bits)NEON_LANES(vabsq)(x);
#else
    return v_negate_where(v_is_negative(x), (bits)x);
#endif
}

INLINE vec v_maximum(vec a, vec b) {
#if UF_AVX512 || (UF_AVX2 && UF_BITS < 64)
    return (vec)X86_LANES(max)((native_int)a, (native_int)b);
#elif UF_NEON && UF_BITS < 64
    return NEON_LANES(vmaxq)(a, b);
#else
    return v_select(a > b, a, b);
#endif
}

INLINE vec v_minimum(vec a, vec b) {
#if UF_AVX512 || (UF_AVX2 && UF_BITS < 64)
    return (vec)X86_LANES(min)((native_int)a, (native_int)b);
#elif UF_NEON && UF_BITS < 64
    return NEON_LANES(vminq)(a, b);
#else
    return v_select(a < b, a, b);
#endif
}

// The low half of a * b.
INLINE bits v_multiply(bits a, bits b) {
#if UF_X86 && UF_BITS == 8
    words16 even = (words16)a * (words16)b, odd = ((words16)a >> 8) * ((words16)b & 0xff00);
    return (bits)((even & 0xff) | odd);
#else
    return a * b;
#endif
}

// The full products of the low 32 bits of each 64.
INLINE words64 multiply_low_words(words64 a, words64 b) {
#if UF_X86
    return (words64)X86(mul_epu32)((native_int)a, (native_int)b);
#elif UF_NEON
    return (words64)vmull_u32(vmovn_u64((uint64x2_t)a), vmovn_u64((uint64x2_t)b));
#else
    return (a & UINT32_MAX) * (b & UINT32_MAX);
#endif
}

// The high half of a * b. Half of the lanes go at a time, each in a lane of twice the width.
INLINE bits v_multiply_high(bits a, bits b) {
#if UF_NEON && UF_BITS < 64
    bits low = (bits)NEON_BITS(vmull)(NEON_BITS(vget_low)(a), NEON_BITS(vget_low)(b));
    return NEON_BITS(vuzp2q)(low, (bits)NEON_BITS(vmull_high)(a, b));
#elif UF_BITS == 8
    words16 x = (words16)a, y = (words16)b;
    return (bits)((((x & 0xff) * (y & 0xff)) >> 8) | (((x >> 8) * (y >> 8)) & 0xff00));
#elif UF_BITS == 16 && UF_X86
    return (bits)X86(mulhi_epu16)((native_int)a, (native_int)b);
#elif UF_BITS == 16
    words32 x = (words32)a, y = (words32)b;
    return (bits)((((x & 0xffff) * (y & 0xffff)) >> 16) | (((x >> 16) * (y >> 16)) & 0xffff0000));
#elif UF_BITS == 32
    words64 x = (words64)a, y = (words64)b;
    words64 even = multiply_low_words(x, y), odd = multiply_low_words(x >> 32, y >> 32);
    return (bits)((even >> 32) | (odd & ~(uint64_t)UINT32_MAX));
#else
    words64 middle = multiply_low_words(a >> 32, b) + (multiply_low_words(a, b) >> 32);
    words64 crossed = multiply_low_words(a, b >> 32) + (middle & UINT32_MAX);
    return multiply_low_words(a >> 32, b >> 32) + (middle >> 32) + (crossed >> 32);
#endif
}

// Logical shifts of every lane by one count below UF_BITS. x86 has none for bytes.
INLINE bits v_shift_left_all(bits x, int count) {
#if UF_X86 && UF_BITS == 8
    return (bits)((words16)x << count) & (uint8_t)(0xff << count);
#else
    return x << count;
#endif
}

INLINE bits v_shift_right_all(bits x, int count) {
#if UF_X86 && UF_BITS == 8
    return (bits)((words16)x >> count) & (uint8_t)(0xff >> count);
#else
    return x >> count;
#endif
}

// A logical shift of each lane by its own count, taken modulo UF_BITS.
INLINE bits v_shift_each(bits x, bits counts, bool left) {
#if UF_SSE2 || (UF_AVX2 && UF_BITS <= 16) || (UF_AVX512 && UF_BITS == 8)
    UNROLLED
    for (int step = 1; step < UF_BITS; step *= 2) {
        bits shifted = left ? v_shift_left_all(x, step) : v_shift_right_all(x, step);
        x = v_select_bits((counts & (unsigned_lane)step) == 0, x, shifted);
    }
    return x;
#else
    return left ? x << (counts & (UF_BITS - 1)) : x >> (counts & (UF_BITS - 1));
#endif
}

// The number of low bits that v_divide can take from its operands.
#define DIVISIBLE_BITS MIN(UF_BITS, 51)

// a / b rounded down, for b > 0. No CPU here divides integer vectors, but a float with bits to
// spare gives the exact answer. Narrow lanes take turns in the float's lane, without shuffles.
INLINE bits v_divide(bits a, bits b) {
#if UF_BITS <= 16
    typedef VECTOR_OF(float) reals;
    typedef VECTOR_OF(int32_t) wholes;
    words32 quotients = {0};
    UNROLLED
    for (int at = 0; at < 32; at += UF_BITS) {
        reals x = __builtin_convertvector((wholes)((words32)a >> at & ALL_ONES), reals);
        reals y = __builtin_convertvector((wholes)((words32)b >> at & ALL_ONES), reals);
        quotients |= (words32) __builtin_convertvector(x / y, wholes) << at;
    }
#else
    typedef VECTOR_OF(double) reals;
    // The low bits of 2**52 + n are n.
    const words64 offset = (words64)((reals){0} + 0x1p52);
    words64 quotients = {0};
    UNROLLED
    for (int at = 0; at < 64; at += UF_BITS) {
        reals x = (reals)(((words64)a >> at & ALL_ONES) | offset) - 0x1p52;
        reals y = (reals)(((words64)b >> at & ALL_ONES) | offset) - 0x1p52;
        reals ratio = x / y, rounded = ratio + 0x1p52;
        words64 whole = ((words64)rounded ^ offset) + (words64)(rounded - 0x1p52 > ratio);
        quotients |= (whole & ALL_ONES) << at;
    }
#endif
    return (bits)quotients;
}
