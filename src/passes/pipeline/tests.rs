use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::Pipeline;
use crate::passes::{PASSES, Pass};

static OWN: &[Pass] = &[
    Pass::function("plain", "", |_| ()),
    Pass::on_loops("keeps", "", |_| ()).keeping_loop_forms(),
    Pass::on_loops("breaks", "", |_| ()).with_params(&["force", "size=N"]),
    Pass::sequence("both", "", "plain,breaks<size=2>").with_params(&["force", "size=N"]),
];

fn steps(text: &str) -> String {
    match Pipeline::parse_with(text, OWN) {
        Ok(pipeline) => pipeline.steps().iter().map(ToString::to_string).collect::<Vec<_>>().join(" "),
        Err(error) => format!("{}: {error}; {}", error.offset, error.help.as_deref().unwrap_or_default()),
    }
}

#[test]
fn loop_forms_are_made_once_for_a_group_that_keeps_them() {
    assert_eq!(steps("loop(keeps,breaks)"), "loop-simplify lcssa keeps breaks");
    assert_eq!(steps("keeps,breaks,keeps"), "loop-simplify lcssa keeps breaks loop-simplify lcssa keeps");
    assert_eq!(steps("loop(keeps),loop(keeps)"), "loop-simplify lcssa keeps loop-simplify lcssa keeps");
    assert_eq!(steps("keeps,plain,keeps"), "loop-simplify lcssa keeps plain loop-simplify lcssa keeps");
}

#[test]
fn a_sequence_hands_on_its_parameters_before_its_own() {
    assert_eq!(steps("both<force;size=8>"), "plain loop-simplify lcssa breaks<force;size=8;size=2>");
}

#[test]
fn analyses_and_empty_groups_are_no_steps() {
    assert_eq!(steps("require<aa>,function<eager-inv>(),invalidate<all>,verify<loops>,default<O0>"), "");
}

#[test]
fn mistakes_have_places() {
    assert_eq!(steps("plain,,plain"), "6: expected the name of a pass; ");
    assert_eq!(steps("loop(keeps"), "10: expected ')' to close 'loop('; ");
    assert_eq!(steps("plain)"), "5: expected ',' between passes; ");
    assert_eq!(steps("breaks<force"), "6: this '<' has no '>'; ");
    assert_eq!(
        steps("plain,breaks<forse>"),
        "6: invalid parameter 'forse' for 'breaks'; did you mean 'force'?"
    );
    assert_eq!(steps("plain<x>"), "0: invalid parameter 'x' for 'plain'; it takes no parameters");
    assert!(steps("breaks<size=-1>").contains("write 'size=N'"));
    assert!(steps("plain(plain)").contains("cannot be followed by '('"));
    assert!(steps(&"loop(".repeat(100_000)).contains("nests more than"));
}

#[test]
fn every_registered_pass_parses_and_has_its_own_name() {
    for pass in PASSES {
        assert!(
            Pipeline::parse(pass.name).is_ok_and(|pipeline| !pipeline.steps().is_empty()),
            "{}",
            pass.name
        );
        assert_eq!(PASSES.iter().filter(|other| other.name == pass.name).count(), 1, "{}", pass.name);
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn printing_keeps_the_steps(text in r"((plain|keeps|breaks<force>|both|lcssa|loop\(keeps\)|loop\(keeps,breaks\)),){0,6}verify") {
        let printed = Pipeline::parse_with(&text, OWN).unwrap().to_string();
        prop_assert_eq!(steps(&printed), steps(&text));
    }

    #[test]
    fn an_error_lies_inside_the_text(text in r"(loop|plain|breaks|size|[,()<>;= é]){0,12}") {
        if let Err(error) = Pipeline::parse_with(&text, OWN) {
            prop_assert!(text.get(error.offset..error.offset + error.len).is_some());
        }
    }
}
