//! Times a kernel's programs in turn, at full size.

use std::iter;
use std::process::Command;

use super::build::{Built, Program};
use super::kernel::Kernel;
use super::output;
use crate::common::median;

#[derive(Clone, Copy, PartialEq)]
pub enum Outcome {
    Identical,
    Different,
    Failed,
}

/// A contender's figures, as multiples of plain clang's.
pub struct Score {
    pub outcome: Outcome,
    pub speed_up: f64,
    pub code_growth: f64,
    pub compile_growth: f64,
}

/// Whoever meets a crash in a peer goes back to plain clang.
const FAILED: Score =
    Score { outcome: Outcome::Failed, speed_up: 1.0, code_growth: 1.0, compile_growth: 1.0 };

pub struct Row<'a> {
    pub kernel: &'a Kernel,
    pub plain_seconds: f64,
    /// In the order of `CONTENDERS`.
    pub scores: Vec<Score>,
}

struct Reading {
    digest: String,
    seconds: f64,
}

pub fn measure<'a>(kernel: &'a Kernel, built: &Built, rounds: u32) -> Result<Row<'a>, String> {
    let (mut plain, mut ours) = (Vec::new(), Vec::new());
    let mut peers: Vec<_> = built.peers.iter().map(|_| Vec::new()).collect();
    for _ in 0..rounds {
        plain.push(time(&built.plain)?);
        ours.push(time(&built.ours)?);
        for (program, readings) in iter::zip(&built.peers, &mut peers) {
            readings.push(program.as_ref().and_then(|program| time(program).ok()));
        }
    }
    let mut scores = vec![score(&built.ours, &ours, &built.plain, &plain)];
    if scores[0].outcome != Outcome::Identical {
        return Err("wrong result at full size".into());
    }
    for (program, readings) in iter::zip(&built.peers, peers) {
        let finished = program.as_ref().zip(readings.into_iter().collect::<Option<Vec<_>>>());
        scores.push(
            finished.map_or(FAILED, |(program, readings)| score(program, &readings, &built.plain, &plain)),
        );
    }
    Ok(Row { kernel, plain_seconds: median(plain.iter().map(|reading| reading.seconds).collect()), scores })
}

fn time(program: &Program) -> Result<Reading, String> {
    let text = output(Command::new(&program.path).arg("time"))?;
    let reading = text.split_once('\n').and_then(|(digest, seconds)| {
        Some(Reading { digest: digest.into(), seconds: seconds.trim().parse().ok()? })
    });
    reading.ok_or_else(|| format!("{} printed no digest and time", program.path.display()))
}

fn score(program: &Program, readings: &[Reading], plain: &Program, plain_readings: &[Reading]) -> Score {
    let pairs = || iter::zip(readings, plain_readings);
    let identical =
        program.digests == plain.digests && pairs().all(|(own, plain)| own.digest == plain.digest);
    Score {
        outcome: if identical { Outcome::Identical } else { Outcome::Different },
        speed_up: median(pairs().map(|(own, plain)| plain.seconds / own.seconds).collect()),
        code_growth: program.code_bytes / plain.code_bytes,
        compile_growth: program.compile_microseconds / plain.compile_microseconds,
    }
}
