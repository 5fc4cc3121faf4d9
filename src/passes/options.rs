//! The flags that passes read.

/// `None` leaves the choice to the pass.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// `-cache-line-size`
    pub cache_line_size: Option<u32>,
    /// `-loop-fusion-peel-max-count`
    pub fusion_peel_max_count: Option<u32>,
    /// `-loop-interchange-threshold`
    pub interchange_threshold: Option<i32>,
    /// Whether `-loop-interchange-profitabilities` is `ignore`.
    pub interchange_ignores_cost: bool,
    /// `-loop-interchange-min-loop-nest-depth`
    pub interchange_min_depth: Option<u32>,
    /// `-loop-interchange-max-loop-nest-depth`
    pub interchange_max_depth: Option<u32>,
    /// `-unroll-and-jam-count`
    pub unroll_and_jam_count: Option<u32>,
    /// `-rotation-prepare-for-lto`
    pub rotation_prepares_for_lto: bool,
    /// `-da-disable-delinearization-checks`
    pub trusts_subscripts: bool,
}
