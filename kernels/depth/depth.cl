// Every depth kernel, for one type of depth: FLOAT_DEPTH is 1 for floats and 0 for 16 bits.
#include "depth/register.cl"
#include "depth/unproject.cl"
