//! The flags that steer passes, and those of opt's that are accepted and change nothing here.

use clap::{Arg, ArgMatches, Args, Command, FromArgMatches, ValueEnum};

use crate::passes::Options;

/// Whatever a RUN line or a bug report may pass to a pass.
#[derive(Args, Clone, Default)]
#[command(next_help_heading = "Tuning", about = None, long_about = None)]
pub struct Tuning {
    /// The size of a cache line, for the cost model
    #[arg(long, value_name = "BYTES", hide = true)]
    cache_line_size: Option<u32>,
    /// The most iterations that fusion may peel to make trip counts equal
    #[arg(long, value_name = "N", hide = true)]
    loop_fusion_peel_max_count: Option<u32>,
    /// Interchange only if the gain is above this
    #[arg(long, value_name = "N", allow_negative_numbers = true, hide = true)]
    loop_interchange_threshold: Option<i32>,
    /// With `ignore`, interchange wherever it is legal; the other values have no effect
    #[arg(long, value_name = "RULES", value_delimiter = ',', hide = true)]
    loop_interchange_profitabilities: Vec<Profitability>,
    /// Interchange no shallower nest
    #[arg(long, value_name = "N", hide = true)]
    loop_interchange_min_loop_nest_depth: Option<u32>,
    /// Interchange no deeper nest
    #[arg(long, value_name = "N", hide = true)]
    loop_interchange_max_loop_nest_depth: Option<u32>,
    /// Unroll and jam by this factor
    #[arg(long, value_name = "N", hide = true)]
    unroll_and_jam_count: Option<u32>,
    /// Rotate no loop whose header has a call that may yet be inlined
    #[arg(long, hide = true)]
    rotation_prepare_for_lto: bool,
    /// Take it on trust that each subscript stays inside its dimension
    #[arg(long, hide = true)]
    da_disable_delinearization_checks: bool,
    #[command(flatten)]
    inert: Inert,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Profitability {
    Cache,
    Instorder,
    Vectorize,
    Ignore,
}

impl Tuning {
    pub fn options(&self) -> Options {
        Options {
            cache_line_size: self.cache_line_size,
            fusion_peel_max_count: self.loop_fusion_peel_max_count,
            interchange_threshold: self.loop_interchange_threshold,
            interchange_ignores_cost: self.loop_interchange_profitabilities.contains(&Profitability::Ignore),
            interchange_min_depth: self.loop_interchange_min_loop_nest_depth,
            interchange_max_depth: self.loop_interchange_max_loop_nest_depth,
            unroll_and_jam_count: self.unroll_and_jam_count,
            rotation_prepares_for_lto: self.rotation_prepare_for_lto,
            trusts_subscripts: self.da_disable_delinearization_checks,
        }
    }

    /// The flags that give the same [`Self::options`].
    pub fn to_words(&self) -> Vec<String> {
        let numbers = [
            ("cache-line-size", self.cache_line_size.map(i64::from)),
            ("loop-fusion-peel-max-count", self.loop_fusion_peel_max_count.map(i64::from)),
            ("loop-interchange-threshold", self.loop_interchange_threshold.map(i64::from)),
            (
                "loop-interchange-min-loop-nest-depth",
                self.loop_interchange_min_loop_nest_depth.map(i64::from),
            ),
            (
                "loop-interchange-max-loop-nest-depth",
                self.loop_interchange_max_loop_nest_depth.map(i64::from),
            ),
            ("unroll-and-jam-count", self.unroll_and_jam_count.map(i64::from)),
        ];
        let switches = [
            ("-loop-interchange-profitabilities=ignore", self.options().interchange_ignores_cost),
            ("-rotation-prepare-for-lto", self.rotation_prepare_for_lto),
            ("-da-disable-delinearization-checks", self.da_disable_delinearization_checks),
        ];
        let numbers = numbers.into_iter().filter_map(|(name, value)| Some(format!("-{name}={}", value?)));
        numbers.chain(switches.into_iter().filter(|switch| switch.1).map(|switch| switch.0.into())).collect()
    }
}

/// Accepted alone, or with a value after `=`.
pub const INERT_SWITCHES: &[&str] = &[
    "allow-unroll-and-jam",
    "da-delinearize",
    "disable-basic-aa",
    "disable-verify",
    "enable-knowledge-retention",
    "enable-loop-distribute",
    "enable-loop-header-duplication",
    "enable-loopfusion",
    "enable-loopinterchange",
    "enable-mem-access-versioning",
    "enable-unroll-and-jam",
    "ipt-expensive-asserts",
    "keep-loops",
    "licm-control-flow-hoisting",
    "licm-force-thread-model-single",
    "loop-rotate-multi",
    "opaque-pointers",
    "pass-remarks-with-hotness",
    "simplifycfg-require-and-preserve-domtree",
    "unroll-remainder",
    "unroll-runtime",
    "use-dereferenceable-at-point-semantics",
    "verify-analysis-invalidation",
    "verify-dom-info",
    "verify-loop-info",
    "verify-loop-lcssa",
    "verify-memoryssa",
    "verify-scev",
    "verify-scev-strict",
];

/// Accepted with any value.
pub const INERT_SETTINGS: &[&str] = &[
    "aa-pipeline",
    "alias-set-saturation-threshold",
    "da-miv-max-level-threshold",
    "force-vector-width",
    "licm-max-num-fp-reassociations",
    "licm-max-num-int-reassociations",
    "loop-fusion-dependence-analysis",
    "loop-interchange-max-meminstr-count",
    "mattr",
    "mcpu",
    "unroll-and-jam-threshold",
    "unroll-count",
    "unroll-partial-threshold",
    "unroll-threshold-aggressive",
    "unroll-threshold-default",
];

#[derive(Clone, Default)]
struct Inert;

impl Args for Inert {
    fn augment_args(command: Command) -> Command {
        let setting = |&name: &&'static str| Arg::new(name).long(name).hide(true);
        let switch = |name| setting(name).num_args(0..=1).require_equals(true);
        command.args(INERT_SWITCHES.iter().map(switch)).args(INERT_SETTINGS.iter().map(setting))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl FromArgMatches for Inert {
    fn from_arg_matches(_: &ArgMatches) -> Result<Self, clap::Error> {
        Ok(Self)
    }

    fn update_from_arg_matches(&mut self, _: &ArgMatches) -> Result<(), clap::Error> {
        Ok(())
    }
}
