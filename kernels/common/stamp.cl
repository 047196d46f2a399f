// The kernel's name says which program this is. It is never launched, and its one store keeps a
// compiler from dropping it.
kernel void STAMP(global int* restrict unused) { *unused = 0; }
