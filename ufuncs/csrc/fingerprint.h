// Tells whether some memory has changed.
#pragma once

#include <stddef.h>
#include <stdint.h>

// A change by accident goes unnoticed with a chance of about 2**-32. It does not resist an attack.
uint64_t uf_fingerprint(const char *bytes, size_t count);
