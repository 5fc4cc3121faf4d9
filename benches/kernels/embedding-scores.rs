//! The dot product of a query with each row of a table, through chunks_exact, zip and sum.

#[inline(never)]
pub fn score(table: &[f32], query: &[f32], scores: &mut [f32]) {
    for (row, score) in table.chunks_exact(query.len()).zip(scores) {
        *score = row.iter().zip(query).map(|(a, b)| a * b).sum();
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn kernel(
    rows: usize,
    width: usize,
    table: *const f32,
    query: *const f32,
    scores: *mut f32,
) {
    use std::slice::{from_raw_parts, from_raw_parts_mut};
    // SAFETY: the driver passes separate arrays of these lengths.
    unsafe {
        score(
            from_raw_parts(table, rows * width),
            from_raw_parts(query, width),
            from_raw_parts_mut(scores, rows),
        )
    }
}
