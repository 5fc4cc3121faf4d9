//! The energy in each band of a spectrogram held as a slice of fixed-size frames.

const BANDS: usize = 257;

#[inline(never)]
pub fn energies(frames: &[[f32; BANDS]], energy: &mut [f32; BANDS]) {
    for band in 0..BANDS {
        energy[band] = frames.iter().map(|frame| frame[band] * frame[band]).sum();
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn kernel(count: usize, frames: *const [f32; BANDS], energy: &mut [f32; BANDS]) {
    // SAFETY: the driver passes this many frames.
    energies(unsafe { std::slice::from_raw_parts(frames, count) }, energy)
}
