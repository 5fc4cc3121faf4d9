//! Fusion: one greedy sweep over each list of siblings, in execution order, from the outside in.
//!
//! The second loop may be shifted or reversed to line up with the first, and what stands between
//! the two moves out of the way. Unequal spans need nothing here: they are peeled when the
//! schedule gets its bounds.

use super::{Candidate, Change, Draft, Planner, STRIP, TOLERANCE};
use crate::nest::hints::Transformation::Fusion;
use crate::nest::poly::Poly;
use crate::nest::refusal::Refusal;
use crate::nest::schedule::{Band, Kind, Node, Schedule};

/// How many loops may be stepped over to reach a partner.
const MAX_SKIPPED: usize = 3;
/// How much later than its natural place a loop may be shifted.
const MAX_SHIFT: i128 = 8;

/// Two loops among the children at `parent`.
#[derive(Clone, Copy)]
struct Pair<'p> {
    parent: &'p [usize],
    first: usize,
    second: usize,
}

#[derive(Clone, PartialEq)]
struct Alignment {
    reversed: bool,
    shift: Poly,
}

impl Planner<'_> {
    pub(super) fn fuse(&self, mut draft: Draft) -> Draft {
        self.fuse_children(&mut draft, &[]);
        draft
    }

    /// The two loops as one, iteration by iteration, if that needs no test and is no loss.
    pub fn fuse_as_they_are(&self, first: &Band, second: &Band) -> Option<Band> {
        let (apart, pair) = (
            Schedule(vec![Node::Band(first.clone()), Node::Band(second.clone())]),
            Pair { parent: &[], first: 0, second: 1 },
        );
        let [(first_start, first_end), (second_start, second_end)] =
            [first, second].map(|band| self.ends_of(band));
        let shift = first_start - second_start;
        let are_alike = shift.is_invariant()
            && second_end + &shift == first_end
            && self.permits(first, Fusion)
            && self.permits(second, Fusion);
        let alignment = Alignment { reversed: false, shift };
        let merged = are_alike.then(|| pair.merged(&apart, &alignment, false))?;
        let is_proved =
            self.prover.prove(&merged).is_ok_and(|needs| needs.size() == 0 && needs.reassociated.is_empty());
        let pays = || {
            let in_the_end = self.fused(&apart, pair, &alignment, false).schedule;
            self.relative_cost(&in_the_end, &apart).is_ok_and(|ratio| ratio <= self.fusion_limit(false))
        };
        merged.0[0].as_band().filter(|_| is_proved && pays()).cloned()
    }

    /// Inside a shared loop the data is in the cache already, and peeling has a cost that the model
    /// does not see, so more is asked of a fusion there.
    fn fusion_limit(&self, is_inner: bool) -> f64 {
        let gain = self.policy.least_gain / if is_inner { 1.0 } else { 2.0 };
        if self.policy.forced { f64::INFINITY } else { 1.0 + TOLERANCE - gain }
    }

    fn fuse_children(&self, draft: &mut Draft, parent: &[usize]) {
        let mut first = 0;
        while first < draft.schedule.children(parent).len() {
            if draft.schedule.children(parent)[first].as_band().is_some() {
                // What has moved up to make way may fuse with the result in its turn.
                if self.fuse_with_next(draft, parent, first) {
                    continue;
                }
                self.fuse_children(draft, &[parent, &[first]].concat());
            }
            first += 1;
        }
    }

    /// Whether the loop at `first` found a partner.
    fn fuse_with_next(&self, draft: &mut Draft, parent: &[usize], first: usize) -> bool {
        let siblings = draft.schedule.children(parent);
        let partners = (first + 1..siblings.len()).filter(|&second| siblings[second].as_band().is_some());
        let mut missed = None;
        for second in partners.take(1 + MAX_SKIPPED) {
            // Only the top-level nodes from the first loop to the second matter to proof and price.
            let window = parent.first().map_or(first..=second, |&top| top..=top);
            let part = Schedule(draft.schedule.0[window.clone()].to_vec());
            let inner_parent: Vec<usize> =
                parent.iter().enumerate().map(|(depth, &index)| if depth == 0 { 0 } else { index }).collect();
            let offset = if parent.is_empty() { first } else { 0 };
            match self.fuse_pair(
                &part,
                Pair { parent: &inner_parent, first: first - offset, second: second - offset },
            ) {
                Ok(fused) => {
                    draft.schedule.0.splice(window, fused.schedule.0);
                    draft.decisions.extend(fused.decisions);
                    draft.is_forced |= self.policy.forced;
                    return true;
                }
                Err(refusal) => {
                    let bands = [first, second]
                        .map(|index| siblings[index].as_band().expect("only bands are paired"));
                    missed.get_or_insert_with(|| self.decision(Fusion, &bands, Err(refusal)));
                }
            }
        }
        draft.decisions.extend(missed);
        false
    }

    fn fuse_pair(&self, schedule: &Schedule, pair: Pair) -> Result<Candidate, Refusal> {
        let [first, second] = pair.bands(schedule);
        if !self.permits(first, Fusion) || !self.permits(second, Fusion) {
            return Err(Refusal::Disabled);
        }
        let is_cut = |outer: &Band| outer.kind.is_strip() && [first.axis, second.axis].contains(&outer.axis);
        if self.is_idle(first)
            || self.is_idle(second)
            || second.kind != Kind::Points
            || (first.axis != second.axis && schedule.bands_to(pair.parent).any(is_cut))
        {
            return Err(Refusal::Unprofitable);
        }
        let (adjacent, pair) = self.make_adjacent(schedule, pair)?;
        let mut candidates = Vec::new();
        for alignment in self.legal_alignments(&adjacent, pair)? {
            let may_strip = first.kind == Kind::Points
                && first.height() == 1
                && second.height() == 1
                && !self.policy.forced;
            let is_uncut = !schedule.bands_to(pair.parent).any(is_cut);
            let stripped = (may_strip && is_uncut).then_some(true);
            candidates.extend(
                [false]
                    .into_iter()
                    .chain(stripped)
                    .map(|in_strips| self.fused(&adjacent, pair, &alignment, in_strips)),
            );
        }
        self.choose(schedule, candidates, self.fusion_limit(!pair.parent.is_empty()))
    }

    fn is_idle(&self, band: &Band) -> bool {
        band.leaves().all(|leaf| self.nest.statements[leaf.statement].items.is_empty())
    }

    /// Moves each node between the two before the first, or else after the second. Loops rather go
    /// after, where the sweep meets them again.
    fn make_adjacent<'p>(
        &self,
        schedule: &Schedule,
        pair: Pair<'p>,
    ) -> Result<(Schedule, Pair<'p>), Refusal> {
        let arrange = |raises_loops: bool| {
            let (mut moved, mut first) = (schedule.clone(), pair.first);
            for between in pair.first + 1..pair.second {
                let mut raised = moved.clone();
                let siblings = raised.children_mut(pair.parent);
                siblings[first..=between].rotate_right(1);
                if (raises_loops || siblings[first].as_band().is_none()) && self.prover.prove(&raised).is_ok()
                {
                    (moved, first) = (raised, first + 1);
                }
            }
            moved.children_mut(pair.parent)[first + 1..=pair.second].rotate_right(1);
            self.prover.prove(&moved).map(|_| (moved, Pair { first, second: first + 1, ..pair }))
        };
        arrange(false).or_else(|refusal| arrange(true).map_err(|_| refusal))
    }

    /// The natural ways to line up two adjacent loops, each shifted until it is legal.
    fn legal_alignments(&self, schedule: &Schedule, pair: Pair) -> Result<Vec<Alignment>, Refusal> {
        let [(first_start, first_end), (second_start, second_end)] =
            pair.bands(schedule).map(|band| self.ends_of(band));
        // With one end in common, no idle iterations lie between them. The two triangles of a square have none.
        let anchor =
            [&first_start - &second_start, &first_end - &second_end].into_iter().find(Poly::is_invariant);
        if anchor.is_none() && !self.policy.forced {
            return Err(Refusal::Unprofitable);
        }
        let (mut legal, mut refusal) = (Vec::new(), None);
        let is_near = anchor.as_ref().is_none_or(|shift| {
            shift.as_constant().is_some_and(|shift| shift != 0 && shift.abs() <= MAX_SHIFT)
        });
        let forwards = anchor
            .into_iter()
            .chain(is_near.then_some(Poly::ZERO))
            .map(|shift| Alignment { reversed: false, shift });
        let backwards = Some(&first_start + &second_end)
            .filter(Poly::is_invariant)
            .map(|shift| Alignment { reversed: true, shift });
        for natural in forwards.chain(backwards) {
            if natural.reversed && !legal.is_empty() {
                break;
            }
            let (start, end) = if natural.reversed {
                (-&second_end, -&second_start)
            } else {
                (second_start.clone(), second_end.clone())
            };
            let shifted = |extra| Alignment { shift: &natural.shift + extra, ..natural };
            let proof = |extra| self.prover.prove(&pair.merged(schedule, &shifted(extra), false)).map(drop);
            for extra in 0..=MAX_SHIFT {
                let alignment = shifted(extra);
                let overhangs =
                    [&start + &alignment.shift - &first_start, &end + &alignment.shift - &first_end];
                let Err(reason) = self.check_peeling(&overhangs).and_then(|()| proof(extra)) else {
                    legal.extend((!legal.contains(&alignment)).then_some(alignment));
                    break;
                };
                refusal = refusal.or(Some(reason));
                // What the greatest shift does not mend, no other does.
                if !reason.is_reversal() || (extra == 1 && proof(MAX_SHIFT).is_err_and(Refusal::is_reversal))
                {
                    break;
                }
            }
        }
        refusal.filter(|_| legal.is_empty()).map_or(Ok(legal), Err)
    }

    fn check_peeling(&self, overhangs: &[Poly; 2]) -> Result<(), Refusal> {
        let peeled: Option<i128> =
            overhangs.iter().map(|overhang| overhang.as_constant().map(i128::abs)).sum();
        let is_allowed =
            self.policy.peel_limit.is_none_or(|limit| peeled.is_some_and(|peeled| peeled <= limit.into()));
        if is_allowed { Ok(()) } else { Err(Refusal::PeelLimit) }
    }

    /// The fused pair, with the loops inside it fused in their turn.
    fn fused(&self, schedule: &Schedule, pair: Pair, alignment: &Alignment, in_strips: bool) -> Candidate {
        let bands = pair.bands(schedule);
        let mut inner = Draft::of(pair.merged(schedule, alignment, in_strips).0);
        if !in_strips {
            self.fuse_children(&mut inner, &[pair.parent, &[pair.first]].concat());
        }
        let shift = (&self.ends_of(bands[1]).0 + &alignment.shift - self.ends_of(bands[0]).0).as_constant();
        let change = Change::Fused {
            shift,
            reversed: alignment.reversed,
            in_strips: in_strips || bands[0].kind.is_strip(),
        };
        let made = inner.decisions.into_iter().filter(|decision| decision.outcome.is_ok());
        Candidate {
            schedule: inner.schedule,
            decisions: [self.decision(Fusion, &bands, Ok(change))].into_iter().chain(made).collect(),
        }
    }
}

impl Pair<'_> {
    fn bands(self, schedule: &Schedule) -> [&Band; 2] {
        [self.first, self.second]
            .map(|index| schedule.children(self.parent)[index].as_band().expect("only bands are paired"))
    }

    /// One band for two adjacent ones. `in_strips` shares only a loop over strips, which leaves
    /// each loop free to be vectorised, on data that is still in the cache.
    fn merged(self, schedule: &Schedule, alignment: &Alignment, in_strips: bool) -> Schedule {
        let [first, second] = self.bands(schedule);
        let second = second.aligned(first.axis, alignment.reversed, &alignment.shift);
        let merged = match first.kind {
            _ if in_strips => Band::node(
                first.axis,
                Kind::Tiles(STRIP),
                vec![Node::Band(first.clone()), Node::Band(second)],
            ),
            Kind::Points => first.with_body([&first.body[..], &second.body].concat()),
            _ => first.with_body([&first.body[..], &[Node::Band(second)]].concat()),
        };
        let mut schedule = schedule.clone();
        schedule.children_mut(self.parent).splice(self.first..=self.second, [merged]);
        schedule
    }
}
