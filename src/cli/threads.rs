//! Sets up the threads that the parser, the passes and the printer share.

use std::num::NonZeroUsize;

/// A smaller input is done before a second thread would have started.
const PARALLEL_BYTES: usize = 64 << 10;
/// Each idle thread searches all the others for work, so that thousands never finish.
const MAX_THREADS: usize = 128;
/// No less than the main thread has, so that the thread count cannot decide whether a run succeeds.
const STACK_BYTES: usize = 16 << 20;

/// Call once, before any parallel work. `jobs` is `-j`, and defaults to the number of cores.
pub fn start(jobs: Option<NonZeroUsize>, input_bytes: usize) {
    let count =
        if input_bytes < PARALLEL_BYTES { 1 } else { jobs.map_or(0, |jobs| jobs.get().min(MAX_THREADS)) };
    let pool =
        rayon::ThreadPoolBuilder::new().num_threads(count).stack_size(STACK_BYTES).use_current_thread();
    // If there is a pool already, it serves as well.
    let _ = pool.build_global();
}
