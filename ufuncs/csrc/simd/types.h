// The vector types of this dtype and tier, from the build's UF_KIND, UF_BITS and UF_WIDTH.
#pragma once

#include "../kernel.h"

#include <string.h>

#define UF_BOOL (UF_KIND == 'b')
#define UF_SIGNED (UF_KIND == 'i')
#define UF_UNSIGNED (UF_KIND == 'u')
#define UF_INTEGER (UF_SIGNED || UF_UNSIGNED)
#define UF_FLOAT (UF_KIND == 'f')
#define UF_FLOAT32 (UF_FLOAT && UF_BITS == 32)
#define UF_FLOAT64 (UF_FLOAT && UF_BITS == 64)

#define PASTE_TOKENS(a, b, c) a##b##c
#define PASTE(a, b, c) PASTE_TOKENS(a, b, c)

// The symbol of `name` for this dtype and tier, to which the table of kernels refers.
#define UF_SYMBOL(name) PASTE(uf_##name, _, UF_VARIANT)

typedef PASTE(int, UF_BITS, _t) signed_lane;
typedef PASTE(uint, UF_BITS, _t) unsigned_lane;
#if UF_FLOAT32
typedef float lane;
#elif UF_FLOAT64
typedef double lane;
#elif UF_FLOAT
#error "no kernels are written for a float of this width"
#elif UF_SIGNED
typedef signed_lane lane;
#else
typedef unsigned_lane lane;
#endif

#define LANES (UF_WIDTH * 8 / UF_BITS)
#define VECTOR_OF(type) type __attribute__((vector_size(UF_WIDTH)))
#define EACH_LANE(i) for (int i = 0; i < LANES; i++)

typedef VECTOR_OF(lane) vec;
typedef VECTOR_OF(unsigned_lane) bits;
// What a comparison gives: all ones or all zeros in each lane. Also the signed integer vector.
typedef VECTOR_OF(signed_lane) mask;
typedef VECTOR_OF(uint8_t) bytes;

#define SIGN_BIT ((unsigned_lane)1 << (UF_BITS - 1))

// Subtracting zero keeps -0.0, which adding it would not.
INLINE vec v_splat(lane value) { return value - (vec){0}; }
INLINE bits v_splat_bits(unsigned_lane value) { return value + (bits){0}; }

#if defined(__x86_64__)
#define UF_X86 1
#define UF_SSE2 (UF_WIDTH == 16)
#define UF_AVX2 (UF_WIDTH == 32)
#define UF_AVX512 (UF_WIDTH == 64)
#elif defined(__aarch64__)
#define UF_NEON 1
#endif

#if UF_SSE2
#include <emmintrin.h>
#define X86(name) PASTE(_mm, _, name)
typedef __m128i native_int;
#elif UF_AVX2
#include <immintrin.h>
#define X86(name) PASTE(_mm256, _, name)
typedef __m256i native_int;
#elif UF_AVX512
#include <immintrin.h>
#define X86(name) PASTE(_mm512, _, name)
typedef __m512i native_int;
#elif UF_NEON
#include <arm_neon.h>
#define NEON_BITS(name) PASTE(name, _u, UF_BITS)
#endif

// The intrinsic `name` for this tier's width and this dtype's lanes.
#if UF_FLOAT32
#define X86_LANES(name) X86(name##_ps)
#define NEON_LANES(name) name##_f32
#elif UF_FLOAT64
#define X86_LANES(name) X86(name##_pd)
#define NEON_LANES(name) name##_f64
#elif UF_SIGNED
#define X86_LANES(name) X86(PASTE(name, _epi, UF_BITS))
#define NEON_LANES(name) PASTE(name, _s, UF_BITS)
#else
#define X86_LANES(name) X86(PASTE(name, _epu, UF_BITS))
#define NEON_LANES(name) NEON_BITS(name)
#endif

#if UF_AVX512
// One bit per lane, as AVX-512's own masks have it.
INLINE uint64_t native_mask(mask m) { return X86(PASTE(movepi, UF_BITS, _mask))((native_int)m); }
#endif
