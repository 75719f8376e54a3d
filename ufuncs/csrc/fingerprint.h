// Tells whether some memory has changed.
#pragma once

#include <stddef.h>
#include <stdint.h>

// For changes by accident. It does not resist an attack.
uint64_t uf_fingerprint(const char *bytes, size_t count);
