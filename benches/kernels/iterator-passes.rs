//! Momentum descent with weight decay as three passes of zipped iterators.

#[inline(never)]
pub fn descend(weights: &mut [f32], velocity: &mut [f32], gradient: &[f32], rate: f32) {
    for (v, g) in velocity.iter_mut().zip(gradient) {
        *v = 0.9 * *v + g;
    }
    weights.iter_mut().for_each(|w| *w *= 1.0 - 0.01 * rate);
    for (w, v) in weights.iter_mut().zip(velocity.iter()) {
        *w -= rate * v;
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn kernel(
    n: usize,
    weights: *mut f32,
    velocity: *mut f32,
    gradient: *const f32,
    rate: f32,
) {
    use std::slice::{from_raw_parts, from_raw_parts_mut};
    // SAFETY: the driver passes separate arrays of these lengths.
    unsafe {
        descend(
            from_raw_parts_mut(weights, n),
            from_raw_parts_mut(velocity, n),
            from_raw_parts(gradient, n),
            rate,
        )
    }
}
