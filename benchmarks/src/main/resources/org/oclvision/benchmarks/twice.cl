// As small as a program gets, so that loading it times the cache and the driver.
kernel void twice(global float* x) { x[get_global_id(0)] *= 2; }
