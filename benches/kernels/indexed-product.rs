//! A matrix product on flat slices, with a bounds check at each subscript.

#[inline(never)]
pub fn multiply(n: usize, a: &[f64], b: &[f64], c: &mut [f64]) {
    for i in 0..n {
        for j in 0..n {
            let mut sum = 0.0;
            for k in 0..n {
                sum += a[i * n + k] * b[k * n + j];
            }
            c[i * n + j] = sum;
        }
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn kernel(n: usize, len: usize, a: *const f64, b: *const f64, c: *mut f64) {
    use std::slice::{from_raw_parts, from_raw_parts_mut};
    // SAFETY: the driver passes separate arrays of these lengths.
    unsafe { multiply(n, from_raw_parts(a, len), from_raw_parts(b, len), from_raw_parts_mut(c, len)) }
}
