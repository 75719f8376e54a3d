// Which vector instructions may run here.
#pragma once

// The bytes in a vector of the highest tier that the CPU and the operating system both support.
int uf_widest_vector(void);
