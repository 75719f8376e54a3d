// Reading an entry of a small, constant float64 table in each lane.
#pragma once

#include "types.h"

typedef struct {
    vec first, second;
} table_pair;

// Entry `index % 16`. AVX-512 permutes the table in its registers; the others load each lane's.
INLINE table_pair v_table_pair(const lane table[16][2], bits index) {
    vec columns[2];
#if UF_AVX512
    UNROLLED
    for (int k = 0; k < 2; k++) {
        vec low = {0}, high = {0};
        UNROLLED
        EACH_LANE(i)
            low[i] = table[i][k], high[i] = table[LANES + i][k];
        columns[k] = _mm512_permutex2var_pd(low, (native_int)index, high);
    }
#elif UF_AVX2
    const lane *start = *table;
    index = index % 16 * 2;
    // By way of memory, the indices leave the vector units alone.
    __asm__("" : "+m"(index));
    vec even = _mm256_loadu2_m128d(start + index[2], start + index[0]);
    vec odd = _mm256_loadu2_m128d(start + index[3], start + index[1]);
    columns[0] = _mm256_unpacklo_pd(even, odd);
    columns[1] = _mm256_unpackhi_pd(even, odd);
#else
    for (int k = 0; k < 2; k++)
        columns[k] = (vec){table[index[0] % 16][k], table[index[1] % 16][k]};
#endif
    return (table_pair){columns[0], columns[1]};
}
